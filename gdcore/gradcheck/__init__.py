"""Gradient checking that names the mistake."""

from gdcore.gradcheck.check import check_gradient, check_gradient_at_points, points_around
from gdcore.gradcheck.compare import Component
from gdcore.gradcheck.result import GradientCheck

__all__ = [
    "Component",
    "GradientCheck",
    "check_gradient",
    "check_gradient_at_points",
    "points_around",
]
