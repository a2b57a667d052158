"""The slope of a function of one number, with a bound on its error, at any scale.

The step starts at a few units in the last place and climbs a ladder. Three neighbouring rungs give
one extrapolated slope, and a misfit: the part of their values that no smooth curve explains. Low
on the ladder the misfit is round-off and stays level. It leaps once the step is too long for the
function's shape, and the climb ends there, before a fast wave can pass for a slow one.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

EPSILON = sys.float_info.epsilon
RATIO = 2 + math.sqrt(5)  # irrational, so that no period or rounding grid fits every rung
SAFETY = 6.0  # the error bound, in misfits
LEAP = 300.0  # a misfit this many times the known round-off needs explaining
SHAPE = 2e4  # and one this many times, with no jump behind it, is surely the function's own shape

Curve = Callable[[float], float]  # NaN outside its domain


@dataclass(frozen=True)
class Slope:
    """The true slope lies within `error` of `value`."""

    value: float
    error: float
    step: float
    steepest: float = 0.0  # of the secants nearby: what a slope of zero is small against
    kink: bool = False  # a corner, a jump or the edge of the domain, at the point itself
    tread: float | None = None  # the slope between wide jumps, which may be meant, as in floor(x)
    jumps: bool = False  # whether the climb met any


class _Rung(NamedTuple):
    step: float
    odd: float  # (f(x + h) − f(x − h)) / 2 = f′h + f‴h³/6 + …
    even: float  # (f(x + h) + f(x − h)) / 2 − f(x) = f″h²/2 + …
    rounding: float  # the least round-off that these values carry

    @property
    def rise(self) -> float:
        return abs(self.odd) + abs(self.even)


class _Fit(NamedTuple):
    rung: _Rung
    value: float
    misfit: float


@dataclass
class _Climb:
    rungs: list[_Rung] = field(default_factory=list)
    fits: list[_Fit] = field(default_factory=list)
    jump: float = 0.0  # round-off that the lowest rungs were too short to meet
    kink: bool = False
    tread: float | None = None
    first_leap: int = 0  # how many fits there were when the misfit first leapt without a jump


def measure_slope(curve: Curve, x: float, height: float, reach: float = 1e-3) -> Slope:
    """The slope of `curve` at x, where it has the value `height`.

    A tiny step can miss a whole term, as in log(1 + x) + x at 0. So unless the curve bends first,
    the climb goes on to at least `reach` times max(|x|, 1).

    >>> slope = measure_slope(math.sin, 1e6, math.sin(1e6))
    >>> abs(slope.value - math.cos(1e6)) < slope.error < 1e-5
    True
    """
    size = max(abs(x), 1.0)
    climb = _climb(curve, x, height, reach * size)
    if not climb.fits:
        return Slope(math.nan, math.inf, 0.0, kink=True)
    value, error, step = _most_precise(climb.fits, climb.jump)
    if climb.first_leap:
        # The leap was a faint ripple or it was round-off. If that matters, allow for both.
        fine, fine_error, fine_step = _most_precise(climb.fits[: climb.first_leap], climb.jump)
        if abs(fine) > 3 * fine_error and abs(fine - value) > fine_error + error:
            value, error, step = fine, abs(fine - value) + error, fine_step

    far = _sample(curve, x, height, size / 10)
    rungs = [*climb.rungs, far] if far else climb.rungs
    lowest = rungs[0].rise
    if lowest > max(rungs[2].rise / 2, rungs[-1].rise / 1e3, SHAPE * EPSILON * abs(height)):
        return Slope(math.nan, math.inf, rungs[0].step, kink=True)  # a jump at the point itself
    steepest = max(rung.rise / rung.step for rung in rungs)
    return Slope(value, error, step, steepest, climb.kink, climb.tread, climb.jump > 0)


def confirm_slope(curve: Curve, x: float, height: float, claim: float) -> Slope | None:
    """Three rungs alone, if they match the claim to seven digits, which no accident does."""
    if abs(x) < 1e-6:  # such a point says too little about the function's scale
        return None
    step = 1e-4 * max(abs(x), 0.1)
    rungs = [rung for up in range(3) if (rung := _sample(curve, x, height, step * RATIO**up))]
    if len(rungs) < 3:
        return None
    value, error, step = _most_precise([_extrapolate(*rungs)], 0.0)
    return Slope(value, error, step) if abs(claim - value) <= error < 1e-7 * abs(value) else None


def _climb(curve: Curve, x: float, height: float, reach: float) -> _Climb:
    longest = max(1e12, 1e3 * abs(x))
    step = 16 * math.ulp(x) if x else 1e-22
    while step * 1e6 < longest and curve(x + step * 1e6) == height == curve(x - step * 1e6):
        step *= 1e3

    climb = _Climb()
    rungs, fits = climb.rungs, climb.fits
    noise = 0.0
    smooth = False
    while step < longest and (top := _sample(curve, x, height, step)):
        rungs.append(top)
        step *= RATIO
        if len(rungs) < 3:
            continue
        fit = _extrapolate(*rungs[-3:])
        below = fits[-1] if fits else fit
        fits.append(fit)
        if below is not fit and fit.misfit < 1.5 * below.misfit:
            noise = max(noise, fit.misfit)  # only round-off fails to grow with the step
        known = max(noise, fit.rung.rounding)
        if fit.misfit <= LEAP * known:
            smooth = True
        elif jump := _find_jump(curve, x, height, below, rungs[-3:], max(known, top.rounding)):
            noise = max(noise, jump)
            if jump > 1e-5 * top.rise:  # or it is just the rounding of a far larger value
                climb.jump = max(climb.jump, jump)
            if climb.tread is None and top.step > max(abs(x), 1) / 100:
                climb.tread = below.value
        else:
            climb.first_leap = climb.first_leap or len(fits)
            # At a corner the misfit grows as the step does; on a smooth curve, far faster.
            corner = below is not fit and fit.misfit < 1.2 * RATIO * below.misfit
            if fit.misfit > SHAPE * known and (smooth or corner):
                climb.kink = corner
                break
        precise = max(known, fit.misfit) < 1e-11 * abs(fit.rung.odd)
        past_best = fit.rung.rise > max(abs(height), 1e6 * noise)  # round-off now grows too
        if top.step > reach and (precise or past_best):
            break
    return climb


def _sample(curve: Curve, x: float, height: float, step: float) -> _Rung | None:
    step = (abs(x) + step) - abs(x)  # so that x ± step are exact
    right, left = curve(x + step) - height, curve(x - step) - height
    if not math.isfinite(abs(right) + abs(left)):
        return None
    rise = max(abs(right), abs(left))
    # The value is rounded, and so is x on its way into the function.
    rounding = EPSILON * (abs(height) + rise + abs(x) / step * rise)
    return _Rung(step, (right - left) / 2, (right + left) / 2, max(rounding, math.ulp(0.0)))


def _extrapolate(low: _Rung, middle: _Rung, high: _Rung) -> _Fit:
    """Richardson's extrapolation: odd/h and even/h² are both nearly straight lines in h²."""
    b, c = middle.step / low.step, high.step / low.step

    def bend(first: float, second: float, third: float) -> float:
        return first - second + (third - second) * (b * b - 1) / (c * c - b * b)

    odd = bend(low.odd, middle.odd / b, high.odd / c)
    even = bend(low.even, middle.even / b**2, high.even / c**2)
    rise = low.odd + (low.odd - middle.odd / b + odd * b * b / (c * c - 1)) / (b * b - 1)
    return _Fit(low, rise / low.step, max(abs(odd), abs(even)))


