"""Descent on any function: typed formulas, the built-in landscapes, and experiments on them."""

from gdcore.landscapes.formula import Formula, parse_formula
from gdcore.landscapes.runs import LandscapeRun, Runs, descend, descend_many

__all__ = ["Formula", "LandscapeRun", "Runs", "descend", "descend_many", "parse_formula"]
