"""The noise in a stochastic gradient: in one step, at the end of a run, and from seed to seed."""

from dataclasses import dataclass, replace

import numpy as np

from gdcore.arrays import Floats, Ints
from gdcore.descent import Status
from gdcore.experiments.race import MOST_WORK, loss_gaps, run_work
from gdcore.regression import Fit, Problem, Settings, Surface, fit
from gdcore.regression.loop import Progress
from gdcore.regression.rates import excess_by_axis
from gdcore.regression.sampling import rows_read

FAN_DRAWS, FAN_ROWS = 40, 1_024


@dataclass(frozen=True, eq=False)
class Fan:
    """Two components of the gradient at one θ, from random batches of every size up to a limit."""

    full: Floats
    batches: Floats  # [b − 1] holds the gradients of the batches of b rows
    row_spread: float  # the root mean square of ‖one row's gradient − the full one‖
    n_rows: int

    def spread(self, sizes: Ints | int) -> Floats:
        """The same root mean square, measured on the batches drawn."""
        errors = self.batches[np.asarray(sizes) - 1] - self.full
        return np.hypot.reduce(np.hypot.reduce(errors, axis=-1), axis=-1) / FAN_DRAWS**0.5

    def expected_spread(self, sizes: Ints | int) -> Floats:
        """σ/√b, and less where a batch is a good part of the table: none if it is all of it."""
        return self.row_spread * np.sqrt((self.n_rows - sizes) / (self.n_rows - 1) / sizes)


def gradient_fan(
    problem: Problem, surface: Surface, theta: Floats, pair: tuple[int, int], seed: int
) -> Fan:
    """Row i has the gradient 2·(xᵢ·θ − yᵢ)·xᵢ, and a batch the mean of its rows'.

    The surface must have an intercept.

    >>> problem = Problem([0, 1, 2], [1, 3, 5])
    >>> fan = gradient_fan(problem, problem.surface(Settings()), np.zeros(2), (0, 1), seed=0)
    >>> print(fan.full.round(3), fan.spread(3).round(9))
    [-6.    -3.266] 0.0
    """
    intercept, coef = surface.to_user(theta * np.append(True, surface.solution.usable))
    residuals = problem.X @ coef + intercept - problem.y

    def column(index: int) -> Floats:
        if index == 0:
            return np.ones(problem.n_rows)
        return (problem.X[:, index - 1] - surface.shift[index - 1]) / surface.scale[index - 1]

    gradients = np.stack([2 * residuals * column(index) for index in pair])
    full = gradients.mean(axis=1)
    errors = gradients - full[:, None]
    unit = np.abs(errors).max() or 1.0  # so that the squares cannot overflow
    row_spread = float(unit * np.linalg.norm(errors / unit) / problem.n_rows**0.5)

    # A batch of b rows is the first b of a draw, so the fan closes smoothly as b grows.
    rng, largest = np.random.default_rng(seed), min(problem.n_rows, FAN_ROWS)
    draws = np.array([rng.choice(problem.n_rows, largest, replace=False) for _ in range(FAN_DRAWS)])
    means = gradients[:, draws].cumsum(axis=-1) / np.arange(1, largest + 1)
    return Fan(full, means.T, row_spread, problem.n_rows)


def late_gap(result: Fit) -> float:
    """The mean of J − min J over the last tenth of a run. One step alone is a matter of luck."""
    steps = result.run.step_numbers
    with np.errstate(all="ignore"):
        return float(loss_gaps(result)[steps >= 0.9 * steps[-1]].mean())


def noise_floor(result: Fit) -> float | None:
    """The mean of J − min J over the second half of a run at a constant rate.

    None unless noise is what holds it there: without noise the gap along an axis of curvature λ
    would have shrunk by (1 − ηλ)² at every step.
    """
    run, surface = result.run, result.surface
    if run.status == Status.DIVERGED:
        return None
    gaps = loss_gaps(result)
    with np.errstate(all="ignore"):
        level = float(gaps[run.step_numbers >= run.steps / 2].mean())
        shrink = (1 - run.rates[0] * surface.eigenvalues) ** (2 * (run.steps // 2))
        noiseless = excess_by_axis(surface, run.path[0]) @ shrink
    return level if np.inf > level > 3 * noiseless + 1e-20 * gaps[0] else None


@dataclass(frozen=True, eq=False)
class Crowd:
    """One racer under many seeds. A run that overflowed has an infinite gap from then on."""

    rows_read: Ints  # at each kept step
    gaps: Floats  # J − min J: kept steps × seeds
    points: Floats  # two parameters: kept steps × seeds × 2

    @property
    def bands(self) -> Floats:
        """The 10th, 50th and 90th percentiles of the gap, at each kept step."""
        return np.percentile(self.gaps, [10, 50, 90], axis=1, method="nearest")


def affordable_seeds(problem: Problem, settings: Settings, wanted: int) -> int:
    return min(wanted, max(3, MOST_WORK // run_work(problem, settings)))


def many_seeds(
    problem: Problem,
    settings: Settings,
    count: int,
    pair: tuple[int, int],
    progress: Progress | None = None,
) -> Crowd:
    """The same run with `count` seeds, counted up from its own."""
    runs: list[tuple[Ints, Floats, Floats, str]] = []

    def report(part: float) -> None:
        if progress:
            progress((len(runs) + part) / count)

    for index in range(count):
        seeded = replace(settings, random_state=(settings.random_state or 0) + index)
        result = fit(problem, seeded, try_fix=False, progress=report)
        run = result.run
        runs.append((run.step_numbers, loss_gaps(result), run.path[:, list(pair)], run.ending))
        report(0)

    # Runs keep the same steps, but one that overflows ends early, at a step of its own.
    whole = [steps for steps, _, _, ending in runs if ending != "not_finite"]
    kept = whole[0] if whole else np.append(runs[0][0], runs[0][0][-1] + 1)
    gaps, points = np.full((len(kept), count), np.inf), np.full((len(kept), count, 2), np.nan)
    for index, (steps, run_gaps, path, ending) in enumerate(runs):
        _, here, there = np.intersect1d(kept, steps, return_indices=True)
        gaps[here, index], points[here, index] = run_gaps[there], path[there]
        if ending == "not_finite":
            gaps[-1, index], points[-1, index] = np.inf, np.nan
    return Crowd(rows_read(problem.n_rows, settings, kept), gaps, points)
