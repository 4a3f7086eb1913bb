"""A row of cells, whichever kind of file it came from."""

import re
import unicodedata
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


def clean(cell: str) -> str:
    return unicodedata.normalize(
        "NFC", _GUARD.sub("", cell.strip().strip("\u200b\u200e\u200f\ufeff").strip())
    )
