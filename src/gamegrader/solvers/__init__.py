"""Exact mathematics: no text, no randomness, no I/O."""


class OverBudget(Exception):
    """A search or a check needed more steps than it was given, so it has no result."""
