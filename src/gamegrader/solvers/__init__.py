"""Exact mathematics: no text, no randomness, no I/O."""


class OverBudget(Exception):
    """A search or a check needed more steps than it was given, so it has no result."""


class FaultyInstance(OverBudget):
    """Solving showed that something an instance claims is false, so it has no key and is refused."""
