"""The views of the gradient page."""
