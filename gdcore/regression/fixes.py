"""Finding a change of settings that converges, by trying the likely ones."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gdcore.descent import Fix, Run, Status
from gdcore.descent.rounding import round_down, round_up
from gdcore.regression.auto import auto_rate, plans, starting_point
from gdcore.regression.loop import Progress, trace
from gdcore.regression.plan import Plan
from gdcore.regression.problem import Problem
from gdcore.regression.rates import limits_on, quiet_rate, steps_needed
from gdcore.regression.settings import Settings
from gdcore.regression.verdict import status_of

Changes = dict[str, Any]

TRIAL_WORK = 3 * 10**7  # some 6 ms
LARGE_TRIAL_WORK = 2 * 10**9  # when the table is so large that a fair trial needs it
TRIAL_STEPS, TRIAL_EPOCHS = 10_000, 30
FULL_TRIALS = 4


def find_fix(problem: Problem, plan: Plan, run: Run, progress: Progress | None) -> Fix | None:
    """The first of the likely changes that converges when it is run."""
    settings = plan.settings
    fair_work = plan.step_work * max(
        TRIAL_STEPS, TRIAL_EPOCHS * settings.steps_per_epoch(problem.n_rows)
    )
    trial_work = max(TRIAL_WORK, min(fair_work, LARGE_TRIAL_WORK))
    work_left = FULL_TRIALS * trial_work
    tried: list[Changes] = [{}]
    candidates = list(_candidates(problem, plan, run))
    for candidate in candidates:
        changes = {key: new for key, new in candidate.items() if new != getattr(settings, key)}
        # The last resorts get their turn whatever the others have cost.
        if changes in tried or (work_left <= 0 and candidate not in candidates[-2:]):
            continue
        tried.append(changes)
        changed = replace(settings, **changes)
        trial = next(plans(problem.surface(changed), changed))
        affordable = trial_work // trial.step_work
        if _is_hopeless(trial, affordable):
            continue
        if progress:
            progress(1.0)
        shortened = replace(trial, limit=min(trial.limit, affordable))
        result = trace(problem, shortened, progress and (lambda _: progress(1.0)))
        steps = int(result.step_numbers[-1])
        work_left -= steps * trial.step_work
        is_whole = result.ending == "rule" or steps == trial.limit
        if is_whole and status_of(trial, result) == Status.CONVERGED:
            return Fix(changes, steps)
    return None


def _is_hopeless(trial: Plan, affordable: int) -> bool:
    if trial.settings.stop_on is None and trial.limit > affordable:
        return True
    needed = steps_needed(trial.surface, trial.settings, trial.start, trial.rate)
    return (needed or 0) > 1.5 * min(trial.limit, affordable)


def _candidates(problem: Problem, plan: Plan, run: Run) -> Iterator[Changes]:
    """Small changes first, and first of all those that answer the verdict."""
    settings = plan.settings
    rule: Changes = {"stop_on": "auto", "tolerance": None} if run.status == Status.STALLED else {}
    yield rule
    if settings.is_stochastic and settings.sampling == "in_order":
        yield {"sampling": "shuffle"}
    scalings: list[Changes] = [{}]
    if settings.scaling in ("none", "minmax"):
        scalings.append({"scaling": "standard"})
    for scaling in scalings:
        scaled = replace(settings, **scaling)
        rates = _rates(problem, scaled, plan, run)
        if run.status == Status.OSCILLATING and plan.schedule == "constant" and not scaling:
            yield rates[0]
            yield {"schedule": "cosine", "decay_steps": None}
        for rate in rates:
            yield scaling | rate
        if plan.schedule != "constant":
            yield scaling | {"schedule": "constant"}
        longer = [{}, rates[0]] if run.status == Status.UNFINISHED and not scaling else rates[:1]
        for rate in longer:
            changes = scaling | rate | rule
            yield changes
            yield changes | _more_steps(problem, replace(settings, **changes), plan.limit)
    automatic: Changes = {
        **scalings[-1],
        **dict.fromkeys(["learning_rate", "schedule", "stop_on"], "auto"),
        **dict.fromkeys(["decay_steps", "tolerance", "max_steps", "epochs"]),
    }
    yield automatic
    yield automatic | {"optimizer": "gd"}


def _rates(problem: Problem, settings: Settings, plan: Plan, run: Run) -> list[Changes]:
    surface = problem.surface(settings)
    start = starting_point(surface, settings)
    best = auto_rate(surface, settings, start)
    if limits_on(surface, settings).stable_rate is None:
        if run.status == Status.OSCILLATING and surface is plan.surface:
            best = min(best, plan.rate / 3)
        rates = [best, best / 10, best / 100, best / 1000]
    elif settings.is_stochastic:
        quiet = min(best, quiet_rate(surface, settings, start))
        rates = [quiet, best, quiet / 3] if plan.schedule == "constant" else [best, quiet]
    else:
        rates = [best]
    return [{"learning_rate": round_down(rate)} for rate in rates]


def _more_steps(problem: Problem, settings: Settings, limit: int) -> Changes:
    if settings.step_limit(problem.n_rows) is None and settings.stop_on == "auto":
        return {}  # it has had the whole budget
    plan = next(plans(problem.surface(settings), settings))
    needed = steps_needed(plan.surface, settings, plan.start, plan.rate)
    if needed is None or plan.schedule != "constant" or settings.is_stochastic:
        needed = max(4 * (needed or 0), 8 * limit)
    steps = min(max(1.2 * needed, limit + 1), 1e9)
    changes: Changes = {}
    if settings.epochs:
        changes["epochs"] = int(
            round_up(math.ceil(steps / settings.steps_per_epoch(problem.n_rows)))
        )
    if settings.max_steps or not settings.epochs:
        changes["max_steps"] = max(int(round_up(steps)), settings.max_steps or 0)
    return changes
