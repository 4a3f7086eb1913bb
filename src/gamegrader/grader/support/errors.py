"""Reasons to refuse a request. Each door shows them its own way, and none shows a traceback."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_FAULTS_SHOWN = 25


class Refusal(Exception):
    status = 422

    def details(self) -> dict[str, object]:
        """What a program is told besides the message."""
        return {}


class NotFound(Refusal):
    status = 404


class Forbidden(Refusal):
    status = 403


class Conflict(Refusal):
    status = 409


class Stale(Conflict):
    """The request was based on something that has changed since."""


class SignedOut(Refusal):
    status = 401


class TooMany(Refusal):
    status = 429


class TooLarge(Refusal):
    status = 413


class Unavailable(Refusal):
    status = 503


class Fault(NamedTuple):
    line: int
    cause: str


class BadFile(Refusal):
    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults)
        self.faults = sorted(faults, key=lambda fault: fault.line)

    def details(self) -> dict[str, object]:
        return {"faults": [fault._asdict() for fault in self.faults]}

    def __str__(self) -> str:
        lines = [f"line {line}: {cause}" for line, cause in self.faults[:MOST_FAULTS_SHOWN]]
        if more := len(self.faults) - len(lines):
            lines.append(f"and {more} more")
        return "\n".join(lines)


def bad_line(line: int, cause: str) -> BadFile:
    return BadFile([Fault(line, cause)])


def still_being_made(problems: str = "this student's problems") -> Conflict:
    """A student who joins after publishing gets their instances from a job."""
    return Conflict(f"{problems} are still being made; try again shortly")
