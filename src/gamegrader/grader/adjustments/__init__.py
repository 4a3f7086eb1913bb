"""Putting things right. Each adjustment is a stored action that the rules read, and can be undone."""
