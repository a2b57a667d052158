"""What a descent leaves behind: its path, its verdict, the facts that explain it, and a fix."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from gdcore.arrays import Floats, Ints


class Status(StrEnum):
    """Where a run ended, whichever rule stopped it."""

    CONVERGED = "converged"  # at a minimum
    UNFINISHED = "unfinished"  # out of steps, and still on its way
    STALLED = "stalled"  # the stop rule fired while the minimum was far
    OSCILLATING = "oscillating"  # bouncing across the minimum without getting closer
    SADDLE = "saddle"  # at a flat point that is no minimum
    DIVERGED = "diverged"  # moving away
    UNDEFINED = "undefined"  # stepped out of the function's domain


Ending = Literal["rule", "limit", "not_finite"]


@dataclass(frozen=True)
class Facts:
    """The figures behind a verdict. None means unknown, or not defined for this problem."""

    learning_rate: float | None = None  # the first step's, with "auto" worked out
    stable_rate: float | None = None  # the largest that settles: 2/λmax for plain descent
    fastest_rate: float | None = None  # 2/(λmin + λmax) for plain descent
    condition: float | None = None  # λmax/λmin of the Hessian
    loss_gap: float | None = None  # J above the minimum
    distance: float | None = None  # from θ to the minimum
    steps_needed: float | None = None  # an estimate from the curvature, at this rate


@dataclass(frozen=True)
class Fix:
    """A change of settings that the engine has run, and that converged in `steps` steps."""

    changes: Mapping[str, Any]  # keyword arguments, such as {"learning_rate": 0.5}
    steps: int


@dataclass(frozen=True, eq=False)
class Run:
    """One descent. Row i of each array describes θ after `step_numbers[i]` updates.

    A long run keeps only some rows, most of them early. The start and the end are always kept.
    """

    path: Floats = field(repr=False)
    losses: Floats = field(repr=False)
    gradients: Floats = field(repr=False)
    rates: Floats = field(repr=False)  # the rate of the update that leaves each point
    step_numbers: Ints = field(repr=False)
    status: Status
    ending: Ending
    facts: Facts
    fix: Fix | None = None

    @property
    def theta(self) -> Floats:
        return self.path[-1]

    @property
    def loss(self) -> float:
        return float(self.losses[-1])

    @property
    def steps(self) -> int:
        return int(self.step_numbers[-1])
