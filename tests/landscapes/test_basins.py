import numpy as np
import pytest

from gdcore.landscapes import descend_many
from gdcore.landscapes.basins import (
    ELSEWHERE,
    FAILED,
    basin_map,
    escapes,
    random_starts,
    sort_into_basins,
)
from gdcore.landscapes.catalogue import CURVES, SURFACES


def test_himmelblau_map_matches_a_naive_loop():
    example = SURFACES["himmelblau"]
    basins = basin_map(example.formula, example.window, 12, learning_rate=0.003)
    assert len(basins.minima) == 4 and basins.shares.sum() == pytest.approx(1)
    for (row, column), label in np.ndenumerate(basins.labels):
        x, y = basins.axes[0][column], basins.axes[1][row]
        for _ in range(1000):
            a, b = x * x + y - 11, x + y * y - 7
            x, y = x - 0.003 * (4 * x * a + 2 * b), y - 0.003 * (2 * a + 4 * y * b)
        assert basins.minima[label] == pytest.approx([x, y], abs=1e-5)


def test_restarts_part_at_the_peak_between_two_valleys():
    example = CURVES["two_valleys"]
    deep, peak, shallow = np.sort(np.roots([4, 0, -6, 1]))
    starts = random_starts(example.window, 30, seed=1)
    runs = descend_many(example.formula, starts, learning_rate=0.01)
    basins = sort_into_basins(example.formula, runs, example.window)
    assert basins.minima[:, 0] == pytest.approx([deep, shallow])
    assert basins.labels.tolist() == (starts[:, 0] > peak).tolist()


def test_starts_that_reach_no_minimum_are_not_given_one():
    assert basin_map("x^3 - 3x", [(-3, 3)], 3, learning_rate=0.1).labels.tolist() == [FAILED, 0, 0]
    assert (basin_map("x", [(-3, 3)], 3).labels == ELSEWHERE).all()
    assert (basin_map("x^2", [(1, 3)], 3, learning_rate=1e-6).labels == ELSEWHERE).all()
    assert (basin_map("ln x", [(-3, -1)], 3).labels == FAILED).all()


def test_more_noise_frees_more_runs_from_a_pit_and_none_from_a_bowl():
    pits = SURFACES["pits"]
    little, some, much = (
        escapes(pits.formula, pits.start, noise, learning_rate=0.03).share for noise in (0.3, 3, 6)
    )
    assert 0 == little < some < much
    assert escapes("x^2 + y^2", (1, 1), 6, learning_rate=0.03).share == 0


def test_the_search_for_minima_reports_progress():
    shares = []
    basins = basin_map("-cos(x)", [(-20, 20)], max_steps=0, progress=shares.append)
    assert len(shares) >= len(basins.minima) > 1


def test_runs_thrown_to_where_float64_is_coarse_reach_no_minimum():
    basins = basin_map("exp(-x^2)", [(1, 2)], count=3, learning_rate=1e300)
    assert basins.labels.tolist() == [ELSEWHERE] * 3
