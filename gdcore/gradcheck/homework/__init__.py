"""A loss and a gradient in the NumPy notation of homework, over X, y, theta and m."""

from gdcore.gradcheck.homework.closed_form import right_gradient
from gdcore.gradcheck.homework.problem import Homework, parse_homework

__all__ = ["Homework", "parse_homework", "right_gradient"]
