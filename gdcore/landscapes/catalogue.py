"""The built-in functions, each with a window, a start and a rate that show its lesson."""

from dataclasses import dataclass

from gdcore.descent.checks import require_positive
from gdcore.errors import N_

Span = tuple[float, float]
Window = tuple[Span, ...]  # the lowest and highest value of each variable


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    formula: str
    window: Window
    start: tuple[float, ...]
    learning_rate: float
    maximize: bool = False


def valley(condition: float = 20.0) -> Example:
    """x² + κy², at a rate just under the stable 1/κ, where the path zig-zags.

    >>> valley(50).formula, valley(50).learning_rate
    ('x^2 + 50y^2', 0.018)
    """
    require_positive("condition", condition)
    rate = float(f"{0.9 / max(condition, 1):.2g}")
    formula = f"x^2 + {condition:g}y^2"
    return Example("valley", N_("Narrow valley"), formula, _square(5), (-4.5, 1.5), rate)


def _square(half: float) -> Window:
    return ((-half, half), (-half, half))


CURVES = {
    example.name: example
    for example in (
        Example("parabola", N_("Parabola"), "(θ - 2)^2 + 5", ((-1, 5),), (0.0,), 0.1),
        Example("two_valleys", N_("Two valleys"), "θ^4 - 3θ^2 + θ", ((-2.2, 2.2),), (2.0,), 0.01),
        Example("many_valleys", N_("Many valleys"), "θ^2/10 - cos(3θ)", ((-6, 6),), (4.9,), 0.01),
        Example("flat_bottom", N_("Flat bottom"), "θ^4", ((-1.5, 1.5),), (1.3,), 0.05),
        Example("kink", N_("Kink"), "|θ - 2|", ((-1, 5),), (-0.5,), 0.12),
        Example("hill", N_("Hill"), "5 - (θ - 2)^2", ((-1, 5),), (0.0,), 0.05, maximize=True),
    )
}

SURFACES = {
    example.name: example
    for example in (
        Example("bowl", N_("Bowl"), "2x^2 + y^2", _square(4), (-2.0, -3.0), 0.05),
        valley(),
        Example("saddle", N_("Saddle"), "x^2 - y^2 + y^4/8", _square(3), (-2.5, 0.0), 0.05),
        Example(
            "rosenbrock",
            N_("Rosenbrock"),
            "(1 - x)^2 + 100(y - x^2)^2",
            ((-2, 2), (-1, 3)),
            (-1.2, 1.0),
            0.0015,
        ),
        Example(
            "himmelblau",
            N_("Himmelblau"),
            "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
            _square(5),
            (0.0, 0.0),
            0.003,
        ),
        Example(
            "pits",
            N_("Many pits"),
            "(x^2 + y^2)/5 - cos(2x) - cos(2y)",
            _square(5),
            (4.4, -1.9),
            0.03,
        ),
    )
}
