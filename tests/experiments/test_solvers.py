import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from gdcore.experiments import solvers
from gdcore.experiments.solvers import (
    METHODS,
    Measurement,
    Trial,
    by_descent,
    by_inverse,
    compare_on,
    known_problem,
    winner,
)
from gdcore.regression import Problem, Settings


@examples(max_examples=20)
@given(st.sampled_from([(40, 1), (40, 8), (10, 40)]), st.integers(0, 1000))
def test_descent_ends_at_the_smallest_least_squares_solution(shape, seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=shape), random.normal(size=shape[0])
    theta, steps = by_descent(X, y, 1e-10, 10_000)
    assert steps < 10_000
    assert theta == pytest.approx(np.linalg.pinv(X) @ y, abs=1e-8)


def test_descent_stops_at_the_stated_accuracy_and_no_later():
    X, y, _truth = known_problem(100, 20, 0.5)
    theta, steps = by_descent(X, y, 1e-6, 10_000)
    earlier, _steps = by_descent(X, y, 1e-6, steps - 1)
    slopes = [np.linalg.norm(X.T @ (X @ each - y)) for each in (theta, earlier)]
    assert slopes[0] <= 1e-6 * np.linalg.norm(X.T @ y) < slopes[1]


@pytest.mark.parametrize("shape", [(50, 5), (20, 60)])
def test_the_known_answer_is_the_smallest_solution(shape):
    X, y, truth = known_problem(*shape, 0.5)
    assert truth == pytest.approx(np.linalg.pinv(X) @ y)


def test_neighbouring_columns_have_the_stated_correlation():
    X = known_problem(20_000, 3, 0.9)[0]
    assert np.diag(np.corrcoef(X.T), 1) == pytest.approx([0.9, 0.9], abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_only_the_inverse_fails_on_a_wide_table(method):
    assert Trial(method, 50, 5, 0.5, 1e-9).measure().error < 1e-7
    assert Trial(method, 20, 60, 0.5, 1e-9).measure().is_right == (method != "inverse")


def test_a_quick_wrong_answer_does_not_win():
    wrong, unfinished = Measurement(1, 5.0), Measurement(2, 0.0, 100, finished=False)
    assert winner({"inverse": wrong, "descent": unfinished, "exact": Measurement(3, 0)}) == "exact"
    assert winner({"inverse": wrong}) is None


def test_a_constant_column_leaves_the_inverse_with_no_answer():
    X = np.column_stack([np.arange(9.0), np.full(9, 3.0)])
    assert np.isnan(by_inverse(X * [1, 0], X[:, 0])).all()
    found = compare_on(Problem(X, X[:, 0] ** 2), Settings(), 1e-6)
    assert found["inverse"].error == math.inf
    assert found["descent"].is_right


def test_too_large_an_inverse_is_not_tried(monkeypatch):
    monkeypatch.setattr(solvers, "LARGEST_INVERSE", 10)
    X, y, _truth = known_problem(5, 10, 0)
    assert list(compare_on(Problem(X, y), Settings(), 1e-6)) == ["exact", "descent"]
