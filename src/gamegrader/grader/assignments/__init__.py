"""Assignments: reading their files, finding them, and generating each student's instances."""
