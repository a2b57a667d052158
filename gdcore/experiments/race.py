"""Batch, stochastic and mini-batch descent on one table: their settings, and who got there when."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from gdcore.arrays import Floats
from gdcore.descent import Fix, Status
from gdcore.descent.rounding import round_down, round_up
from gdcore.descent.schedules import Schedule
from gdcore.regression import Fit, Problem, Sampling, Scaling, Settings, fit, rate_limits
from gdcore.regression.loop import Progress
from gdcore.regression.plan import step_work
from gdcore.regression.promise import BATCH_R2, STOCHASTIC_R2, allowed_excess

Racer = Literal["batch", "sgd", "minibatch"]
RACERS: tuple[Racer, ...] = get_args(Racer)
RATE_FIELDS = {"batch": "learning_rate", "sgd": "sgd_rate", "minibatch": "minibatch_rate"}

# Batch at 0.01, and the others at 5/(t + 50).
TEXTBOOK_RATES, TEXTBOOK_DECAY_STEPS = {"batch": 0.01, "sgd": 0.1, "minibatch": 0.1}, 50.0
# Work is counted as in `step_work`: some 5 billion to a second.
USUAL_WORK, MOST_WORK = 10**9, 10**10
USUAL_ROWS, MOST_ROWS = 100_000, 20_000_000  # read by one noisy racer
USUAL_EPOCHS, MOST_BATCH_STEPS = 500, 100_000


@dataclass(frozen=True)
class Rules:
    """What can be chosen about a race. None suits the table, and a number is applied literally."""

    scaling: Scaling | None = None
    learning_rate: float | None = None  # batch descent's
    batch_stop: Literal["auto", "loss"] = "auto"
    sgd_rate: float | None = None
    minibatch_rate: float | None = None
    batch_size: int = 32
    # The rest are shared by the two noisy racers.
    schedule: Schedule = "inverse"
    decay_steps: float | None = None
    sampling: Sampling = "shuffle"
    epochs: int | None = None
    max_steps: int | None = None
    seed: int = 0


def suits_textbook(problem: Problem) -> bool:
    """Whether the textbook's rates work unscaled: they were made for one standard normal x."""
    mean, deviation = problem.summary.mean[0], problem.summary.deviation[0]
    if len(problem.names) > 1 or abs(mean) > 0.2 or not 0.8 < deviation < 1.25:
        return False
    stable = rate_limits(problem, Settings(solver="sgd", scaling="none")).stable_rate or 0
    return problem.n_rows >= 1_000 and stable > 1.5 * TEXTBOOK_RATES["sgd"]


