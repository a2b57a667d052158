"""Whether a gradient is right and, if it is not, what the slip was."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gdcore.arrays import Floats
from gdcore.errors import InputError
from gdcore.gradcheck.compare import FORGIVEN, Component, compare
from gdcore.gradcheck.diagnosis import diagnose
from gdcore.gradcheck.formulas import parse_pair
from gdcore.gradcheck.result import GradientCheck
from gdcore.gradcheck.slope import measure_slope
from gdcore.gradcheck.subject import Function, Subject, as_point
from gdcore.landscapes.formula import parse_formula

Gradient = Function | str | Sequence[str]


def check_gradient(function: Function | str, gradient: Gradient, at: Any) -> GradientCheck:
    """Compare `gradient` with (J(θ + εeᵢ) − J(θ − εeᵢ)) / 2ε, at a step ε chosen for each i.

    Both are callables of an array, or a formula and its partial derivatives, with the variables
    in alphabetical order.

    >>> check = check_gradient(lambda t: t @ t, lambda t: t, [1, 2])
    >>> check.verdict, check.cause, check.wrong, check.factor
    ('wrong', 'factor', [0, 1], 0.5)
    >>> check_gradient("x^2 * y", ["2*x*y", "-x^2"], [1, 2]).explanation
    'The sign is wrong for y.'
    """
    return replace(check_gradient_at_points(function, gradient, [at]), points=())


def check_gradient_at_points(
    function: Function | str, gradient: Gradient, points: Iterable[Any]
) -> GradientCheck:
    """One verdict and one cause for several points, since a wrong gradient can be right at one.

    >>> check = check_gradient_at_points(lambda t: t**3, lambda t: 3 * t, [1, 2, -1])
    >>> check.verdict, [point.verdict for point in check.points]
    ('wrong', ['correct', 'wrong', 'wrong'])
    """
    arrays = [as_point(at) for at in points]
    if len({array.shape for array in arrays}) != 1:
        raise InputError("Give one or more points, all with the same number of components.")
    flat = np.array([array.ravel() for array in arrays])
    names = tuple(f"θ[{index}]" for index in range(flat.shape[1]))
    if isinstance(function, str) and callable(gradient):
        formula = parse_formula(function)
        function, names = formula.value, formula.variables
    elif isinstance(function, str):
        pair = parse_pair(function, gradient)
        function, gradient, names = pair.function, pair.gradient, pair.formula.variables
    if not callable(function) or not callable(gradient):
        raise InputError(
            "Give the function and its gradient as two callables, or as a formula and its "
            "partial derivatives."
        )

    checks = []
    with np.errstate(all="ignore"):  # steps outside the domain are expected
        for array, point in zip(arrays, flat, strict=True):
            subject = Subject(function, gradient, array.shape)
            components = compare(subject, point, names)
            holds = partial(_factor_holds_nearby, subject, point, components)
            found = diagnose([components], point[None], holds)
            checks.append(
                GradientCheck(
                    found.verdict,
                    found.cause,
                    list(found.wrong),
                    found.factor,
                    found.explanation,
                    array,
                    components,
                    subject.evaluations,
                )
            )
        telling = max(checks, key=lambda check: (len(check.wrong), check.verdict != "correct"))
        table = [check.components for check in checks]
        found = diagnose(table, flat, lambda index, factor: telling.cause == "factor")
    return replace(
        telling,
        cause=found.cause,
        wrong=list(found.wrong),
        factor=found.factor,
        explanation=found.explanation,
        evaluations=sum(check.evaluations for check in checks),
        points=tuple(checks),
    )


def points_around(at: Any, count: int = 3) -> Floats:
    """The point, then others within half its size of it: the same ones every time.

    >>> points_around([0, 100]).round(2).tolist()
    [[0.0, 100.0], [0.35, 120.79], [-0.12, 89.34]]
    """
    point = as_point(at).ravel()
    shifts = np.random.default_rng(0).uniform(0.1, 0.5, (count - 1, point.size))
    shifts[1::2] *= -1
    return np.vstack([point, point + shifts * np.where(point == 0, 1.0, abs(point))])


def _factor_holds_nearby(
    subject: Subject, point: Floats, components: Sequence[Component], index: int, factor: float
) -> bool:
    # Each step suits the function's own scale along that component, unless it is level there.
    steps = np.array([part.step for part in components])
    sizes = np.where(point == 0, 1.0, abs(point)) / 100
    moved = point + np.minimum(10 * steps, sizes) * np.linspace(1, 0.6, point.size)
    slope = measure_slope(
        subject.curve(moved, index), moved.item(index), subject.value_nearby(moved)
    )
    part = components[index]
    allowed = slope.error + abs(slope.value) * (FORGIVEN + part.tolerance / abs(part.numerical))
    return not abs(subject.gradient_nearby(moved)[index] / factor - slope.value) > allowed
