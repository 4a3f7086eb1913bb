"""Grades from stored marks: loading them, and predicting what a change would do to them."""
