"""The views of the normal equation page."""
