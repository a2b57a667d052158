"""The views of the 2-D surface page."""
