"""What lies downhill of a point. The verdict compares a run's end with what the scout finds.

The scout is BFGS with line searches, which needs no rate and so ignores the scale of J. Where it
comes to rest, it probes all round, since a flat point need not be a minimum.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdcore.arrays import Floats
from gdcore.landscapes.curvature import principal_curvatures
from gdcore.landscapes.landscape import Landscape, length
from gdcore.landscapes.line_search import HORIZON, first_minimum

Kind = Literal["minimum", "flat", "level", "endless", "edge"]


@dataclass(frozen=True, eq=False)
class Bottom:
    """Where the way down ends. `flat` is a saddle, a peak or an inflection; see LineEnd too."""

    kind: Kind
    point: Floats
    curvatures: Floats | None = None  # the Hessian's eigenvalues, in rising order
    way_down: Floats | None = None  # from a flat point, a move that leads lower


def scout(landscape: Landscape, origin: Floats, travelled: float) -> Bottom:
    """Follow the landscape down from `origin`, which a run has `travelled` some way to reach."""
    if not np.isfinite(landscape.value(origin)):
        return Bottom("edge", origin)
    kind, point = _follow(landscape, origin, travelled)
    if kind != "minimum":
        return Bottom(kind, point)
    reach = max(travelled, length(point - origin))
    # The size of the landscape's features. A run that began at the bottom gives no hint of it.
    size = float(np.abs(point).max())
    unit = max(min(reach, 1.0) or 0.1, 0.01 * min(size, 1.0), 1e-9 * size)
    curvatures, axes = principal_curvatures(landscape.gradient, point, unit)
    is_smooth = np.isfinite(curvatures).all()
    if not is_smooth and _is_pole(landscape, point, 1e-4 * unit * axes[0]):
        return Bottom("edge", point)
    kind, way_down = _probe(landscape, point, axes, unit, max(reach, 1.0))
    return Bottom(kind, point, curvatures if is_smooth else None, way_down)


def _is_pole(landscape: Landscape, point: Floats, move: Floats) -> bool:
    """Whether each tenfold step closer gains as much depth as the last: there is no floor."""
    far, near, nearest = landscape.value(point + np.array([[1], [0.1], [0.01]]) * move)
    return bool(near - nearest > 0.9 * (far - near) > 16 * np.spacing(abs(far)))


def _follow(landscape: Landscape, origin: Floats, travelled: float) -> tuple[Kind, Floats]:
    point, gradient = origin, landscape.gradient(origin)
    steepness = length(gradient)
    if not 0 < steepness < np.inf:
        return "minimum", point
    inverse, gradient = _InverseHessian(len(origin)), gradient / steepness
    horizon = HORIZON * max(length(origin), 1.0)
    distance, idle = 1e-6 * (min(travelled, 1.0) or 1e-3), 0
    for _ in range(min(60 + 4 * len(origin), 200)):
        move = -inverse.times(gradient)
        if not -np.inf < move @ gradient < 0:
            inverse, move = _InverseHessian(len(origin)), -gradient
        size = length(move)
        # Short guesses, so that the search does not leap over the nearest valley.
        guess = min(size, 2 * distance) if inverse.scale else distance
        end = first_minimum(landscape, point, move / size, guess, 1e-3)
        distance, step = end.distance, end.distance * (move / size)
        point = point + step
        if end.kind != "minimum":
            return end.kind, point
        gone = length(point - origin)
        if not gone < horizon:
            return "endless", point
        before, gradient = gradient, landscape.gradient(point) / steepness
        tiny = 1e-7 * min(max(travelled, gone), 1.0) + 1e-15 * length(point)
        # In a narrow valley the long step comes only after short ones across it.
        idle = idle + 1 if distance <= tiny else 0
        if idle > min(len(origin), 3) or not 0 < length(gradient) < np.inf:
            return "minimum", point
        inverse.learn(step, gradient - before)
    still_striding = distance > 1e-3 * gone and length(gradient) < 1e-9
    return "level" if still_striding else "minimum", point


class _InverseHessian:
    """BFGS's estimate as scale·I + LᵀR, which costs no n × n matrix."""

    def __init__(self, size: int) -> None:
        self.scale, self.left, self.right = 0.0, np.empty((0, size)), np.empty((0, size))

    def times(self, vector: Floats) -> Floats:
        return (self.scale or 1.0) * vector + (self.right @ vector) @ self.left

    def learn(self, step: Floats, change: Floats) -> None:
        if (bend := step @ change) > 0:
            self.scale = self.scale or float(bend / (change @ change))
            image, share = self.times(change), step / bend
            self.left = np.vstack([self.left, share, image])
            self.right = np.vstack([self.right, (bend + change @ image) * share - image, -share])


def _probe(
    landscape: Landscape, point: Floats, axes: Floats, unit: float, reach: float
) -> tuple[Kind, Floats | None]:
    """Look outwards in many directions. In each, the first clear slope says up or down."""
    directions = axes if len(axes) <= 4 else axes[[0, 1, 2, -1]]
    if len(point) > 1:  # where curvature vanishes, the way down may lie between the axes
        mixed = np.random.default_rng(0).standard_normal((8, len(axes))) @ axes
        directions = np.vstack([directions, mixed / np.linalg.norm(mixed, axis=1, keepdims=True)])
    directions = np.vstack([directions, -directions])
    here, residual = landscape.value(point), landscape.gradient(point)
    lean = 2 * np.abs(directions @ residual) if np.isfinite(residual).all() else 0.0
    # At least one: far out, float64 is so coarse that even the first lies beyond `reach`.
    radii = 2e-4 * unit * 3.0 ** np.arange(np.clip(np.log(5e6 * reach / unit) / np.log(3), 1, 60))
    undecided, trend = np.ones(len(directions), bool), np.zeros((3, len(directions)))
    for radius in radii:
        around = point + radius * directions
        if landscape.exact:
            slopes, noise = (landscape.gradient(around) * directions).sum(axis=1), 0.0
        else:
            slopes = (landscape.value(around) - here) / radius
            noise = float(8 * np.spacing(abs(here)) / radius)
        steepest = np.abs(slopes[np.isfinite(slopes)]).max(initial=0)
        noise += (1e-13 if landscape.exact else 1e-8) * (1 + length(point) / radius) * steepest
        # Round-off inside a formula can tilt one radius, but hardly three in a row.
        trend = np.vstack([trend[1:], 1.0 * ~(slopes <= noise) - (slopes < -noise - lean)])
        falls = undecided & (trend.sum(axis=0) == -3)
        if falls.any():
            return "flat", radius * directions[np.where(falls, slopes, 0).argmin()]
        undecided &= trend.sum(axis=0) < 3
        if not undecided.any():
            break
    # A true flat bottom is a minimum. One that is flat only because exp() ran out of digits is not.
    is_blank = undecided.any() or not np.isfinite(residual).all()
    faded = is_blank and landscape.saturates(point + radii[0] * directions[-1])
    return "level" if faded or undecided.all() else "minimum", None
