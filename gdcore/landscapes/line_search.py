"""The first minimum along a straight line."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdcore.arrays import Floats
from gdcore.landscapes.landscape import Landscape

HORIZON = 1e12  # a line that still falls this many times the size of θ away has no minimum


@dataclass(frozen=True)
class LineEnd:
    """`level` falls for ever towards a bound, `endless` without one. An `edge` is a pole,
    or the end of the domain."""

    distance: float
    kind: Literal["minimum", "level", "endless", "edge"]


class _Sample(NamedTuple):
    distance: float
    value: float
    slope: float


def first_minimum(
    landscape: Landscape, point: Floats, direction: Floats, guess: float, precision: float
) -> LineEnd:
    """Go downhill along a unit vector until the slope is `precision` of what it was.

    Slopes lead, since a large constant in J drowns differences of value but leaves them whole.
    """

    def sample(distance: float) -> _Sample:
        return _Sample(distance, *landscape.along(point + distance * direction, direction))

    def is_past(new: _Sample, old: _Sample) -> bool:
        fall = -old.slope * (new.distance - old.distance)
        rose = new.value - old.value > 1e-12 * abs(old.value) + min(1e-3 * fall, abs(old.value))
        return rose or not new.slope <= 0 or math.isnan(new.value)

    size = max(map(abs, point.tolist()))
    first = low = sample(0.0)
    high, widest_fall = sample(max(guess, 4 * math.ulp(size))), 0.0
    while not is_past(high, low):
        fall = -high.slope * high.distance
        widest_fall = max(widest_fall, fall)
        if high.slope == 0:
            return LineEnd(high.distance, "minimum")
        if high.value == -math.inf or high.distance > HORIZON * max(size, 1.0):
            return LineEnd(high.distance, "level" if fall < 1e-3 * widest_fall else "endless")
        low, high = high, sample(2 * high.distance)

    # The secant is exact on a parabola. Halving on every third turn copes with a kink.
    for turn in range(200):
        width = high.distance - low.distance
        if width <= 2 * math.ulp(size) + 1e-12 * high.distance:
            break
        is_bracket = low.slope <= 0 < high.slope  # noisy slopes may be equal
        share = low.slope / (low.slope - high.slope) if is_bracket and turn % 3 < 2 else 0.5
        middle = sample(low.distance + width * (share if 1e-9 < share < 1 else 0.5))
        if abs(middle.slope) <= precision * -first.slope and middle.value <= low.value:
            return LineEnd(middle.distance, "minimum")
        low, high = (low, middle) if is_past(middle, low) else (middle, high)
    # At a cusp the slope grows without bound too, but only at a pole does J keep falling with it.
    last_fall = -low.slope * (high.distance - low.distance)
    is_pole = low.slope < 1e3 * first.slope and last_fall > 1e-3 * (first.value - low.value) > 0
    if is_pole or not math.isfinite(high.value):
        return LineEnd(low.distance, "edge")
    # The far side of a kink, so that the next gradient shows what lies beyond it.
    return LineEnd(low.distance if high.slope <= 0 else high.distance, "minimum")
