"""A row of cells, whichever kind of file it came from."""

import re
import unicodedata
from collections.abc import Sequence, Sized
from textwrap import dedent
from typing import NamedTuple

from gamegrader.grader.support.errors import BadFile, bad_line

MOST_ROWS = 100_000
MOST_COLUMNS = 2_000
MOST_CELLS = 5_000_000
LAST_ROW = 2**20
"""The last row of a spreadsheet, which empty rows may reach."""
FORMULA_START = r"'*[=+\-@\t\r]"

_GUARD = re.compile(f"^'(?={FORMULA_START})")
# Composing takes time that grows with the square of a run of accents.
_MAY_BE_MANY_ACCENTS = re.compile(r"[^\w\x00-\xff]{100}")


class Row(NamedTuple):
    line: int
    cells: list[str]


class SizeLimit:
    """Counts rows and cells as they are read, empty ones too, and refuses a file with too many."""

    def __init__(self) -> None:
        self.rows = self.cells = 0

    def add(self, line: int, cells: Sized) -> None:
        self.rows, self.cells = self.rows + 1, self.cells + len(cells)
        if self.rows > LAST_ROW:
            raise too_many_rows(line)
        if self.cells > MOST_CELLS:
            raise bad_line(line, f"a file may have {MOST_CELLS:,} cells at most, counting empty ones")


def too_many_rows(line: int) -> BadFile:
    return bad_line(line, f"a file may have {MOST_ROWS:,} rows at most")


def check_width(line: int, cells: Sequence[object]) -> None:
    if any(cells[MOST_COLUMNS:]):
        raise bad_line(line, f"a file may have {MOST_COLUMNS:,} columns at most")


def heading(text: str) -> str:
    """Normalises a heading, so that `Student ID`, `student_id` and `StudentId` are equal."""
    return re.sub(r"[\W_]", "", text.casefold())


def trim(cell: str) -> str:
    """Strips a cell. A cell of several lines loses its common indent, so that code keeps its shape."""
    return (dedent(cell) if "\n" in cell else cell).strip()


def clean(cell: str) -> str:
    """Trims a cell, drops invisible marks and the quote that guards a formula, and composes accents."""
    if cell.isascii() and "'" not in cell:
        return trim(cell)
    cell = _GUARD.sub("", trim(cell).strip("\u200b\u200e\u200f\ufeff").strip())
    return cell if _MAY_BE_MANY_ACCENTS.search(cell) else unicodedata.normalize("NFC", cell)
