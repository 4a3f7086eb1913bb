"""Exact mathematics: no text, no randomness, no I/O."""


class OverBudget(Exception):
    """A search or a check needed more steps than it was given, so it has no result."""


class FaultyInstance(OverBudget):
    """Solving showed that something an instance claims is false, so it has no key and is refused."""


class Budget:
    """The steps that a search has left. `message` says why it stopped, once they are spent."""

    def __init__(self, steps: int, message: str) -> None:
        self.left, self.message = steps, message

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget(self.message)
