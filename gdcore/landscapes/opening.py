"""A good first view of a typed formula: where to start, what to show, and how fast to go."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats
from gdcore.descent.optimizers import Optimizer, as_optimizer
from gdcore.descent.rounding import round_down
from gdcore.errors import InputError
from gdcore.landscapes.advice import curvature_range
from gdcore.landscapes.catalogue import Window
from gdcore.landscapes.curvature import principal_curvatures
from gdcore.landscapes.formula import Formula, as_formula
from gdcore.landscapes.functions import as_landscape
from gdcore.landscapes.landscape import Landscape, length, require_defined
from gdcore.landscapes.scout import scout
from gdcore.landscapes.settings import as_numbers


def choose_start(formula: str | Formula, maximize: bool = False) -> tuple[float, ...]:
    """A round point where the function has a slope, above a minimum if one can be found.

    >>> choose_start("x - ln(x - 5)")
    (10.0,)
    """
    formula = as_formula(formula)
    sizes = [2, 1, 3, 0.5, 5, 10, 0.2, 0.1, 20, 50, 100, 1e3, 1e4, 1e6, 0.01, 1e-3, 1e-6]
    shapes = np.resize([1, 1.5], len(formula.variables)) * np.array(
        [np.resize(signs, len(formula.variables)) for signs in ([1], [-1], [1, -1], [-1, 1])]
    )
    points = np.array(list(dict.fromkeys(tuple(size * row) for size in sizes for row in shapes)))
    points = _sloping(formula, points)
    if not len(points):  # a small or distant domain, such as that of sqrt(1 - (x - 7)^2)
        scales = np.repeat([3, 10, 30, 100, 1e3, 1e6, 1e12], 2000)[:, None]
        spread = np.random.default_rng(0).uniform(-1, 1, (len(scales), len(formula.variables)))
        points = _sloping(formula, scales * spread)
    if not len(points):
        raise InputError("No point was found where this function has a value and a slope.")
    landscape = as_landscape(formula, None, points[0], maximize)
    with np.errstate(all="ignore"):
        for point in points[:16]:
            bottom = scout(landscape, point, 0)
            way = length(bottom.point - point)
            drop = landscape.value(point) - landscape.value(bottom.point)
            is_sloped = length(landscape.gradient(point)) * way > 0.3 * drop  # not on a plateau
            if bottom.kind == "minimum" and way > 0.1 * length(point) and is_sloped:
                return tuple(point.tolist())
    return tuple(points[0].tolist())


def _sloping(formula: Formula, points: Floats) -> Floats:
    """Rounded, those points where J has a gradient; if any is not zero, only those."""
    points = points[np.isfinite(formula.value(points))][:100]
    points = np.reshape([float(f"{number:.3g}") for number in points.flat], points.shape)
    slopes = np.abs(formula.gradient(points)).max(axis=1)
    defined = np.isfinite(formula.value(points)) & np.isfinite(slopes)
    return points[defined & (slopes > 0)] if (slopes[defined] > 0).any() else points[defined]


def choose_window(formula: str | Formula, start: ArrayLike, maximize: bool = False) -> Window:
    """Round spans of equal width that hold the start, its minimum, and any others close by.

    >>> choose_window("(x - 100)^2", 90)
    ((85.0, 115.0),)
    """
    landscape, point = _placed(formula, start, maximize)
    with np.errstate(all="ignore"):
        bottom = scout(landscape, point, 0)
        centre = bottom.point if bottom.kind in ("minimum", "flat") else point
        reach = length(point - centre)
        if reach <= 1e-9 * length(point):
            reach = max(min(length(point), 3.0), 2.0)
        shown = [point, centre - reach, centre + reach]
        for direction in (*np.eye(len(point)), *-np.eye(len(point))):
            other = scout(landscape, centre + 3 * reach * direction, reach)
            if other.kind == "minimum" and length(other.point - centre) < 5 * reach:
                shown += [other.point - reach / 2, other.point + reach / 2]
    lows, highs = np.min(shown, axis=0), np.max(shown, axis=0)
    half = 0.6 * (highs - lows).max()
    tick = round_down(half / 2)
    ticks = math.ceil(half / tick)
    middles = np.round((lows + highs) / 2 / tick)
    return tuple(
        (float(f"{(middle - ticks) * tick:.15g}"), float(f"{(middle + ticks) * tick:.15g}"))
        for middle in middles
    )


def stable_rate(
    formula: str | Formula,
    start: ArrayLike,
    optimizer: str | Optimizer = "gd",
    maximize: bool = False,
) -> float | None:
    """The largest rate that settles in the minimum below `start`. None if there is no such limit.

    >>> stable_rate("2x^2 + y^2", [-2, -3])
    0.5
    """
    landscape, point = _placed(formula, start, maximize)
    with np.errstate(all="ignore"):
        _, highest = curvature_range(landscape, point, scout(landscape, point, 0))
    return as_optimizer(optimizer).stable_rate(highest) if highest > 0 else None


def gentle_rate(formula: str | Formula, start: ArrayLike, maximize: bool = False) -> float:
    """A round rate at which plain descent takes some dozens of visible steps.

    >>> gentle_rate("(x - 2)^2 + 5", 0)
    0.1
    """
    landscape, point = _placed(formula, start, maximize)
    with np.errstate(all="ignore"):
        bottom = scout(landscape, point, 0)
        lowest, highest = curvature_range(landscape, point, bottom)
        way = length(bottom.point - point) if bottom.kind in ("minimum", "flat") else 1.0
        slope = np.float64(length(landscape.gradient(point)))
        here = np.abs(principal_curvatures(landscape.gradient, point)[0]).max()
        # In a narrow valley the slow direction needs all the rate that the steep one can bear.
        limits = [0.2 / np.float64(lowest), 1 / np.float64(highest), 1 / here, 0.2 * way / slope]
        if bottom.curvatures is None:
            limits.append(0.05 * way / slope)
    return round_down(min((rate for rate in limits if 0 < rate < np.inf), default=0.1))


def _placed(formula: str | Formula, start: ArrayLike, maximize: bool) -> tuple[Landscape, Floats]:
    point = as_numbers("start", start, axes=1)
    landscape = as_landscape(formula, None, point, maximize)
    require_defined(landscape, point)
    return landscape, point
