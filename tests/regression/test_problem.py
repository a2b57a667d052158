from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info

from gdcore import InputError
from gdcore.regression import Problem, Settings, fit


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1], [1], "at least 2 rows"),
        ([1, 2], [1, 2, 3], "2 rows, but the target has 3"),
        ([[1, np.nan], [2, 3]], [1, 2], "infinite values: x2"),
        (np.append(np.nan, np.ones(5000)), np.ones(5001), "infinite values: x1"),
        ([1, 2], [1, np.inf], "target has missing"),
        ([1, 2], ["a", "b"], "real numbers"),
        ([1j, 2], [1, 2], "real numbers"),
        ([[1, 2], [3]], [1, 2], "real numbers"),
        ([[], []], [1, 2], "at least one column"),
        ([1, 2], [[1, 2], [3, 4]], "single column"),
        ([1, 2], [1e200, 0], "too large"),
    ],
)
def test_bad_data_names_its_cause(X, y, cause):
    with pytest.raises(InputError, match=cause):
        Problem(X, y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("solver", "newton"),
        ("learning_rate", "fast"),
        ("learning_rate", np.nan),
        ("max_steps", 0),
        ("epochs", 1.5),
        ("random_state", -1),
        ("fit_intercept", "no"),
        ("start", [0, np.inf, 0, 0]),
        ("start", [0, 0]),
        ("start", [1e200] * 4),
    ],
)
def test_bad_settings_name_their_cause(problem, name, value):
    with pytest.raises(InputError, match=name):
        fit(problem, Settings(**{name: value}))


def test_threads_share_a_problem_and_leave_everything_as_it_was(problem):
    X = np.asfortranarray(problem.X)
    X.flags.writeable = False
    shared, threads = Problem(X, problem.y[:, None]), threadpool_info()
    choices = [Settings(solver="sgd", random_state=seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda settings: fit(shared, settings), choices))
    for settings, result in zip(choices, results, strict=True):
        assert_array_equal(result.coef, fit(problem, settings).coef)
    assert threadpool_info()[0] == threads[0]
