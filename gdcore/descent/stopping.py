"""The textbook rules for when to stop. Whether that was a good moment is the verdict's job."""

from typing import Any, Literal, get_args

StopRule = Literal["loss", "step", "gradient", "target"]
STOP_RULES: tuple[StopRule, ...] = get_args(StopRule)
# Compiled loops take a rule by its place in STOP_RULES.
LOSS, STEP, GRADIENT, TARGET = range(len(STOP_RULES))

DEFAULT_TOLERANCE = 1e-8


def rule_fires(
    rule: int, tolerance: float, loss: Any, loss_change: Any, step_size: Any, gradient_size: Any
) -> Any:
    """Whether to stop after a step. The loss and the gradient are those at the new θ.

    >>> rule_fires(LOSS, 1e-8, loss=5.0, loss_change=-1e-9, step_size=0.1, gradient_size=1.0)
    True
    """
    if rule == LOSS:
        return abs(loss_change) < tolerance
    if rule == STEP:
        return step_size < tolerance
    if rule == GRADIENT:
        return gradient_size < tolerance
    return loss <= tolerance
