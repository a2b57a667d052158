"""The one interface through which the loop and the verdict see a formula or a callable.

A landscape is always to be minimised: an ascent of J is a descent of −J.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.errors import InputError

# θ as the loop holds it. A formula has a part for each variable: a number, or one for each run.
# A callable has a single part: the whole vector, with a column for each run if there are many.
Parts = list[Any]


def length(vector: Floats) -> float:
    """The Euclidean norm, which does not overflow or underflow on the way."""
    return math.hypot(*vector.tolist())


class Landscape(ABC):
    """Points have the shape (..., n). Call these with NumPy's warnings off."""

    sign: float
    step_cost = 1.0  # roughly, beside a step on a formula
    exact = True  # whether the gradient is known apart from the values
    overshoot = 1.0  # steps that the loop may take past its end, as a share of those made

    @abstractmethod
    def value(self, points: Floats) -> Any: ...

    @abstractmethod
    def gradient(self, points: Floats) -> Floats: ...

    @abstractmethod
    def parts(self, columns: Floats) -> Parts:
        """An array of the shape (n,) or (n, runs) in the loop's form."""

    @abstractmethod
    def slopes(self, parts: Parts) -> Parts:
        """The gradient in the loop's form."""

    @abstractmethod
    def losses(self, parts: Parts) -> Any:
        """The value at θ in the loop's form."""

    @abstractmethod
    def along(self, point: Floats, direction: Floats) -> tuple[float, float]:
        """The value at one point, and the slope in one direction."""

    @abstractmethod
    def _evaluate(self, point: Floats) -> None:
        """Compute J and ∇J, and let every error through."""

    def saturates(self, point: Floats) -> bool:
        """Whether float64 overflows or underflows here, where the function itself is defined."""
        try:
            with np.errstate(over="raise", under="raise"):
                self._evaluate(point)
        except (FloatingPointError, OverflowError):
            return True
        except (ValueError, ZeroDivisionError):
            pass
        return False


def require_defined(landscape: Landscape, start: Floats) -> None:
    if not np.isfinite(landscape.value(start)):
        raise InputError(
            "The function has no finite value at the start, {start}. Choose another start.",
            start=start.tolist(),
        )
