import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from gdcore.experiments.scaling import (
    Side,
    gentle_path,
    half_measures,
    most_unlike,
    steps_to_reach,
    valley_floor,
)
from gdcore.regression import Problem, Settings, fit
from gdcore.tables import simulated

RAW = Settings(scaling="none")


def problem_of(*causes):
    frame = simulated(*causes)
    return Problem(frame[["x1", "x2"]], frame.y)


@examples(max_examples=25)
@given(st.floats(1, 4), st.floats(0, 1), st.floats(-0.7, 0.7), st.floats(0.1, 0.98))
def test_the_steps_are_those_that_a_naive_loop_counts(ratio, offset, correlation, share):
    problem = problem_of(ratio, offset, correlation)
    A, y = np.column_stack([np.ones(200), problem.X]), problem.y
    rate = share / np.linalg.eigvalsh(A.T @ A / 200)[-1]
    least = np.linalg.lstsq(A, y)[1][0] / 200
    theta, steps = np.zeros(3), 0
    while np.mean((A @ theta - y) ** 2) > least + 0.01:
        theta, steps = theta - rate * 2 / 200 * A.T @ (A @ theta - y), steps + 1
    assert steps_to_reach(problem.surface(RAW), np.zeros(3), rate, 0.01) == steps


def test_a_tiny_rate_keeps_its_digits():
    bowl = Problem([-1, 1], [-1, 1]).surface(RAW)
    assert steps_to_reach(bowl, np.zeros(2), 1e-20, 0.01) == pytest.approx(math.log(100) / 4e-20)
    assert steps_to_reach(bowl, np.zeros(2), 0.5, 0.01) == 1
    assert steps_to_reach(bowl, np.zeros(2), 1.0, 0.01) == math.inf


def test_a_count_is_an_estimate_until_a_run_has_gone_that_far():
    problem = problem_of(10, 0, 0)

    def side(steps):
        settings = Settings(scaling="none", learning_rate=1e-3, stop_on=None, max_steps=steps)
        return Side.of(fit(problem, settings, try_fix=False))

    needed = int(side(10).needed)
    short, enough = side(needed - 1), side(needed)
    assert short.is_estimate and not enough.is_estimate
    assert short.fit.r2 < short.fit.exact_r2 - 0.001 <= enough.fit.r2


def test_each_treatment_cures_its_own_cause():
    assert half_measures(problem_of(10, 0, 0).X) == pytest.approx([100, 1, 100, 1])
    assert half_measures(problem_of(1, 3, 0).X) == pytest.approx([398, 398, 1, 1], rel=1e-4)
    assert half_measures(problem_of(1, 0, 0.9).X) == pytest.approx([19] * 4)


def test_the_map_shows_the_largest_and_the_smallest_feature():
    X = np.random.default_rng(0).normal(size=(20, 4)) * [1, 1e3, 0, 1e-2]
    assert most_unlike(Problem(X, X[:, 0]).surface(RAW)) == (2, 4)
    assert most_unlike(Problem(X[:, 2:], X[:, 0]).surface(RAW)) == (0, 2)


def test_the_gentle_path_runs_from_zero_past_the_valley_floor_to_the_optimum():
    surface = problem_of(100, 0, 0).surface(RAW)
    path = gentle_path(surface)
    assert path[0] == pytest.approx([0, 0, 0], abs=1e-9)
    assert path[-1] == pytest.approx([4, 3, 0.02], rel=1e-3)
    assert valley_floor(surface) == pytest.approx([0, 0, 0.02], abs=1e-9)