def _find_jump(
    curve: Curve, x: float, height: float, below: _Fit, rungs: list[_Rung], noise: float
) -> float:
    """The size of a jump within these rungs, or 0. Zooming in shrinks a bend, but not a jump.

    Jumps are round-off that the size of the value does not show: float32, or a cancellation.
    """

    def departure(offset: float, rise: float) -> float:
        return rise - below.value * offset - below.rung.even * (offset / below.rung.step) ** 2

    for rung in rungs:
        right = departure(rung.step, rung.even + rung.odd)
        left = departure(-rung.step, rung.even - rung.odd)
        near, at_near = 0.0, 0.0
        far, at_far = (rung.step, right) if abs(right) > abs(left) else (-rung.step, left)
        least = max(abs(at_far) / 16, 30 * noise)
        for _ in range(30):
            if not abs(at_far - at_near) > least:
                break
            middle = (x + (near + far) / 2) - x
            at_middle = departure(middle, curve(x + middle) - height)
            if abs(at_middle - at_near) > abs(at_far - at_middle):
                far, at_far = middle, at_middle
            else:
                near, at_near = middle, at_middle
        else:
            return abs(at_far - at_near)
    return 0.0


def _most_precise(fits: list[_Fit], jump: float) -> tuple[float, float, float]:
    """The value, error and step of the best fit that no longer step contradicts."""
    candidates = []
    noise = jump
    for fit in fits:
        noise = max(noise, fit.misfit, fit.rung.rounding)
        candidates.append((fit.value, SAFETY * noise / fit.rung.step, fit.rung.step))
    best = candidates[0]
    for candidate in candidates[1:]:
        if candidate[1] < best[1] or abs(candidate[0] - best[0]) > candidate[1] + best[1]:
            best = candidate
    return best
