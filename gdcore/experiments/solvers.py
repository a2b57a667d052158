"""Three ways to solve least squares, and how long each takes on one core."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter, process_time
from typing import Literal, SupportsFloat, TypeVar

import numpy as np
from numpy.random import default_rng

from gdcore.arrays import Floats
from gdcore.regression import Problem, Settings
from gdcore.regression.blas import one_blas_thread

T = TypeVar("T")
Method = Literal["inverse", "exact", "descent"]
METHODS: tuple[Method, ...] = ("inverse", "exact", "descent")

RIGHT = 0.01  # an answer counts as right if its coefficients are off by less than this share
LARGEST_INVERSE = 2_500  # columns of a user's table; the work cannot be stopped once it has begun
_REPEAT_SECONDS = 0.06
_CPU_TICK = 0.016  # how coarsely Windows counts processor time
_DESCENT_CELLS = 10**9  # rows × columns × steps


def by_inverse(X: Floats, y: Floats) -> Floats:
    """The textbook's formula, θ = (XᵀX)⁻¹Xᵀy. NaN if NumPy notices that XᵀX is singular."""
    try:
        return np.linalg.inv(X.T @ X) @ (X.T @ y)
    except np.linalg.LinAlgError:
        return np.full(X.shape[1], np.nan)


def by_descent(
    X: Floats, y: Floats, tolerance: float, limit: int, tick: Callable[[int], object] = int
) -> tuple[Floats, int]:
    """Batch descent from 0, until the gradient is `tolerance` times its first length.

    Each step reads every row, and goes to the lowest point along the gradient. That needs no
    learning rate, and so no eigenvalue, which would cost as much as the exact answer.
    """
    theta, residual = np.zeros(X.shape[1]), -y
    gradient = residual @ X
    goal = tolerance**2 * (gradient @ gradient)
    for step in range(limit):
        if not (steepness := gradient @ gradient) > goal:
            return theta, step
        change = X @ gradient
        rate = steepness / (change @ change)
        theta -= rate * gradient
        residual -= rate * change
        gradient = residual @ X
        tick(step)
    return theta, limit


def step_limit(rows: int, columns: int) -> int:
    """Where descent is given up. It counts work, not time, so it is the same on every machine."""
    return min(max(_DESCENT_CELLS // (rows * columns), 100), 20_000)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    error: float  # of the coefficients, as a share of their size; infinite for no answer
    steps: int = 0
    finished: bool = True  # False for a descent that ran out of steps

    @property
    def is_right(self) -> bool:
        return self.finished and self.error < RIGHT


def winner(measurements: dict[Method, Measurement]) -> Method | None:
    """The quickest of the methods that got the right answer."""
    right = [method for method, measurement in measurements.items() if measurement.is_right]
    return min(right, key=lambda method: measurements[method].seconds, default=None)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result and the best time. Quick work is repeated, since one timing of it is noise."""
    times: list[float] = []
    with one_blas_thread(), np.errstate(all="ignore"):
        while len(times) < 20 and sum(times) < _REPEAT_SECONDS:
            wall, busy = perf_counter(), process_time()
            result = work()
            # Waiting for a core that other programs hold is no part of a method's time.
            times.append(min(perf_counter() - wall, process_time() - busy + _CPU_TICK))
    return result, min(times)


def _measure(
    method: Method,
    X: Floats,
    y: Floats,
    tolerance: float,
    error_of: Callable[[Floats], SupportsFloat],
    progress: Callable[[float], object] = float,
) -> Measurement:
    limit = step_limit(*X.shape)

    def solve() -> tuple[Floats, int]:
        if method == "descent":
            return by_descent(X, y, tolerance, limit, lambda step: progress(step / limit))
        if method == "inverse":
            return by_inverse(X, y), 0
        surface = Problem(X, y).surface(Settings(solver="exact", fit_intercept=False))
        return surface.to_user(surface.optimum)[1], 0

    (theta, steps), seconds = timed(solve)
    with np.errstate(all="ignore"):
        error = float(error_of(theta))
    return Measurement(seconds, math.inf if math.isnan(error) else error, steps, steps < limit)


def known_problem(rows: int, features: int, correlation: float) -> tuple[Floats, Floats, Floats]:
    """Random X, in which neighbouring columns have this correlation, y, and the answer θ.

    y = Xθ with no noise, and θ is a blend of the rows of X, which makes it the smallest solution.
    So every method is judged by an answer that none of them computed.
    """
    random = default_rng(0)
    columns = random.standard_normal((features, rows))
    for j in range(1, features):
        columns[j] = correlation * columns[j - 1] + math.sqrt(1 - correlation**2) * columns[j]
    columns /= np.sqrt(np.vecdot(columns, columns) / rows)[:, None]
    X = np.ascontiguousarray(columns.T)
    theta = random.standard_normal(rows) @ X / math.sqrt(rows)
    return X, X @ theta, theta


@dataclass(frozen=True)
class Trial:
    """One method on one simulated table. Only descent has a `tolerance`."""

    method: Method
    rows: int
    features: int
    correlation: float = 0.0
    tolerance: float = 0.0

    def measure(self) -> Measurement:
        """
        >>> Trial("inverse", 20, 3).measure().is_right, Trial("inverse", 20, 60).measure().is_right
        (True, False)
        """
        X, y, truth = known_problem(self.rows, self.features, self.correlation)
        size = np.linalg.norm(truth)
        return _measure(
            self.method, X, y, self.tolerance, lambda theta: np.linalg.norm(theta - truth) / size
        )

    @property
    def work(self) -> float:
        """A rough count of operations, for a progress bar."""
        cells, short = self.rows * self.features, min(self.rows, self.features)
        inverse = cells * self.features + 2.7 * self.features**3
        by_method = {"inverse": inverse, "exact": 10 * cells * short, "descent": 5_000 * cells}
        return 2e9 + 1_000 * cells + by_method[self.method]


def compare_on(
    problem: Problem,
    settings: Settings,
    tolerance: float,
    progress: Callable[[float], object] = float,
) -> dict[Method, Measurement]:
    """The three methods on a real table, scaled as `settings` say. The exact fit is the judge.

    The inverse is left out if XᵀX would have more than `LARGEST_INVERSE` columns.
    """
    surface = problem.surface(settings)
    seconds = problem.seconds_to_solve(settings)
    if seconds < 10 * _REPEAT_SECONDS:
        seconds = timed(lambda: Problem(problem.X, problem.y).surface(settings))[1]
    found: dict[Method, Measurement] = {"exact": Measurement(seconds, 0.0)}
    design = surface.design(problem.X)
    for method in METHODS:
        if method == "descent" or (method == "inverse" and design.shape[1] <= LARGEST_INVERSE):
            progress(0.0)
            judge = surface.coefficient_gap
            found[method] = _measure(method, design, problem.y, tolerance, judge, progress)
    return {method: found[method] for method in METHODS if method in found}
