"""The parts of a descent that landscapes and regression share."""

from gdcore.descent.optimizers import (
    OPTIMIZERS,
    AdaGrad,
    Adam,
    GradientDescent,
    Momentum,
    Nesterov,
    Optimizer,
    RMSProp,
)
from gdcore.descent.run import Facts, Fix, Run, Status

__all__ = [
    "OPTIMIZERS",
    "AdaGrad",
    "Adam",
    "Facts",
    "Fix",
    "GradientDescent",
    "Momentum",
    "Nesterov",
    "Optimizer",
    "RMSProp",
    "Run",
    "Status",
]
