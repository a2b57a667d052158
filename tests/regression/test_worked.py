import numpy as np
import pytest

from gdcore.regression import Problem, Settings, fit
from gdcore.regression.worked import gradient_by_loop, gradient_by_product, work_out

RNG = np.random.default_rng(0)
X, Y, THETA = RNG.normal(size=(10, 3)), RNG.normal(size=10), RNG.normal(size=3)


@pytest.mark.parametrize("way", [gradient_by_loop, gradient_by_product])
def test_both_ways_give_the_slope_of_the_mean_squared_error(way):
    def loss(theta):
        return np.mean((X @ theta - Y) ** 2)

    slopes = [(loss(THETA + unit) - loss(THETA - unit)) / 2 for unit in np.eye(3)]
    assert way(X, Y, THETA) == pytest.approx(slopes)


@pytest.mark.parametrize("solver", ["batch", "sgd", "minibatch"])
@pytest.mark.parametrize("sampling", ["shuffle", "replacement"])
@pytest.mark.parametrize("step", [0, 2, 13])
def test_the_worked_step_lands_where_the_kernel_did(solver, sampling, step):
    problem = Problem(X, Y)
    settings = Settings(
        solver,
        "half_mse",
        learning_rate=0.05,
        stop_on=None,
        max_steps=20,
        batch_size=4,
        sampling=sampling,
    )
    worked = work_out(problem, fit(problem, settings), step)
    assert worked.theta - worked.rate * worked.gradient == pytest.approx(worked.next_theta)
