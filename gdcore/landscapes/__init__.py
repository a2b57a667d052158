"""Descent on any function: typed formulas, the built-in landscapes, and experiments on them."""
