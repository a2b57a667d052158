"""What a mistake does: the same descent with their gradient and with the numerical one."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from gdcore.arrays import Floats
from gdcore.descent.checks import require_positive
from gdcore.gradcheck.differences import central_gradient
from gdcore.gradcheck.subject import Function, Subject, as_point
from gdcore.landscapes import LandscapeRun, descend


@dataclass(frozen=True)
class CostedRun:
    """The cost is that of one gradient for each step, without those that the verdict needed."""

    run: LandscapeRun
    evaluations: int  # calls of their gradient, or of the loss: two for each component
    seconds: float


@dataclass(frozen=True)
class Descents:
    theirs: CostedRun
    numerical: CostedRun


def descend_both(
    function: Function, gradient: Function, start: Any, epsilon: float = 1e-3, **settings: Any
) -> Descents:
    """Both runs take `descend`'s settings. The second uses central differences at ε.

    >>> both = descend_both(lambda t: t @ t, lambda t: -2 * t, [1, 2], stop_on=None, max_steps=50)
    >>> str(both.theirs.run.status), both.theirs.evaluations, both.numerical.evaluations
    ('diverged', 50, 200)
    """
    require_positive("ε", epsilon)
    point = as_point(start)
    subject = Subject(function, gradient, point.shape)

    def costed(slopes: Callable[[Floats], Floats], evaluations_each: int) -> CostedRun:
        calls, seconds = 0, 0.0

        def timed(theta: Floats) -> Floats:
            nonlocal calls, seconds
            began = perf_counter()
            result = slopes(theta)
            calls, seconds = calls + 1, seconds + perf_counter() - began
            return result

        run = descend(subject.value, point.ravel(), gradient=timed, try_fix=False, **settings)
        return CostedRun(run, run.steps * evaluations_each, run.steps * seconds / calls)

    return Descents(
        costed(subject.gradient, 1),
        costed(lambda theta: central_gradient(subject.value, theta, epsilon), 2 * point.size),
    )
