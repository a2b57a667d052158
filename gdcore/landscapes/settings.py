"""The settings of a descent on a landscape, checked once."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats
from gdcore.descent.checks import require_choice, require_count, require_positive
from gdcore.descent.optimizers import GradientDescent, Optimizer, as_optimizer
from gdcore.descent.schedules import SCHEDULES, Schedule, default_decay_steps, scheduled_rate
from gdcore.descent.stopping import STOP_RULES, StopRule
from gdcore.errors import InputError

MAX_STEPS = 10_000_000

LandscapeSchedule = Schedule | Literal["line_search"]
StopOn = StopRule | Literal["auto"] | None


@dataclass(frozen=True)
class Settings:
    """The keywords of `descend`. Only `descend_many` has a rate for each run, so it is not here."""

    optimizer: str | Optimizer = "gd"
    schedule: LandscapeSchedule = "constant"
    stop_on: StopOn = "auto"
    tolerance: float | None = None
    decay_steps: float | None = None
    max_steps: int = 10_000
    maximize: bool = False
    noise: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        is_plain = self.is_plain
        require_choice("schedule", self.schedule, (*SCHEDULES, "line_search"))
        require_choice("stop_on", self.stop_on, ("auto", *STOP_RULES, None))
        require_count("max_steps", self.max_steps, least=0)
        require_count("seed", self.seed, least=0)
        if self.max_steps > MAX_STEPS:
            raise InputError("max_steps can be at most {limit:,}.", limit=MAX_STEPS)
        if self.schedule == "line_search" and not is_plain:
            raise InputError("Line search works only with plain gradient descent.")
        if self.stop_on == "target":
            if not (isinstance(self.tolerance, Real) and math.isfinite(self.tolerance)):
                raise InputError("The target rule needs the value of J to reach, as tolerance.")
        elif self.tolerance is not None:
            require_positive("tolerance", self.tolerance)
        if self.decay_steps is not None:
            require_positive("decay_steps", self.decay_steps)
        if self.noise != 0:
            require_positive("noise", self.noise)

    @property
    def method(self) -> Optimizer:
        return as_optimizer(self.optimizer)

    @property
    def is_plain(self) -> bool:
        return isinstance(self.method, GradientDescent)

    def decay(self, steps: Any) -> Any:
        """The share of the first rate that is left after each number of `steps`."""
        schedule = "constant" if self.schedule == "line_search" else self.schedule
        decay_steps = self.decay_steps or default_decay_steps(schedule, self.max_steps)
        return scheduled_rate(SCHEDULES.index(schedule), 1.0 + 0 * steps, steps, decay_steps)


def as_numbers(name: str, given: ArrayLike, axes: int) -> Floats:
    """A copy as floats. A number is a point; a flat list of starts is of points in one variable."""
    try:
        array = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.size == 0 or array.ndim > axes or not np.isfinite(array).all():
        raise InputError(
            "{name} must be a finite number or a list of them, not {value}.",
            name=name,
            value=repr(given)[:60],
        )
    return array if array.ndim == axes else array.reshape((-1, 1)[:axes])
