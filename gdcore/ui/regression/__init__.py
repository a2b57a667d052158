"""The views of the linear regression page."""
