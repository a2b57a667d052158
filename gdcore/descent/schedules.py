"""How the learning rate changes during a run."""

from typing import Any, Literal, get_args

import numpy as np

Schedule = Literal["constant", "inverse", "exponential", "cosine"]
SCHEDULES: tuple[Schedule, ...] = get_args(Schedule)
# Compiled loops take a schedule by its place in SCHEDULES, so one kernel serves them all.
CONSTANT, INVERSE, EXPONENTIAL, COSINE = range(len(SCHEDULES))


def scheduled_rate(schedule: int, rate: Any, t: Any, decay_steps: float) -> Any:
    """The rate of update `t`, counted from 0. With T for `decay_steps`:

    inverse η / (1 + t/T), exponential η·exp(−t/T), cosine η·(1 + cos(π·min(t/T, 1))) / 2.

    >>> scheduled_rate(INVERSE, 0.1, 50, 50)  # the textbook's 5 / (t + 50)
    0.05
    """
    if schedule == INVERSE:
        return rate / (1 + t / decay_steps)
    if schedule == EXPONENTIAL:
        return rate * np.exp(-t / decay_steps)
    if schedule == COSINE:
        return rate * (1 + np.cos(np.pi * np.minimum(t / decay_steps, 1.0))) / 2
    return rate


def default_decay_steps(schedule: Schedule, max_steps: int) -> float:
    """A decay time that fits the run: cosine ends at 0, the others at 9% and 0.7% of the rate."""
    share = {"inverse": 0.1, "exponential": 0.2}.get(schedule, 1.0)
    return max(1.0, share * max_steps)
