"""What the racers cost on this machine, beside scikit-learn's SGD and the exact fit.

Only drawing rows and updating θ are timed, never the loss that the curves show.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from gdcore.regression import Fit, Problem, Settings, fit
from gdcore.regression.plan import step_work

_TIMED_WORK = 2 * 10**7  # of batch steps, some 4 ms


def _best_of(measure: Callable[[], float]) -> float:
    """The least of up to five measurements, since other programs only ever add time."""
    deadline, times = perf_counter() + 0.1, [measure()]
    while len(times) < 5 and perf_counter() < deadline:
        times.append(measure())
    return min(times)


def _stopwatch(work: Callable[[], object]) -> float:
    def measure() -> float:
        began = perf_counter()
        work()
        return perf_counter() - began

    return _best_of(measure)


def seconds_per_step(problem: Problem, settings: Settings) -> float:
    """The time of one update. Batch descent reads every row for it, as in the textbook.

    Every batch step costs the same, so a few are timed. A noisy racer is timed over whole
    epochs, with their shuffling. The rate is negligible here, so that nothing overflows.
    """
    per_epoch = settings.steps_per_epoch(problem.n_rows)
    work = per_epoch * step_work(problem.surface(settings), settings, reads_rows=True)
    steps = per_epoch * math.ceil(_TIMED_WORK / work)
    trial = replace(settings, learning_rate=1e-200, stop_on=None, epochs=None, max_steps=steps)
    fit(problem, replace(trial, max_steps=1), try_fix=False, textbook=True)  # loads the kernel
    return _best_of(lambda: fit(problem, trial, try_fix=False, textbook=True).seconds) / steps


def shortcut_seconds(problem: Problem, settings: Settings) -> tuple[float, float]:
    """The XᵀX shortcut: the time to form XᵀX and Xᵀy once, and then that of each step."""
    X, y = problem.X, problem.y
    steps = math.ceil(_TIMED_WORK / step_work(problem.surface(settings), settings, False))
    trial = replace(settings, learning_rate=1e-200, stop_on=None, max_steps=steps)
    with np.errstate(all="ignore"):
        forming = _stopwatch(lambda: (X.T @ X, X.T @ y, np.ones(len(y)) @ X, y.sum()))
    return forming, _best_of(lambda: fit(problem, trial, try_fix=False).seconds) / steps


@dataclass(frozen=True)
class Outsider:
    """A result from outside the race. `loss_gap` is J − min J, and infinite if it overflowed."""

    seconds: float
    loss_gap: float


def exact_fit(problem: Problem) -> Outsider:
    """From the raw rows. A quick solution is timed again, since the first may have been cold."""
    if (seconds := problem.seconds_to_solve(Settings())) > 0.5:
        return Outsider(seconds, 0.0)
    return Outsider(_stopwatch(lambda: Problem(problem.X, problem.y).surface(Settings())), 0.0)


def sklearn_sgd(problem: Problem, ours: Fit) -> Outsider:
    """`SGDRegressor` on the same scaled rows, for as many epochs, with no penalty.

    Its loss is half ours, so `eta0` is twice our rate. It has no t₀/(t + t₁): where our rate
    falls, its own falls as η/tᵖ.
    """
    from sklearn.linear_model import SGDRegressor

    settings, surface = ours.settings, ours.surface
    rows = np.ascontiguousarray(surface.design(problem.X)[:, 1:])
    model = SGDRegressor(
        penalty=None,
        learning_rate="constant" if settings.schedule == "constant" else "invscaling",
        eta0=2 * float(settings.learning_rate),
        power_t=_matching_power(ours),
        max_iter=math.ceil((settings.step_limit(problem.n_rows) or 1) / problem.n_rows),
        tol=None,
        shuffle=settings.sampling != "in_order",
        random_state=settings.random_state,
    )
    with np.errstate(all="ignore"):
        try:
            seconds = _stopwatch(lambda: model.fit(rows, problem.y))
        except ValueError:  # how it reports an overflow
            return Outsider(math.nan, math.inf)
        gap = float(surface.excess(np.append(model.intercept_, model.coef_)))
    return Outsider(seconds, gap if math.isfinite(gap) else math.inf)


def _matching_power(ours: Fit) -> float:
    """The p, up to ½, for which η/tᵖ ends at the same rate as our schedule."""
    first, last = ours.run.rates[[0, -1]]
    fall = math.log(first) - math.log(last) if last > 0 else math.inf
    return min(0.5, fall / math.log(max(ours.run.steps, 2)))
