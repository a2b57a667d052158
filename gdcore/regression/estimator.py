"""The scikit-learn face of the regression engine."""

import warnings
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from gdcore.arrays import Floats
from gdcore.descent import Optimizer, Run, Status
from gdcore.errors import DivergenceError, Message
from gdcore.regression.fitting import Fit, fit
from gdcore.regression.problem import Problem
from gdcore.regression.settings import Loss, Sampling, Scaling, Settings, Solver


class LinearRegression(RegressorMixin, BaseEstimator):
    """Least squares, J = (1/m) Σ (b + w·x − y)², by gradient descent or exactly.

    docs/regression.md describes each keyword. After `fit`, `coef_` and `intercept_` are in the
    user's units, `run_` holds the path and the verdict, `settings_` what "auto" came to, and
    `notes_` any remarks on constant or dependent columns.

    >>> model = LinearRegression().fit([[1000], [2000], [3000]], [300, 500, 700])
    >>> print(round(model.intercept_, 6), model.coef_.round(6), model.run_.status)
    100.0 [0.2] converged
    """

    def __init__(
        self,
        solver: Solver = "batch",
        *,
        loss: Loss = "mse",
        scaling: Scaling = "standard",
        learning_rate: float | str = "auto",
        optimizer: str | Optimizer = "gd",
        schedule: str = "auto",
        decay_steps: float | None = None,
        stop_on: str | None = "auto",
        tolerance: float | None = None,
        max_steps: int | None = None,
        epochs: int | None = None,
        batch_size: int = 32,
        sampling: Sampling = "shuffle",
        fit_intercept: bool = True,
        start: Sequence[float] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.solver = solver
        self.loss = loss
        self.scaling = scaling
        self.learning_rate = learning_rate
        self.optimizer = optimizer
        self.schedule = schedule
        self.decay_steps = decay_steps
        self.stop_on = stop_on
        self.tolerance = tolerance
        self.max_steps = max_steps
        self.epochs = epochs
        self.batch_size = batch_size
        self.sampling = sampling
        self.fit_intercept = fit_intercept
        self.start = start
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Raises DivergenceError if the run diverged, and warns if it did not converge."""
        before = dict(vars(self))
        try:
            result = self._descend(X, y)
        except BaseException:
            self.__dict__ = before  # validation notes the new columns, which no longer apply
            raise
        self.coef_, self.intercept_ = result.coef, result.intercept
        self.run_, self.settings_, self.notes_ = result.run, result.settings, result.notes
        if result.run.status != Status.CONVERGED:
            warnings.warn(str(_shortfall(result)), ConvergenceWarning, stacklevel=2)
        return self

    def _descend(self, X: Any, y: Any) -> Fit:
        settings = Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})
        X, y = validate_data(
            self,
            X,
            y,
            skip_check_array=_is_plain(X, y),  # the check takes as long as a small fit
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,  # Problem sees to that in passing, and names the column
            ensure_min_samples=2,
        )
        result = fit(Problem(X, y, getattr(self, "feature_names_in_", None)), settings)
        if result.run.status == Status.DIVERGED:
            raise _divergence(result.run)
        return result

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "coef_")
        return validate_data(self, X, reset=False) @ self.coef_ + self.intercept_


def _is_plain(X: Any, y: Any) -> bool:
    """Whether they are already a matrix and a vector of floats that belong together."""
    are_floats = all(type(array) is np.ndarray and array.dtype == float for array in (X, y))
    return are_floats and X.ndim == 2 and y.shape == X.shape[:1] and len(y) > 1 and X.size > 0


def _advice(run: Run) -> Message:
    if run.fix is None:
        return Message('solver="exact" finds the fit without descent.')
    changes = [f"{name}={value!r}" for name, value in run.fix.changes.items()]
    return Message("It converges with {changes}.", changes=changes)


def _divergence(run: Run) -> DivergenceError:
    rate, stable = run.facts.learning_rate, run.facts.stable_rate
    if rate is None or stable is None or rate <= stable:
        return DivergenceError(
            "The descent diverged at a learning rate of {rate:.4g}. {advice}",
            rate=rate,
            advice=_advice(run),
        )
    return DivergenceError(
        "The descent diverged: the learning rate {rate:.6g} is above {stable:.4g}, the largest"
        " stable rate here. {advice}",
        rate=rate,
        stable=stable,
        advice=_advice(run),
    )


def _shortfall(result: Fit) -> Message:
    return Message(
        "The descent did not converge ({status}) in {steps:,} steps. Its R² is {r2:.6g}, against"
        " {exact:.6g} for the exact fit, and its coefficients are off by up to {gap:.2g} of the"
        " largest. {advice}",
        status=result.run.status.value,
        steps=result.run.steps,
        r2=result.r2,
        exact=result.exact_r2,
        gap=result.coefficient_gap,
        advice=_advice(result.run),
    )
