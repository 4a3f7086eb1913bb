"""Reading and writing tables as people's spreadsheets save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gamegrader.grader.errors import bad_line

DELIMITERS = ",;\t"
MOST_TITLE_ROWS = 20
MOST_ROWS = 100_000
_BAD_QUOTE = "a quoted cell is not closed, or has something after its closing quote"
_FORMULA_START = r"'*[=+\-@\t\r]"


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    header: Row
    rows: list[Row]
    """Each has a cell for every heading, and more only if the file does."""
    delimiter: str = ","


def heading(text: str) -> str:
    """`Student ID`, `student_id` and `StudentId` are one heading."""
    return re.sub(r"[\W_]", "", text.casefold())


def decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise bad_line(1, "this is a workbook or an archive, not text; save it as CSV")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    else:
        encodings = ["utf-8"] if data.startswith(codecs.BOM_UTF8) else ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = re.sub(r"\r\n?", "\n", data.decode(encoding).lstrip("\ufeff"))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            continue
        if "\0" in text:
            raise bad_line(
                text.count("\n", 0, text.index("\0")) + 1, "there is a NUL byte; save the file as UTF-8"
            )
        return text
    raise bad_line(line, "the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")


def read(data: bytes, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """The table under the first row that `is_header` accepts. `expected` describes that row."""
    text = decode(data)
    if not text.strip():
        raise bad_line(1, "the file is empty")
    headers = [
        (row, delimiter)
        for delimiter in DELIMITERS
        for row in islice(_rows(text, delimiter, strict=False), MOST_TITLE_ROWS)
        if is_header(row.cells)
    ]
    if not headers:
        raise bad_line(1, f"there is no header row with {expected}")
    header, delimiter = max(headers, key=lambda found: sum(map(bool, found[0].cells)))
    check_headings(header)
    rows = list(islice(_rows(text, delimiter, strict=True, skip=header.line - 1), 1, MOST_ROWS + 2))
    if len(rows) > MOST_ROWS:
        raise bad_line(rows[-1].line, f"a file may have {MOST_ROWS:,} rows at most")
    return Table(
        header,
        [Row(line, cells + [""] * (len(header.cells) - len(cells))) for line, cells in rows],
        delimiter,
    )


def check_headings(header: Row) -> None:
    seen: set[str] = set()
    for title in filter(None, header.cells):
        if title.casefold() in seen:
            raise bad_line(header.line, f"the column “{title}” is there twice")
        seen.add(title.casefold())


def misshapen(table: Table, row: Row) -> str | None:
    """Why a row's cells cannot be trusted to be under their headings."""
    found, wanted = len(row.cells), len(table.header.cells)
    # A stray quote swallows the following rows into one cell.
    if any(cell.count("\n") and _holds_a_row(cell, table) for cell in row.cells):
        return "a quoted cell runs on over what look like other rows; is there a stray quote?"
    if any(row.cells[wanted:]):
        return f"the row has {found} cells and the header {wanted}; put quotes round a cell that has a comma"
    return None


def _holds_a_row(cell: str, table: Table) -> bool:
    return any(
        re.match(rf"[\w.@+-]*(\d{{3}}|@)[\w.@-]*{table.delimiter}", line) for line in cell.split("\n")[1:]
    )


def write(rows: Iterable[Sequence[str]]) -> str:
    """CSV in which no cell is a formula to a spreadsheet. `read` undoes the guard."""
    output = io.StringIO()
    guarded = ([f"'{cell}" if re.match(_FORMULA_START, cell) else cell for cell in row] for row in rows)
    csv.writer(output, lineterminator="\n").writerows(guarded)
    return output.getvalue()


def _rows(text: str, delimiter: str, strict: bool, skip: int = 0) -> Iterator[Row]:
    lines = islice(io.StringIO(text), skip, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for cells in reader:
            if any(cleaned := list(map(_clean, cells))):
                yield Row(line, cleaned)
            line = skip + reader.line_num + 1
    except csv.Error as error:
        if strict:
            cause = "a cell is far too long" if "limit" in str(error) else _BAD_QUOTE
            raise bad_line(line, cause) from None


def _clean(cell: str) -> str:
    cell = cell.strip().strip("\u200b\u200e\u200f\ufeff").strip()
    return unicodedata.normalize("NFC", re.sub(f"^'(?={_FORMULA_START})", "", cell))
