"""This page is not written yet."""
