import numpy as np
import pytest
from numpy.testing import assert_allclose

from gdcore.regression import Problem, Settings, fit

EXACT = Settings(solver="exact")


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("closeness", [1, 1e-6])
@pytest.mark.parametrize("shape", [(30, 4), (20_000, 6), (8, 20), (40, 1000), (300, 250)])
def test_every_route_equals_numpys_least_squares(shape, closeness, fit_intercept):
    rng = np.random.default_rng(0)
    X, y = rng.normal(1, 2, size=shape), rng.normal(size=shape[0])
    X[:, 0] = X[:, 1] + closeness * X[:, 0]
    design = np.c_[np.ones(len(y)), X] if fit_intercept else X
    theta = np.linalg.lstsq(design, y)[0]  # the smallest, where there are many
    settings = Settings(solver="exact", scaling="none", fit_intercept=fit_intercept)
    result = fit(Problem(X, y), settings)
    assert_allclose(result.run.theta, theta, atol=1e-8 * np.abs(theta).max())
    assert result.rmse == pytest.approx(np.sqrt(np.mean((design @ theta - y) ** 2)), abs=1e-7)


@pytest.mark.parametrize("solver", ["exact", "batch"])
@pytest.mark.parametrize("scaling", ["standard", "sample", "minmax", "none"])
@pytest.mark.parametrize("values", [[0.1], [1], [0], [0.3, 0.1 + 0.2]])
def test_a_constant_column_changes_nothing(problem, solver, scaling, values):
    wider = Problem(np.c_[problem.X, np.resize(values, 50)], problem.y, ["a", "b", "c", "same"])
    result, usual = fit(wider, Settings(solver=solver, scaling=scaling)), fit(problem, EXACT)
    assert_allclose([result.intercept, *result.coef], [usual.intercept, *usual.coef, 0], rtol=1e-5)
    assert_allclose(result.standard_errors, [*usual.standard_errors, np.nan])
    assert [note.values["names"] for note in result.notes] == [["same"]]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("n_rows", [20, 20_000])
def test_dependent_columns_are_named(n_rows, dtype):
    celsius, wind, y = np.random.default_rng(0).normal(15, 5, size=(3, n_rows))
    X = np.c_[celsius, wind, 1.8 * celsius + 32].astype(dtype)
    result, plain = fit(Problem(X, y, ["C", "wind", "F"]), EXACT), fit(Problem(X[:, :2], y), EXACT)
    assert [note.values["names"] for note in result.notes] == [["C", "F"]]
    assert_allclose(result.predict(X), plain.predict(X[:, :2]), rtol=1e-6)
    expected = [np.nan, np.nan, plain.standard_errors[2], np.nan]
    assert_allclose(result.standard_errors, expected, rtol=1e-5)


def test_descent_from_zero_finds_the_smallest_solution():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(10, 40)), rng.normal(size=10)
    result = fit(Problem(X, y), Settings(scaling="none", learning_rate=0.02))
    assert_allclose(result.run.theta, np.linalg.pinv(np.c_[np.ones(10), X]) @ y, atol=1e-6)
    assert "41 coefficients" in str(result.notes[0])
