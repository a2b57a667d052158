"""A descent in progress: a kernel, with its state and its data."""

from time import perf_counter

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.descent.schedules import SCHEDULES
from gdcore.descent.stopping import STOP_RULES
from gdcore.regression.compiler import compiled
from gdcore.regression.kernels import NO_STOP_RULE, gram_kernel, row_kernel
from gdcore.regression.plan import Plan
from gdcore.regression.problem import Problem
from gdcore.regression.sampling import draw_epochs, rows_read

TINY_WORK = 200_000  # about 30 ms uncompiled


class Stepper:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.pace = (plan.rate, SCHEDULES.index(plan.schedule), plan.decay_steps)
        self.state = np.zeros((3, len(plan.start)))
        self.state[0] = plan.start
        self.steps = 0
        self.seconds = 0.0

    def advance(self, marks: Ints) -> tuple[Ints, Floats, bool]:
        """Run to the last mark. Returns the marks reached, θ at each, and whether it stopped."""
        raise NotImplementedError


class GramStepper(Stepper):
    """Its steps are so cheap that the kernel must apply the stop rule itself."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        hessian = plan.surface.hessian_block(range(len(plan.start)))
        self.bowl = (hessian, -hessian @ plan.surface.optimum)
        stop_on = plan.settings.stop_on
        rule = STOP_RULES.index(stop_on) if stop_on in STOP_RULES else NO_STOP_RULE
        self.stop = (rule, plan.tolerance)

    def advance(self, marks: Ints) -> tuple[Ints, Floats, bool]:
        plan = self.plan
        kernel = compiled(gram_kernel, plan.optimizer, marks[-1] * plan.step_work < TINY_WORK)
        path = np.empty((len(marks), len(plan.start)))
        loss = float(plan.surface.loss(self.state[0]))
        course = (self.state, self.steps, marks, path, self.pace, plan.optimizer.knobs)
        began = perf_counter()
        fired_at = kernel(*course, self.bowl, self.stop, loss)
        self.seconds += perf_counter() - began
        if fired_at:
            marks = np.append(marks[marks < fired_at], fired_at)
        self.steps = int(marks[-1])
        return marks, path[: len(marks)], bool(fired_at)


class RowStepper(Stepper):
    def __init__(self, plan: Plan, problem: Problem) -> None:
        super().__init__(plan)
        surface = plan.surface
        factor = surface.solution.usable / surface.scale
        self.table = (*problem.rows, surface.shift, factor, surface.weight)
        self.kernel = compiled(row_kernel, plan.optimizer)
        self.rng = np.random.default_rng(plan.settings.random_state)
        self.order: Ints = np.empty(0, dtype=np.int64)  # rows drawn and not yet read

    def advance(self, marks: Ints) -> tuple[Ints, Floats, bool]:
        plan, settings, n_rows = self.plan, self.plan.settings, self.plan.surface.n_rows
        path = np.empty((len(marks), len(plan.start)))
        before, after = rows_read(n_rows, settings, np.array([self.steps, marks[-1]]))
        missing = after - before - len(self.order)
        began = perf_counter()
        if missing > 0:
            drawn = draw_epochs(self.rng, n_rows, settings, -(-missing // n_rows)).ravel()
            self.order = np.append(self.order, drawn) if len(self.order) else drawn
        course = (self.state, self.steps, marks, path, self.pace, plan.optimizer.knobs)
        used = self.kernel(*course, self.table, self.order, settings.rows_per_step(n_rows))
        self.seconds += perf_counter() - began
        self.order, self.steps = self.order[used:], int(marks[-1])
        return marks, path, False
