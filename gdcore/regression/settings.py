"""Everything that can be chosen about a fit."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from gdcore.descent.checks import require_choice, require_count, require_positive
from gdcore.descent.optimizers import Optimizer, as_optimizer
from gdcore.descent.schedules import SCHEDULES, Schedule
from gdcore.descent.stopping import STOP_RULES, StopRule
from gdcore.errors import InputError

Solver = Literal["exact", "batch", "sgd", "minibatch"]
Loss = Literal["mse", "half_mse"]
Scaling = Literal["standard", "sample", "minmax", "none"]
Sampling = Literal["shuffle", "replacement", "in_order"]

MOST_STEPS = 10**12


@dataclass(frozen=True)
class Settings:
    """The keywords of `LinearRegression`, checked. `start` is in the user's units.

    >>> Settings(solver="minibatch", batch_size=32, epochs=2).step_limit(n_rows=100)
    8
    """

    solver: Solver = "batch"
    loss: Loss = "mse"
    scaling: Scaling = "standard"
    learning_rate: float | Literal["auto"] = "auto"
    optimizer: str | Optimizer = "gd"
    schedule: Schedule | Literal["auto"] = "auto"
    decay_steps: float | None = None
    stop_on: StopRule | Literal["auto"] | None = "auto"
    tolerance: float | None = None
    max_steps: int | None = None
    epochs: int | None = None
    batch_size: int = 32
    sampling: Sampling = "shuffle"
    fit_intercept: bool = True
    start: tuple[float, ...] | None = None
    random_state: int | None = 0

    def __post_init__(self) -> None:
        require_choice("solver", self.solver, get_args(Solver))
        require_choice("loss", self.loss, get_args(Loss))
        require_choice("scaling", self.scaling, get_args(Scaling))
        require_choice("sampling", self.sampling, get_args(Sampling))
        require_choice("schedule", self.schedule, ("auto", *SCHEDULES))
        require_choice("stop_on", self.stop_on, ("auto", *STOP_RULES, None))
        require_count("batch_size", self.batch_size)
        as_optimizer(self.optimizer)
        if not (isinstance(self.learning_rate, str) and self.learning_rate == "auto"):
            require_positive("learning_rate", self.learning_rate)
        for name in ("decay_steps", "tolerance"):
            if getattr(self, name) is not None:
                require_positive(name, getattr(self, name))
        for name in ("max_steps", "epochs", "random_state"):
            if getattr(self, name) is not None:
                require_count(name, getattr(self, name), least=0 if name == "random_state" else 1)
        if not isinstance(self.fit_intercept, bool | np.bool_):
            raise InputError(
                "fit_intercept must be True or False, not {value}.", value=repr(self.fit_intercept)
            )
        if self.start is not None:
            object.__setattr__(self, "start", _as_start(self.start))

    @property
    def is_stochastic(self) -> bool:
        return self.solver in ("sgd", "minibatch")

    def rows_per_step(self, n_rows: int) -> int:
        """How many rows an update reads. The last one of an epoch may read fewer."""
        sizes = {"sgd": 1, "minibatch": int(self.batch_size)}
        return min(sizes.get(self.solver, n_rows), n_rows)

    def steps_per_epoch(self, n_rows: int) -> int:
        return math.ceil(n_rows / self.rows_per_step(n_rows))

    def step_limit(self, n_rows: int) -> int | None:
        """The nearer of `max_steps` and `epochs`, in updates. None if neither is given."""
        by_epochs = self.epochs and int(self.epochs) * self.steps_per_epoch(n_rows)
        limit = min((int(limit) for limit in (self.max_steps, by_epochs) if limit), default=None)
        if limit and limit > MOST_STEPS:
            raise InputError("A run can take at most {most:,} steps.", most=MOST_STEPS)
        return limit


def _as_start(start: object) -> tuple[float, ...]:
    refusal = InputError("start must be a list of finite numbers, not {value}.", value=repr(start))
    try:
        values = np.atleast_1d(np.asarray(start, dtype=float))
    except (TypeError, ValueError):
        raise refusal from None
    if values.ndim != 1 or not np.isfinite(values).all():
        raise refusal
    return tuple(values.tolist())
