"""A row of cells, whichever kind of file it came from."""

import re
import unicodedata
from textwrap import dedent
from typing import NamedTuple

MOST_ROWS = 100_000
FORMULA_START = r"'*[=+\-@\t\r]"

_GUARD = re.compile(f"^'(?={FORMULA_START})")


class Row(NamedTuple):
    line: int
    cells: list[str]


def heading(text: str) -> str:
    """`Student ID`, `student_id` and `StudentId` are one heading."""
    return re.sub(r"[\W_]", "", text.casefold())


def trim(cell: str) -> str:
    """An indented answer keeps its shape: every line loses the margin, and not only the first."""
    return (dedent(cell) if "\n" in cell else cell).strip()


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", _GUARD.sub("", trim(cell).strip("\u200b\u200e\u200f\ufeff").strip()))
