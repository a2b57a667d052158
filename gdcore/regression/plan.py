"""A run with nothing left open, and what it costs."""

from dataclasses import dataclass

from gdcore.arrays import Floats
from gdcore.descent.optimizers import Optimizer
from gdcore.descent.schedules import SCHEDULES, Schedule, scheduled_rate
from gdcore.regression.settings import Settings
from gdcore.regression.surface import Surface


@dataclass(frozen=True, eq=False)
class Plan:
    """`settings` as they were given, and beside them what each "auto" and None came to."""

    surface: Surface
    settings: Settings
    optimizer: Optimizer
    start: Floats
    rate: float
    schedule: Schedule
    decay_steps: float
    tolerance: float
    limit: int
    reads_rows: bool  # False if it takes the XᵀX shortcut

    @property
    def step_work(self) -> int:
        return step_work(self.surface, self.settings, self.reads_rows)

    def rate_at(self, steps: Floats) -> Floats:
        schedule = SCHEDULES.index(self.schedule)
        return scheduled_rate(schedule, self.rate + 0 * steps, steps, self.decay_steps)


def step_work(surface: Surface, settings: Settings, reads_rows: bool) -> int:
    """The cost of an update, in multiplications or their worth: some 5 billion to a second.

    Budgets count work and not time, so that a run is the same on every machine.
    """
    size = len(surface.optimum)
    if reads_rows:
        return settings.rows_per_step(surface.n_rows) * (3 * size + 50) + 2 * size + 20
    return size * (size + 10) + 50
