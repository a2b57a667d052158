import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import minmax_scale, scale

from gdcore.regression import Settings

SCALERS = {
    "standard": scale,
    "sample": lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1),
    "minmax": minmax_scale,
    "none": lambda X: X,
}


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize(("loss", "weight"), [("mse", 1), ("half_mse", 0.5)])
def test_surface_is_the_loss_of_the_scaled_rows(problem, scaling, loss, weight):
    surface = problem.surface(Settings(scaling=scaling, loss=loss))
    design = np.c_[np.ones(50), SCALERS[scaling](problem.X)]
    thetas = np.random.default_rng(0).normal(size=(6, 4))
    residuals = thetas @ design.T - problem.y
    hessian = 2 * weight * design.T @ design / 50
    assert_allclose(surface.design(problem.X), design, atol=1e-12)
    assert_allclose(surface.loss(thetas), weight * np.mean(residuals**2, axis=1))
    assert_allclose(surface.gradient(thetas), 2 * weight * residuals @ design / 50)
    assert_allclose(surface.hessian_block([3, 1]), hessian[np.ix_([3, 1], [3, 1])])
    assert_allclose(surface.curvature, np.linalg.eigvalsh(hessian)[[0, -1]])
    intercepts, coefs = surface.to_user(thetas)
    assert_allclose(intercepts + problem.X @ coefs.T, design @ thetas.T)
    assert_allclose(surface.from_user(intercepts[0], coefs[0]), thetas[0])
