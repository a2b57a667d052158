"""The views of the 1-D descent page."""
