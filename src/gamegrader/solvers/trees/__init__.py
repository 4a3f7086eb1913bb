"""Explicit game trees, and the searches that a course traces on them."""
