"""The views of the gradient debugging page."""
