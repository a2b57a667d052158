"""The gradient at a point of a surface: slices with their tangents, directions, and the field."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.landscapes.formula import Formula, as_formula
from gdcore.landscapes.landscape import length
from gdcore.landscapes.sampling import grid


@dataclass(frozen=True, eq=False)
class Slope:
    """J and ∇J at a point. Angles are in degrees, anticlockwise from the first axis."""

    point: Floats
    value: float
    gradient: Floats

    @property
    def steepness(self) -> float:
        return length(self.gradient)

    @property
    def uphill(self) -> float:
        """The steepest way up. The way down is 180° from it, and the contour 90°."""
        return float(np.degrees(np.arctan2(self.gradient[1], self.gradient[0])) % 360)

    def towards(self, angles: ArrayLike) -> Floats:
        """The directional derivative ∇J·u = ‖∇J‖ cos α, where α is the angle from ∇J to u."""
        return unit_vector(angles) @ self.gradient


@dataclass(frozen=True, eq=False)
class Slice:
    """J along a straight line, and its tangent. `points[i]` lies `distances[i]` along the line."""

    distances: Floats
    points: Floats
    values: Floats
    tangent: Floats


def unit_vector(angles: ArrayLike) -> Floats:
    radians = np.radians(angles)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


def slope_at(formula: str | Formula, point: ArrayLike) -> Slope:
    """
    >>> slope = slope_at("2x^2 + y^2", [1, 2])
    >>> slope.gradient.tolist(), slope.uphill, float(slope.towards(0))
    ([4.0, 4.0], 45.0, 4.0)
    """
    formula, at = as_formula(formula), np.array(point, dtype=float)
    value, gradient = float(formula.value(at)), formula.gradient(at)
    if not np.isfinite([value, *gradient]).all():
        raise InputError(
            "The function has no slope at {point}. Choose another point.", point=at.tolist()
        )
    return Slope(at, value, gradient)


def slice_through(
    formula: str | Formula, point: ArrayLike, angle: float, span: Sequence[float], count: int = 201
) -> Slice:
    """Cut the surface at `angle`, from `span[0]` to `span[1]` away from the point.

    The cuts at 0° and 90° show the two partial derivatives.
    """
    slope = slope_at(formula, point)
    (distances,), _ = grid([span], count)
    points = slope.point + distances[:, None] * unit_vector(angle)
    values = as_formula(formula).value(points)
    with np.errstate(over="ignore"):
        tangent = slope.value + distances * slope.towards(angle)
    return Slice(distances, points, np.where(np.isfinite(values), values, np.nan), tangent)


def gradient_field(
    formula: str | Formula, window: Sequence[Sequence[float]], count: int = 15
) -> tuple[Floats, Floats]:
    """Rows of points on a grid, and an arrow along ∇J at each, no longer than a cell.

    Lengths are in proportion to ‖∇J‖, except for the longest tenth, which a pole may own.
    """
    axes, points = grid(window, count)
    points = points.reshape(-1, len(axes))
    arrows = as_formula(formula).gradient(points)
    sizes = np.hypot.reduce(np.abs(arrows), axis=1)
    kept = np.isfinite(sizes) & (sizes > 0)
    points, arrows, sizes = points[kept], arrows[kept], sizes[kept]
    if not kept.any():
        return points, arrows
    cell = min(axis[1] - axis[0] for axis in axes)
    return points, 0.9 * cell * (arrows / np.maximum(sizes, np.quantile(sizes, 0.9))[:, None])
