"""The views of the normalisation page."""
