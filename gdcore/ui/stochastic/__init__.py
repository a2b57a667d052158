"""The views of the page on batch and stochastic descent."""
