"""Writes variants of an assignment's questions as a bank that Moodle or Canvas draws from."""
