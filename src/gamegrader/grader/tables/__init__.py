"""Reading and writing tables as people's spreadsheets save them."""

from gamegrader.grader.tables.reading import IGNORED, Table, mapping_of, misshapen, read
from gamegrader.grader.tables.rows import MOST_ROWS, Row, heading
from gamegrader.grader.tables.text import decode, write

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
