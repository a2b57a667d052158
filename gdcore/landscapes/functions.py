"""Whatever function a user gives, as a landscape."""

from collections.abc import Callable
from typing import Any

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.landscapes.callables import CallableLandscape
from gdcore.landscapes.formula import Formula, as_formula
from gdcore.landscapes.landscape import Landscape, Parts

Function = str | Formula | Callable[[Floats], Any]


class FormulaLandscape(Landscape):
    def __init__(self, formula: Formula, sign: float) -> None:
        self.formula, self.sign = formula, sign
        self._partials = formula.partials
        if sign < 0:
            self._partials = tuple((lambda at, f=f: -f(at)) for f in formula.partials)

    def value(self, points: Floats) -> Any:
        return self.sign * self.formula.value(points)

    def gradient(self, points: Floats) -> Floats:
        return self.sign * self.formula.gradient(points)

    def parts(self, columns: Floats) -> Parts:
        return list(columns)

    def slopes(self, parts: Parts) -> Parts:
        slopes = []
        for partial in self._partials:  # a comprehension would cost a call of its own
            slopes.append(partial(parts))
        return slopes

    def losses(self, parts: Parts) -> Any:
        return self.sign * self.formula.closure(parts)

    def along(self, point: Floats, direction: Floats) -> tuple[float, float]:
        at, slope = [point[index] for index in range(len(point))], 0.0
        for partial, share in zip(self._partials, direction.tolist(), strict=True):
            slope += partial(at) * share
        return self.sign * self.formula.closure(at), slope

    def _evaluate(self, point: Floats) -> None:
        self.formula.closure(list(point))
        self.slopes(list(point))


def as_landscape(
    function: Function, gradient: Callable[[Floats], Any] | None, start: Floats, maximize: bool
) -> Landscape:
    sign = -1.0 if maximize else 1.0
    if gradient is not None and not callable(gradient):
        raise InputError(
            "gradient must be a function of θ, not {kind}.", kind=type(gradient).__name__
        )
    if callable(function):
        return CallableLandscape(function, gradient, start, sign)
    formula = as_formula(function)
    formula.value(start)  # refuses a start of the wrong length
    if gradient is not None:
        return CallableLandscape(formula.value, gradient, start, sign)
    return FormulaLandscape(formula, sign)
