"""The update rules. To add one, write its rule and its class, and list it in OPTIMIZERS.

A rule is a pure, elementwise function, so NumPy applies it to whole arrays and Numba compiles it
for single numbers:

    rule(g, m, v, t, rate, knobs) -> (move, m, v)

`g` is the gradient. `m` and `v` are the rule's memory, zero at first. `t` counts the updates
already made. `knobs` holds the optimiser's fields in order. The caller then adds `move` to θ.
"""

from collections.abc import Callable
from dataclasses import astuple, dataclass, fields
from typing import Any, ClassVar

import numpy as np

from gdcore.descent.checks import require_choice
from gdcore.errors import N_, InputError

Real = Any  # one number, or an array of them
Knobs = tuple[float, ...]
Update = tuple[Real, Real, Real]


@dataclass(frozen=True)
class Optimizer:
    """An update rule with its settings."""

    name: ClassVar[str]
    title: ClassVar[str]
    latex: ClassVar[str]
    rule: ClassVar[Callable[..., Update]]

    def __post_init__(self) -> None:
        for field, value in zip(fields(self), astuple(self), strict=True):
            is_number = isinstance(value, int | float | np.number)
            if not (is_number and 0 <= value < 1) or (field.name == "epsilon" and value == 0):
                raise InputError(
                    "{name} must be a number between 0 and 1, not {value}.",
                    name=field.name,
                    value=repr(value),
                )

    @property
    def knobs(self) -> Knobs:
        return tuple(float(value) for value in astuple(self))

    def stable_rate(self, curvature: float) -> float | None:
        """The largest rate that settles where λmax = `curvature`. Adaptive rules have none."""
        return None


def gd(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    return -rate * g, m, v


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """Step straight downhill (Cauchy, 1847)."""

    name = "gd"
    title = N_("Gradient descent")
    latex = r"\theta \leftarrow \theta - \eta\, g"
    rule = staticmethod(gd)

    def stable_rate(self, curvature: float) -> float:
        return 2 / curvature


def momentum(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    (beta,) = knobs
    m = beta * m + g
    return -rate * m, m, v


@dataclass(frozen=True)
class Momentum(Optimizer):
    """The heavy ball: keep a share β of the last direction (Polyak, 1964)."""

    beta: float = 0.9

    name = "momentum"
    title = N_("Momentum")
    latex = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \eta\, m"
    rule = staticmethod(momentum)

    def stable_rate(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / curvature


def nesterov(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    (beta,) = knobs
    m = beta * m + g
    return -rate * (g + beta * m), m, v


@dataclass(frozen=True)
class Nesterov(Optimizer):
    """Momentum that looks ahead (Nesterov, 1983), with θ kept at the look-ahead point."""

    beta: float = 0.9

    name = "nesterov"
    title = N_("Nesterov")
    latex = r"m \leftarrow \beta m + g,\quad \theta \leftarrow \theta - \eta\,(g + \beta m)"
    rule = staticmethod(nesterov)

    def stable_rate(self, curvature: float) -> float:
        return 2 * (1 + self.beta) / ((1 + 2 * self.beta) * curvature)


def adagrad(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    (epsilon,) = knobs
    v = v + g * g
    return -rate * g / (np.sqrt(v) + epsilon), m, v


@dataclass(frozen=True)
class AdaGrad(Optimizer):
    """Divide by the root of all squared gradients so far (Duchi, Hazan and Singer, 2011)."""

    epsilon: float = 1e-8

    name = "adagrad"
    title = N_("AdaGrad")
    latex = (
        r"v \leftarrow v + g^2,\quad"
        r" \theta \leftarrow \theta - \eta\, \frac{g}{\sqrt{v} + \varepsilon}"
    )
    rule = staticmethod(adagrad)


def rmsprop(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    beta, epsilon = knobs
    v = beta * v + (1 - beta) * g * g
    return -rate * g / (np.sqrt(v) + epsilon), m, v


@dataclass(frozen=True)
class RMSProp(Optimizer):
    """AdaGrad that forgets old gradients (Tieleman and Hinton, 2012)."""

    beta: float = 0.9
    epsilon: float = 1e-8

    name = "rmsprop"
    title = N_("RMSProp")
    latex = (
        r"v \leftarrow \beta v + (1 - \beta) g^2,\quad"
        r" \theta \leftarrow \theta - \eta\, \frac{g}{\sqrt{v} + \varepsilon}"
    )
    rule = staticmethod(rmsprop)


def adam(g: Real, m: Real, v: Real, t: int, rate: Real, knobs: Knobs) -> Update:
    beta1, beta2, epsilon = knobs
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g * g
    # Both averages start at zero, so the early ones are scaled up.
    m_hat = m / (1 - beta1 ** (t + 1.0))
    v_hat = v / (1 - beta2 ** (t + 1.0))
    return -rate * m_hat / (np.sqrt(v_hat) + epsilon), m, v


@dataclass(frozen=True)
class Adam(Optimizer):
    """Momentum and RMSProp together (Kingma and Ba, 2015)."""

    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8

    name = "adam"
    title = N_("Adam")
    latex = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) g,\quad"
        r" v \leftarrow \beta_2 v + (1 - \beta_2) g^2,\quad"
        r" \theta \leftarrow \theta - \eta\,"
        r" \frac{m / (1 - \beta_1^t)}{\sqrt{v / (1 - \beta_2^t)} + \varepsilon}"
    )
    rule = staticmethod(adam)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    kind.name: kind for kind in (GradientDescent, Momentum, Nesterov, AdaGrad, RMSProp, Adam)
}


def as_optimizer(choice: str | Optimizer) -> Optimizer:
    """An optimiser as it is, or the named one with its usual settings.

    >>> as_optimizer("momentum")
    Momentum(beta=0.9)
    """
    if isinstance(choice, Optimizer):
        return choice
    require_choice("optimizer", choice, tuple(OPTIMIZERS))
    return OPTIMIZERS[choice]()
