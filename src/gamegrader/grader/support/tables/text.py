"""Tables as text: CSV and its relatives."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from bs4.dammit import UnicodeDammit

from gamegrader.grader.support.errors import bad_line
from gamegrader.grader.support.tables.rows import FORMULA_START, Row, SizeLimit, check_width, clean

_UNMARKED_ENCODINGS = "utf-8", "windows-1252"
_BAD_QUOTE = "a quoted cell is not closed, or has something after its closing quote"

# It warns of undecodable text, which `decode` refuses, and of every empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """The text of a file that a person saved, with `\\n` at the end of each line."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise bad_line(1, "this is a workbook or an archive, not text")
    decoded = UnicodeDammit(data, user_encodings=_UNMARKED_ENCODINGS)
    # Any other encoding would be a guess, and a wrong one garbles names and answers unseen.
    marked = decoded.detector.sniffed_encoding
    expected = [marked] if marked else _UNMARKED_ENCODINGS
    is_garbled = decoded.contains_replacement_characters or decoded.original_encoding not in expected
    if decoded.unicode_markup and is_garbled:
        raise bad_line(1, "the text is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")
    text = re.sub(r"\r\n?", "\n", decoded.unicode_markup or "").lstrip("\ufeff")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_line(line, "there is a NUL byte; save the file as UTF-8")
    return text


def write(rows: Iterable[Sequence[str]], dialect: str = "excel", quote_all: bool = False) -> str:
    """Writes CSV. A cell that would be a formula gets a quote in front, which `read` removes."""
    output = io.StringIO()
    guarded = ([f"'{cell}" if re.match(FORMULA_START, cell) else cell for cell in row] for row in rows)
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(output, dialect, lineterminator="\n", quoting=quoting).writerows(guarded)
    return output.getvalue()


def rows(text: str, delimiter: str, strict: bool, skip: int = 0) -> Iterator[Row]:
    # A spreadsheet may write a million empty rows under the table.
    end = text.find("\n", len(text.rstrip(f"{delimiter}\n")))
    lines, limit = islice(io.StringIO(text if end < 0 else text[:end]), skip, None), SizeLimit()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = skip + 1
    try:
        for cells in reader:
            limit.add(line, cells)
            check_width(line, cells)
            if any(cells) and any(cleaned := list(map(clean, cells))):
                yield Row(line, cleaned)
            line = skip + reader.line_num + 1
    except csv.Error as error:
        if strict:
            cause = "a cell is far too long" if "limit" in str(error) else _BAD_QUOTE
            raise bad_line(line, cause) from None
