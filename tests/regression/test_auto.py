"""Default settings converge on ordinary data. The judge is NumPy's own least squares."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes

from gdcore.descent import OPTIMIZERS
from gdcore.regression import Problem, Settings, fit

SOLVERS = ["batch", "sgd", "minibatch"]


def tables():
    rng = np.random.default_rng(3)

    def with_target(X):
        return X, (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(size=len(X))

    X, y = with_target(rng.normal(size=(200, 3)))
    far = np.arange(200) == 5
    x = np.sort(rng.normal(size=5000))
    return {
        "two rows": (np.array([[1.0], [2]]), np.array([3.0, 7])),
        "a last batch of one row": (X[:33], y[:33]),
        "tiny units": (X * 1e-100, y * 1e-12),
        "huge units": (X * 1e100, y * 1e100),
        "offsets": (X + 1.7e9, y + 1e6),
        "sorted": (x[:, None], 3 * x + rng.normal(size=5000)),
        "a far feature": (X + np.outer(far, [1e6, 0, 0]), y),
        "no signal": (X, rng.normal(size=200)),
        "constant and dependent": (np.c_[X, 1.8 * X[:, 0] + 32, np.full(200, 0.1)], y),
        "rare categories": with_target(np.eye(5)[np.repeat(range(5), [900, 90, 8, 1, 1])]),
        "skewed": with_target(np.exp(2 * rng.normal(size=(500, 4)))),
        "wide": with_target(rng.normal(size=(20, 300))),
        "diabetes": load_diabetes(return_X_y=True, scaled=False),
    }


TABLES = tables()


def assert_converges(X, y, **settings):
    result = fit(Problem(X, y), Settings(**settings), try_fix=False)
    assert result.run.status == "converged"
    varied = X[:, np.ptp(X, axis=0) > 0]
    design = np.c_[np.ones(len(y)), (varied - varied.mean(axis=0)) / varied.std(axis=0)]
    best = design @ np.linalg.lstsq(design, y, rcond=1e-10)[0]
    r2_gap = np.mean((result.predict(X) - best) ** 2) / y.var()
    assert r2_gap < (1e-2 if result.settings.is_stochastic else 1e-10)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", TABLES)
def test_every_solver_and_optimiser(name, solver, optimizer):
    assert_converges(*TABLES[name], solver=solver, optimizer=optimizer)


@pytest.mark.parametrize("sampling", ["shuffle", "in_order", "replacement"])
@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_sorted_rows_and_a_far_target(solver, sampling):
    X, y = TABLES["sorted"]
    assert_converges(X, y, solver=solver, sampling=sampling)
    assert_converges(X, np.append(1e6, y[1:]), solver=solver, sampling=sampling)


def test_a_far_target_that_is_always_in_the_short_last_batch_is_not_called_converged():
    """A mean over 8 rows in place of 32 weighs them fourfold, which is a different minimum."""
    X, y = TABLES["sorted"]
    problem = Problem(X, np.append(y[:-1], 1e6))
    assert_converges(problem.X, problem.y, solver="minibatch")
    in_order = Settings(solver="minibatch", sampling="in_order", epochs=500)
    assert fit(problem, in_order, try_fix=False).run.status != "converged"


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("insurance.csv", "charges"),
        ("penguins.csv", "body_mass_g"),
        ("ames_train.csv", "SalePrice"),
    ],
)
def test_real_tables_with_every_category(shared_data, file, target, solver):
    frame = pd.read_csv(shared_data / "tables" / file)
    frame = frame.loc[:, frame.isna().mean() < 0.1].dropna()
    X = pd.get_dummies(frame.drop(columns=target)).to_numpy(float)
    assert_converges(X, frame[target].to_numpy(float), solver=solver)


@given(
    solver=st.sampled_from(SOLVERS),
    seed=st.integers(0, 1000),
    n_rows=st.integers(10, 200),
    n_features=st.integers(1, 6),
)
def test_any_units_offsets_and_correlation(solver, seed, n_rows, n_features):
    rng = np.random.default_rng(seed)
    table = rng.standard_t(3, size=(n_rows, n_features + 1)) + 3 * rng.normal(size=(n_rows, 1))
    table += 10 ** rng.uniform(-2, 7, n_features + 1)
    table *= 10 ** rng.uniform(-30, 30, n_features + 1)
    assert_converges(table[:, 1:], table[:, 0], solver=solver)


@pytest.mark.parametrize("solver", ["exact", *SOLVERS])
@pytest.mark.parametrize("level", [0.0, 0.1])
def test_a_constant_target(problem, solver, level):
    result = fit(Problem(problem.X, np.full(50, level)), Settings(solver=solver))
    assert (result.run.status, result.intercept, result.r2) == ("converged", level, 1)
    assert not result.coef.any()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("seed", [0, None])
def test_worked_out_settings_repeat_the_run(problem, solver, seed):
    first = fit(problem, Settings(solver=solver, random_state=seed))
    assert "auto" not in (first.settings.learning_rate, first.settings.schedule)
    assert_array_equal(fit(problem, first.settings).run.path, first.run.path)


def test_start_is_in_the_users_units(problem):
    result = fit(problem, Settings(start=(1, 2, 3, 4)))
    assert_allclose(np.hstack(result.surface.to_user(result.run.path[0])), [1, 2, 3, 4])
