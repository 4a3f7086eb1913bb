"""The rules of grading, as pure functions of plain data."""
