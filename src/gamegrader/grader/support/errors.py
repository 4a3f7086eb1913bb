"""The errors that refuse a request. Pages, API and commands each show the message, never a traceback."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_FAULTS_SHOWN = 25


class Refusal(Exception):
    """The request cannot be done, for the reason in the message. `status` is its HTTP status."""

    status = 422

    def details(self) -> dict[str, object]:
        """Extra JSON fields for the API's error response."""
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
    """An uploaded file is refused, with the line and cause of each fault."""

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
    """The error for a student who joined after publishing, until a job has made their instances."""
    return Conflict(f"{problems} are still being made; try again shortly")
