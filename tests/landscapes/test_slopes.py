import numpy as np
import pytest

from gdcore import InputError
from gdcore.landscapes.slopes import gradient_field, slice_through, slope_at

BOWL = "2x^2 + y^2"


def test_the_directional_derivative_is_a_cosine():
    slope, angles = slope_at(BOWL, (-1, 1.5)), np.arange(360)
    assert slope.steepness == 5
    assert slope.towards(angles) == pytest.approx(5 * np.cos(np.radians(angles - slope.uphill)))


def test_a_slice_along_y_shows_that_partial_derivative():
    cut = slice_through(BOWL, (1, 2), 90, (-1, 1), 3)
    assert cut.values == pytest.approx([3, 6, 11]) and cut.tangent == pytest.approx([2, 6, 10])


def test_arrows_point_uphill_and_fit_their_cells():
    points, arrows = gradient_field("x^2 + y^2", [(-2, 2), (-2, 2)], 5)
    sizes = np.linalg.norm(arrows, axis=1)
    assert (arrows * points).sum(axis=1) == pytest.approx(sizes * np.linalg.norm(points, axis=1))
    assert len(points) == 24 and sizes.max() < 1


def test_a_point_outside_the_domain_is_refused():
    with pytest.raises(InputError, match="no slope"):
        slope_at("ln(x y)", (-1, 1))


def test_arrows_of_a_huge_gradient_in_a_huge_window_do_not_overflow():
    _, arrows = gradient_field("1e300 x + y", [(0, 1e15), (0, 1e15)], count=3)
    assert arrows[:, 0] == pytest.approx(0.9 * 5e14)
