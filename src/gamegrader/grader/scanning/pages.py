"""A scanned page, from its file until it is stored. Nothing here needs the libraries for pictures."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

PIXELS = 5
"""To the millimetre, in a page that has been straightened, and as it is stored."""


class Fault(StrEnum):
    """These are stored."""

    BLANK = "blank"
    NO_CODE = "no code"
    SEVERAL = "several pages"
    FOREIGN = "another exam"
    CROOKED = "not straightened"
    """Its paper is known, but a person must read all of it."""
    LOST = "lost"
    """It stands for a page that staff say will never come."""


class Sheet(NamedTuple):
    """One page of a file, before anything is known of it."""

    source: str
    """The digest of its file, and its place there."""
    origin: str
    data: bytes = b""
    """A PDF of one page, or a picture. It is empty for a page that was skipped."""
    place: tuple[int, int] = (1, 1)
    """Its number in its file, and the pages there."""


class BadSheet(NamedTuple):
    """A file or a page that cannot be looked at."""

    origin: str
    cause: str


class ReadSheet(NamedTuple):
    """The columns of a `ScannedPage` that come from its picture."""

    source: str
    origin: str
    fault: str = ""
    paper_code: str | None = None
    number: int | None = None
    readings: Mapping[str, Mapping[str, str]] = {}
    image: bytes | None = None


def areas_on(layout: Mapping[str, Any], number: int) -> dict[str, Any]:
    """By column, the answers on that page of a printed paper."""
    return {column: area for column, area in layout["areas"].items() if area["place"][0] == number}
