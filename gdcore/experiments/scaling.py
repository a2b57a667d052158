"""One problem descended twice, raw and scaled, and the figures that tell the two runs apart."""

import math
from dataclasses import dataclass

import numpy as np

from gdcore.arrays import Floats
from gdcore.regression import Fit, Surface
from gdcore.regression.promise import BATCH_R2, allowed_excess
from gdcore.regression.rates import excess_by_axis


@dataclass(frozen=True, eq=False)
class Side:
    """A run of plain batch descent at a constant rate, and when it comes to the common loss."""

    fit: Fit
    needed: float  # steps until R² is within 0.001 of the exact fit's; infinite for never

    @classmethod
    def of(cls, fit: Fit) -> "Side":
        start, rate = fit.run.path[0], float(fit.run.rates[0])
        goal = allowed_excess(fit.surface, start, BATCH_R2)
        return cls(fit, steps_to_reach(fit.surface, start, rate, goal))

    @property
    def is_estimate(self) -> bool:
        """Whether the run ended first, so that only the eigenvalues vouch for `needed`."""
        return self.fit.run.steps < self.needed < math.inf


def steps_to_reach(surface: Surface, start: Floats, rate: float, goal: float) -> float:
    """The first t at which the excess error, Σ eᵢ (1 − ηλᵢ)^2t, is at most `goal`.

    >>> from gdcore.regression import Problem, Settings
    >>> bowl = Problem([-1, 1], [-1, 1]).surface(Settings())
    >>> steps_to_reach(bowl, np.zeros(2), 0.25, 0.01), steps_to_reach(bowl, np.zeros(2), 1.1, 0.01)
    (4.0, inf)
    """
    errors = excess_by_axis(surface, start)
    if errors.sum() <= goal:
        return 0.0
    if rate >= (2 - 2e-9) / surface.curvature[1]:
        return math.inf
    pulls = rate * surface.eigenvalues
    # log|1 − ηλ|, in a form that keeps its digits when ηλ is tiny.
    shrink = np.log1p(np.maximum(-np.minimum(pulls, 2 - pulls), -1 + 1e-16))

    def is_there(steps: float) -> bool:
        return bool(errors @ np.exp(2 * steps * shrink) <= goal)

    early, late = 0.0, 1.0
    while not is_there(late):
        if late > 1e300:
            return math.inf
        early, late = late, 8 * late
    while late - early > max(1, 1e-9 * late):
        middle = (early + late) // 2
        early, late = (early, middle) if is_there(middle) else (middle, late)
    return late


def most_unlike(raw: Surface) -> tuple[int, int]:
    """The parameters of the largest and the smallest feature, or the intercept and a lone one."""
    usable = np.flatnonzero(raw.solution.usable) + 1
    if len(usable) < 2:
        return 0, int(usable[0]) if len(usable) else 1
    by_size = usable[np.argsort(np.linalg.norm(raw.root[:, usable], axis=0), kind="stable")]
    first, second = sorted(by_size[[0, -1]].tolist())
    return first, second


def gentle_path(surface: Surface) -> Floats:
    """Points on the way from 0 that ever smaller steps would take: θ* − exp(−Ht)·θ*."""
    flattest, steepest = surface.curvature
    times = np.append(0, np.geomspace(0.1 / steepest, 10 / flattest, 40))
    left = np.exp(-np.outer(times, surface.eigenvalues)) * (surface.axes @ surface.optimum)
    return surface.optimum - left @ surface.axes


def valley_floor(surface: Surface) -> Floats:
    """Where a descent from 0 is once it has come down the steepest axis of the bowl."""
    steepest = surface.axes[surface.eigenvalues.argmax()]
    return (steepest @ surface.optimum) * steepest


def half_measures(X: Floats) -> tuple[float, float, float, float]:
    """The condition number with the columns raw, only divided by σ, only centred, and both.

    >>> np.round(half_measures(np.array([[-10.0], [10.0]])), 6).tolist()
    [100.0, 1.0, 100.0, 1.0]
    """

    def condition(columns: Floats) -> float:
        return float(np.linalg.cond(np.column_stack([np.ones(len(X)), columns])) ** 2)

    centred, spread = X - X.mean(axis=0), X.std(axis=0)
    return condition(X), condition(X / spread), condition(centred), condition(centred / spread)
