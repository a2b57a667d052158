"""A table to fit, checked once, with everything that costs a pass over its rows remembered."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from threading import RLock
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.regression.blas import one_blas_thread
from gdcore.regression.exact import solve
from gdcore.regression.settings import Settings
from gdcore.regression.summary import summarise
from gdcore.regression.surface import Surface

T = TypeVar("T")

WORTH_THREADS = 500  # rows and columns, from which linear algebra gains by using every core


class Problem:
    """Features X (a row per example) and a target y. Threads may share one.

    The arrays are not copied, so do not change them while the problem is in use.

    >>> Problem([[1, 4], [2, 5], [5, 1]], [19, 26, 19]).names
    ('x1', 'x2')
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> None:
        precision = np.finfo(np.float32 if getattr(X, "dtype", None) == np.float32 else float).eps
        names = getattr(X, "columns", None) if names is None else names
        X, y = _as_floats(X), _as_floats(y)
        self.X = X[:, None] if X.ndim == 1 else X
        self.y = y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y
        _require_shapes(self.X, self.y)
        self.n_rows, n_features = self.X.shape
        default_names = (f"x{j + 1}" for j in range(n_features))
        self.names = tuple(default_names if names is None else map(str, names))
        if len(self.names) != n_features:
            raise InputError(
                "There are {names} names for {columns} columns.",
                names=len(self.names),
                columns=n_features,
            )
        self._threads: Any = nullcontext if min(self.X.shape) >= WORTH_THREADS else one_blas_thread
        self._lock = RLock()
        self._known: dict[Hashable, Any] = {}
        self._seconds: dict[Hashable, float] = {}
        self.summary = self._once(
            "summary", lambda: summarise(self.X, self.y, self.names, float(precision))
        )

    def surface(self, settings: Settings) -> Surface:
        """The loss under these settings' `loss`, `scaling` and `fit_intercept`."""
        intercept = bool(settings.fit_intercept)
        solution = self._once(("solution", intercept), lambda: solve(self.summary, intercept))
        return self._once(
            (settings.loss, settings.scaling, intercept),
            lambda: Surface(self.X, self.y, self.summary, solution, settings),
        )

    def seconds_to_solve(self, settings: Settings) -> float:
        """How long the exact fit took when it was first worked out, from the raw rows."""
        self.surface(settings)
        return self._seconds["summary"] + self._seconds["solution", bool(settings.fit_intercept)]

    @property
    def rows(self) -> tuple[Floats, Floats]:
        """X and y with each row in one piece of memory, as the compiled loop reads them."""
        return self._once(
            "rows",
            lambda: (np.require(self.X, None, ["C", "A"]), np.require(self.y, None, ["C", "A"])),
        )

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._known:
                with self._threads():
                    began = perf_counter()
                    self._known[key] = make()
                    self._seconds[key] = perf_counter() - began
            return self._known[key]


def _as_floats(values: ArrayLike) -> Floats:
    refusal = InputError("The features and the target must be tables of real numbers.")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":  # NumPy would convert complex numbers and times
            return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise refusal from None
    raise refusal


def _require_shapes(X: Floats, y: Floats) -> None:
    if X.ndim != 2 or X.shape[1] == 0:
        raise InputError("The features must be a table with at least one column.")
    if y.ndim != 1:
        raise InputError("The target must be a single column.")
    if len(X) != len(y):
        raise InputError(
            "The features have {features:,} rows, but the target has {target:,}.",
            features=len(X),
            target=len(y),
        )
    if len(y) < 2:
        raise InputError("A fit needs at least 2 rows, not {rows}.", rows=len(y))
