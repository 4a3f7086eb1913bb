"""Tables as text: CSV and its relatives."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from gamegrader.grader.errors import bad_line
from gamegrader.grader.tables.rows import FORMULA_START, Extent, Row, check_width, clean

_BAD_QUOTE = "a quoted cell is not closed, or has something after its closing quote"


def decode(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise bad_line(1, "this is a workbook or an archive, not text")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    else:
        encodings = ["utf-8"] if data.startswith(codecs.BOM_UTF8) else ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            continue
        if "\0" in text:
            raise bad_line(
                text.count("\n", 0, text.index("\0")) + 1, "there is a NUL byte; save the file as UTF-8"
            )
        return text
    raise bad_line(line, "the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")


def write(rows: Iterable[Sequence[str]], dialect: str = "excel", quote_all: bool = False) -> str:
    """CSV in which no cell is a formula to a spreadsheet. `read` undoes the guard."""
    output = io.StringIO()
    guarded = ([f"'{cell}" if re.match(FORMULA_START, cell) else cell for cell in row] for row in rows)
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(output, dialect, lineterminator="\n", quoting=quoting).writerows(guarded)
    return output.getvalue()


def rows(text: str, delimiter: str, strict: bool, skip: int = 0) -> Iterator[Row]:
    # A spreadsheet may write a million empty rows under the table.
    end = text.find("\n", len(text.rstrip(f"{delimiter}\n")))
    lines, extent = islice(io.StringIO(text if end < 0 else text[:end]), skip, None), Extent()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for cells in reader:
            extent.add(line, cells)
            check_width(line, cells)
            if any(cells) and any(cleaned := list(map(clean, cells))):
                yield Row(line, cleaned)
            line = skip + reader.line_num + 1
    except csv.Error as error:
        if strict:
            cause = "a cell is far too long" if "limit" in str(error) else _BAD_QUOTE
            raise bad_line(line, cause) from None
