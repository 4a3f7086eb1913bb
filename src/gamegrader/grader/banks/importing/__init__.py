"""Turns a Moodle or Canvas question bank into an assignment file."""
