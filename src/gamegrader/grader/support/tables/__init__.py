"""Reading and writing tables as people's spreadsheets save them."""

from gamegrader.grader.support.tables.reading import IGNORED, Table, mapping_of, misshapen, read
from gamegrader.grader.support.tables.rows import MOST_ROWS, Row, heading
from gamegrader.grader.support.tables.text import decode, write

__all__ = [
    "IGNORED",
    "MOST_ROWS",
    "Row",
    "Table",
    "decode",
    "heading",
    "mapping_of",
    "misshapen",
    "read",
    "write",
]
