"""The loss as a bowl over θ, in the coordinates that descent runs in."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.regression.exact import Solution, thin_svd
from gdcore.regression.settings import Scaling, Settings
from gdcore.regression.summary import Summary, blocks


class Surface:
    """J(θ) = min_loss + ½ (θ − optimum)ᵀ H (θ − optimum), with the intercept first in θ.

    H = 2·weight·rootᵀ·root. The root has no more rows than the table has rows or columns, so
    nothing here is slow for a long table or large for a wide one.

    >>> from gdcore.regression import Problem
    >>> surface = Problem([0, 1, 2], [1, 3, 5]).surface(Settings(scaling="none"))
    >>> surface.optimum.round(9), surface.loss([[0, 0], [1, 2]]).round(3)
    (array([1., 2.]), array([11.667,  0.   ]))
    """

    def __init__(
        self, X: Floats, y: Floats, summary: Summary, solution: Solution, settings: Settings
    ) -> None:
        self._X, self._y = X, y
        self.solution = solution
        self.n_rows = summary.n_rows
        self.fit_intercept = bool(settings.fit_intercept)
        self.weight = 0.5 if settings.loss == "half_mse" else 1.0  # J = weight · MSE
        self.min_loss = self.weight * solution.mse
        self.target_mean = float(summary.mean[-1])
        self.target_deviation = float(summary.deviation[-1])
        self.shift, self.scale = _scaler(summary, solution, settings.scaling, self.fit_intercept)

        # The mean and the spread of each feature once it is scaled.
        offset = (solution.centre - self.shift) / self.scale
        self._stretch = solution.spread / self.scale
        if max(self._stretch.max(), 1 / self._stretch.min(), np.abs(offset).max()) > 1e70:
            raise InputError("The features are too large or too small to use without scaling.")

        self.root = solution.singular[:, None] * solution.directions * self._stretch
        if self.fit_intercept:
            self.root = np.vstack([np.append(1, offset), _pad(self.root)])
        if settings.scaling in ("standard", "sample"):
            singular, self.axes = self._axes_of_standardised()
        else:
            _, singular, self.axes = thin_svd(self.root)
        # The eigenvalues of H that are not 0. Row i of `axes` is the direction of number i.
        self.eigenvalues = 2 * self.weight * np.maximum(singular, 1e-75) ** 2

        slopes = solution.weights / self._stretch
        self.optimum = self._with_best_intercept(slopes, offset)
        if not solution.is_unique:
            # Of the many minima, descent from 0 finds the nearest.
            nearest = (self.axes @ self.optimum) @ self.axes
            slopes = nearest[self.fit_intercept :] * solution.usable
            nearest = self._with_best_intercept(slopes, offset)
            # On wildly unequal columns round-off spoils that point, and the first one stays.
            if self.excess(nearest) <= 1e-20 * self.target_deviation**2:
                self.optimum = nearest

    def _axes_of_standardised(self) -> tuple[Floats, Floats]:
        """The exact solver has found these already."""
        singular = self.solution.singular * self._stretch[self.solution.usable.argmax()]
        if not self.fit_intercept:
            return singular, self.solution.directions
        return np.append(1, singular), np.vstack([self.root[0], _pad(self.solution.directions)])

    def _with_best_intercept(self, slopes: Floats, offset: Floats) -> Floats:
        if not self.fit_intercept:
            return slopes
        return np.append(self.target_mean - offset @ slopes, slopes)

    @property
    def curvature(self) -> tuple[float, float]:
        """λmin and λmax, leaving out the directions in which the loss is flat."""
        if not len(self.eigenvalues):  # nothing but zeros to fit, so any rate will do
            return 1.0, 1.0
        return float(self.eigenvalues.min()), float(self.eigenvalues.max())

    def hessian_block(self, indices: Sequence[int]) -> Floats:
        """The rows and columns `indices` of H."""
        part = self.root[:, list(indices)]
        return 2 * self.weight * part.T @ part

    def excess(self, thetas: ArrayLike) -> Floats:
        """How far the mean squared error is above its minimum, free of cancellation."""
        errors = (np.asarray(thetas) - self.optimum) @ self.root.T
        return np.vecdot(errors, errors)

    def loss(self, thetas: ArrayLike) -> Floats:
        """The full training loss at one θ, or at each row of many."""
        return self.min_loss + self.weight * self.excess(thetas)

    def gradient(self, thetas: ArrayLike) -> Floats:
        """∇J = H (θ − optimum), at one θ or at each row of many."""
        return 2 * self.weight * ((np.asarray(thetas) - self.optimum) @ self.root.T) @ self.root

    def coefficient_gap(self, thetas: ArrayLike) -> Floats:
        """The worst error of a standardised coefficient, as a share of the largest.

        Where the coefficients are not unique, the same for the predictions.
        """
        solution = self.solution
        floor = 1e-6 * self.target_deviation or abs(self.target_mean) or 1.0
        if not solution.is_unique:
            size = np.linalg.norm(solution.singular * (solution.directions @ solution.weights))
            floor = max(floor, 1e-6 * abs(self.target_mean))
            return np.sqrt(self.excess(thetas)) / max(float(size), floor)
        errors = np.asarray(thetas) - self.optimum
        largest = max(np.abs(solution.weights).max(), floor)
        slopes = errors[..., self.fit_intercept :] * (self._stretch * solution.usable)
        gap = np.abs(slopes).max(axis=-1) / largest
        if not self.fit_intercept:
            return gap
        return np.maximum(gap, np.abs(errors @ self.root[0]) / max(largest, abs(self.target_mean)))

    def design(self, rows: ArrayLike) -> Floats:
        """Rows of X as descent sees them: scaled, after a column of ones if θ has an intercept."""
        scaled = (np.atleast_2d(rows) - self.shift) / self.scale * self.solution.usable
        return _pad(scaled, 1.0) if self.fit_intercept else scaled

    def to_user(self, thetas: ArrayLike) -> tuple[Floats, Floats]:
        """Intercepts and coefficients in the user's units: w = θ/σ and b = θ₀ − w·μ."""
        thetas = np.asarray(thetas, dtype=float)
        coefs = thetas[..., self.fit_intercept :] / self.scale
        level = thetas[..., 0] if self.fit_intercept else 0.0
        return level - coefs @ self.shift, coefs

    def from_user(self, intercept: float, coef: ArrayLike) -> Floats:
        """The θ that predicts what this equation does."""
        coef = np.asarray(coef, dtype=float)
        slopes = coef * self.scale * self.solution.usable
        return np.append(intercept + coef @ self.shift, slopes) if self.fit_intercept else slopes

    @cached_property
    def row_curvature(self) -> float:
        """The curvature that single rows present, 2·weight·‖x‖².

        It is averaged over the rows that bear on a coefficient, and taken for the worst
        coefficient, so that one far row counts in full if it alone decides one.
        """
        factor = np.hstack([self.fit_intercept, self.solution.usable / self.scale, 0])
        pull, ones = np.zeros_like(factor), np.ones_like(factor)
        for block in blocks(self._X, self._y, np.hstack([0, self.shift, 0]), factor):
            squares = np.square(block, out=block)
            pull += (squares @ ones) @ squares
        mass = self.n_rows * np.square(self.root).sum(axis=0)
        worst = (pull[1 - self.fit_intercept : -1] / np.where(mass, mass, 1)).max()
        return max(2 * self.weight * float(worst), self.curvature[1])


def _pad(matrix: Floats, value: float = 0.0) -> Floats:
    """With a first column for the intercept."""
    return np.hstack([np.full((len(matrix), 1), value), matrix])


def _scaler(
    summary: Summary, solution: Solution, scaling: Scaling, fit_intercept: bool
) -> tuple[Floats, Floats]:
    """μ and σ of (x − μ)/σ. Shifting needs an intercept to make up for it."""
    shift, scale = solution.centre, solution.spread
    low, high = summary.low[:-1], summary.high[:-1]
    if scaling == "sample":
        scale = scale * np.sqrt(summary.n_rows / (summary.n_rows - 1))
    elif scaling == "minmax":
        shift, scale = (low, high - low) if fit_intercept else (shift, np.maximum(-low, high))
    elif scaling == "none":
        shift, scale = np.zeros_like(shift), np.ones_like(scale)
    # A constant column becomes a column of zeros, so its coefficient stays 0.
    return np.where(solution.usable, shift, solution.centre), np.where(solution.usable, scale, 1)
