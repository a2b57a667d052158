import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdcore.landscapes.contours import contour
from gdcore.landscapes.sampling import sample

BOWL = sample("x^2 + y^2", [(-2, 2), (-2, 2)])


@given(st.floats(0.5, 1.9))
def test_the_pieces_make_up_the_whole_circle(radius):
    pieces = contour(BOWL, radius**2)
    assert np.hypot(*pieces.T) == pytest.approx(radius, abs=2e-3)
    length = np.hypot(*(pieces[:, 1] - pieces[:, 0]).T).sum()
    assert length == pytest.approx(2 * np.pi * radius, rel=5e-3)


def test_no_piece_lies_in_a_gap_or_at_a_height_never_reached():
    assert contour(sample("sqrt(x) + y", [(-1, 1), (-1, 1)]), 0.5)[..., 0].min() >= 0
    assert contour(BOWL, -1).shape == (0, 2, 2)