def entry(problem: Problem, rules: Rules, racer: Racer) -> Settings:
    """One racer's settings. Each starts from 0, and draws its rows from a generator of its own.

    >>> problem = Problem([1000, 2000, 3000], [300, 500, 700])
    >>> settings = entry(problem, Rules(), "batch")
    >>> settings.scaling, settings.learning_rate
    ('standard', 0.1)
    """
    textbook = suits_textbook(problem)
    scaling = rules.scaling or ("none" if textbook else "standard")
    textbook = textbook and scaling != "minmax"
    settings = Settings(solver=racer, scaling=scaling)
    if racer == "minibatch":
        settings = replace(settings, batch_size=rules.batch_size)
    if racer != "batch":
        settings = replace(settings, sampling=rules.sampling, random_state=rules.seed)
    usual_rate = TEXTBOOK_RATES[racer] if textbook else _gentle_rate(problem, settings)
    settings = replace(settings, learning_rate=getattr(rules, RATE_FIELDS[racer]) or usual_rate)

    surface = problem.surface(settings)
    if racer == "batch":
        work = step_work(surface, settings, len(surface.optimum) > problem.n_rows)
        steps = min(MOST_BATCH_STEPS, max(200, USUAL_WORK // work))
        tolerance = 1e-8 if rules.batch_stop == "loss" else 1e-4
        return replace(settings, stop_on=rules.batch_stop, tolerance=tolerance, max_steps=steps)

    usual_epochs = min(USUAL_EPOCHS, math.ceil(USUAL_ROWS / problem.n_rows))
    epochs = min(rules.epochs or usual_epochs, most_epochs(problem))
    settings = replace(settings, stop_on=None, epochs=epochs, max_steps=rules.max_steps)
    decay_steps = rules.decay_steps
    if rules.schedule == "inverse" and not decay_steps:
        decay_steps = TEXTBOOK_DECAY_STEPS if textbook else _decay(problem, settings, usual_rate)
    return replace(settings, schedule=rules.schedule, decay_steps=decay_steps)


def _gentle_rate(problem: Problem, settings: Settings) -> float:
    """Well inside the stable limit. On an easy bowl, small enough for the steps to be seen."""
    limits = rate_limits(problem, settings)
    is_easy = (limits.condition or 1) < 30 and len(problem.names) <= 100
    share = 0.1 if is_easy else 0.45
    return round_down((0.3 if settings.is_stochastic else share) * (limits.stable_rate or 1.0))


def _decay(problem: Problem, settings: Settings, rate: float) -> float:
    """T in η/(1 + t/T). Below 1/(η·λmin) the rate dies before the flattest direction is done.

    A long T leaves noise at the end, so it stays within a fortieth of a long run, unless even a
    typical direction needs more.
    """
    surface = problem.surface(settings)
    flattest, _ = surface.curvature
    # Along the intercept the curvature is always 2, and its way is often the longest.
    typical = min(2.0, float(np.median(surface.eigenvalues)))
    steps = settings.step_limit(problem.n_rows) or 1
    longest = max(100, steps / 40, min(steps, 4 / (rate * typical)))
    return round_up(max(10.0, min(2 / (rate * flattest), longest)))


def most_epochs(problem: Problem) -> int:
    """As many as SGD can run in a few seconds."""
    by_work = MOST_WORK // (5 * (problem.X.size + problem.n_rows))
    return max(1, min(by_work, MOST_ROWS // problem.n_rows))


def run_work(problem: Problem, settings: Settings) -> int:
    """The work of a racer that goes on to its step limit."""
    surface = problem.surface(settings)
    reads_rows = settings.is_stochastic or len(surface.optimum) > problem.n_rows
    return (settings.step_limit(problem.n_rows) or 0) * step_work(surface, settings, reads_rows)


def usual_r2_gap(problem: Problem) -> float:
    """The finishing line. The more rows to a parameter, the more finely a fit is worth making.

    >>> usual_r2_gap(Problem(np.arange(100_000), np.arange(100_000)))
    0.001
    """
    return BATCH_R2 if problem.n_rows >= 1_000 * (len(problem.names) + 1) else STOCHASTIC_R2


def finishing_line(result: Fit, r2_gap: float) -> float:
    """The J − min J that is within `r2_gap` of the best R², and at least half the way there."""
    return allowed_excess(result.surface, result.run.path[0], r2_gap)


def loss_gaps(result: Fit) -> Floats:
    """J − min J at each kept step."""
    with np.errstate(all="ignore"):  # a diverged run may overflow
        return result.surface.excess(result.run.path)


def arrival(result: Fit, r2_gap: float) -> int | None:
    """The row of the run from which it stays close. Passing by on the way does not count."""
    (far,) = np.nonzero(~(loss_gaps(result) <= finishing_line(result, r2_gap)))
    row = int(far[-1]) + 1 if len(far) else 0
    return row if row < len(result.run.path) and result.run.status != Status.DIVERGED else None


def uphill_share(result: Fit) -> float | None:
    """The share of updates that raised the full loss, among the first, which are all kept."""
    single = np.diff(result.run.step_numbers) == 1
    gaps = loss_gaps(result)
    rises = gaps[1:] > gaps[:-1] + 1e-20 * gaps[0]  # round-off is no rise
    return float(rises[single].mean()) if single.any() else None


def _repairs(problem: Problem, rules: Rules, racer: Racer) -> Iterator[dict[str, Any]]:
    """Changes to the rules: each alone, and then more and more of them together."""
    changes: list[dict[str, Any]] = [{RATE_FIELDS[racer]: None}]
    if racer == "batch":
        changes += [{"batch_stop": "auto"}, {"scaling": "standard"}]
    else:
        longer = round(round_down(10 * (entry(problem, rules, racer).epochs or 1)))
        changes += [
            {"sampling": "shuffle"},
            {"schedule": "inverse", "decay_steps": None},
            {"scaling": "standard"},
            {"epochs": min(longer, most_epochs(problem)), "max_steps": None},
        ]
    yield from changes
    together: dict[str, Any] = {}
    for change in changes:
        if entry(problem, replace(rules, **change), racer) != entry(problem, rules, racer):
            together = together | change
            yield together


def find_repair(
    problem: Problem, rules: Rules, racer: Racer, progress: Progress | None = None
) -> Fix | None:
    """A change of `rules` under which this racer was run, and converged."""
    tried = {entry(problem, rules, racer)}
    work_left = 2 * USUAL_WORK
    for changes in _repairs(problem, rules, racer):
        settings = entry(problem, replace(rules, **changes), racer)
        if settings in tried or (work := run_work(problem, settings)) > work_left:
            continue
        tried.add(settings)
        work_left -= work
        run = fit(problem, settings, try_fix=False, progress=progress).run
        if run.status == Status.CONVERGED:
            needed = {name: new for name, new in changes.items() if new != getattr(rules, name)}
            return Fix(needed, run.steps)
    return None
