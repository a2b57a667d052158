"""Experiments on a table, each of which settles one question about descent."""
