"""Assignments, from the file to each student's own instances."""
