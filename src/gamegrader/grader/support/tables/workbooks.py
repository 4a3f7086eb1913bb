"""Reading and writing xlsx. openpyxl is imported inside the functions, to save start-up time."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gamegrader.grader.support.errors import BadFile, bad_line
from gamegrader.grader.support.tables import archives
from gamegrader.grader.support.tables.rows import Row, SizeLimit, check_width, clean

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
LONGEST_CELL = 32_767

_SAVE_AGAIN = "save it as xlsx or CSV"
_TEXT = "@"


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


@contextmanager
def sheets(data: bytes) -> Iterator[dict[str, Iterator[Row]]]:
    """The visible sheets, by name. Rows are read as they are asked for."""
    from openpyxl import load_workbook

    if not data.startswith(b"PK"):
        raise bad_line(1, f"this workbook is in the old xls format, or has a password; {_SAVE_AGAIN}")
    try:
        archives.check_size(data)
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
            closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            shown = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            yield {sheet.title: _rows(sheet, formulas[sheet.title]) for sheet in shown}
    except BadFile:
        raise
    except Exception:  # A damaged file raises whatever zipfile, the XML parser or openpyxl meets first.
        raise bad_line(1, f"this workbook is damaged, or is not xlsx; {_SAVE_AGAIN}") from None


def _rows(values: Any, formulas: Any) -> Iterator[Row]:
    # Some programs write a size that leaves rows out.
    values.reset_dimensions()
    formulas.reset_dimensions()
    limit = SizeLimit()
    for line, (cells, typed) in enumerate(zip(values.rows, formulas.values, strict=True), 1):
        limit.add(line, cells)
        if not cells:
            continue
        check_width(line, typed)
        for cell, formula in zip(cells, typed, strict=True):
            if cell.value is None and formula is not None and cell.data_type == "n":
                raise bad_line(line, "a formula has no saved value; open the workbook and save it again")
        texts = [clean(_as_shown(cell.value, cell.number_format or "")) for cell in cells[: _width(typed)]]
        if any(texts):
            yield Row(line, texts)


def _width(typed: Sequence[object]) -> int:
    return next((index for index in range(len(typed), 0, -1) if typed[index - 1] is not None), 0)


def _as_shown(value: object, style: str) -> str:
    """A cell's text as it was typed, as far as its number format tells. A date stays a date."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if "%" in style:
            return f"{Decimal(f'{value * 100:.15g}'):f}%"
        case int() | float() if "?/" in style:
            return str(Fraction(value).limit_denominator(10_000))
        case int() if re.fullmatch("0+", style):
            return str(value).zfill(len(style))
        # `102,116` may have been a list, and `0.330` was rounded to three places.
        case int() if style == "#,##0" and abs(value) < 1e15:
            return f"{value:,}"
        case int() | float() if re.fullmatch(r"0\.0{3,}", style) and round(value, len(style) - 2) == value:
            return f"{value:.{len(style) - 2}f}"
        case int() | float():
            # Spreadsheets keep fifteen digits.
            return f"{value:.15g}".upper() if abs(value) >= 1e15 else f"{Decimal(f'{value:.15g}'):f}"
        case datetime() if value.time() != time() or "h" in style.lower():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case date():
            return f"{value:%d-%b-%Y}"
    return re.sub("_x000D_", "", str(value))


def write(
    rows: Iterable[Sequence[str | Decimal]], notes: Mapping[str, str] | None = None, all_text: bool = False
) -> bytes:
    """Writes a workbook in which no text is a formula. With `all_text`, what is typed later stays text."""
    from openpyxl import Workbook
    from openpyxl.comments import Comment
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book: Workbook = Workbook(write_only=True)
    sheet, (header, *body) = book.create_sheet("Sheet1"), rows
    sheet.freeze_panes = "B2"
    for index in range(len(header)):
        column = sheet.column_dimensions[get_column_letter(index + 1)]
        lengths = (len(str(row[index])) for row in [header, *body[:50]] if row[index:])
        column.width = 3 + min(max(10, *lengths), 40)
        column.number_format = _TEXT if all_text else "General"
    titles = [_cell(sheet, title) for title in header]
    for cell in titles:
        cell.font = Font(bold=True)
        if note := (notes or {}).get(cell.value):
            cell.comment = Comment(_storable(note), "gamegrader", height=160, width=360)
    sheet.append(titles)
    for row in body:
        sheet.append([_cell(sheet, value) if value != "" or all_text else None for value in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _cell(sheet: Any, value: str | Decimal) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Decimal):
        return WriteOnlyCell(sheet, float(value))
    cell = WriteOnlyCell(sheet, _storable(value) or None)
    cell.number_format = _TEXT
    if value:
        cell.data_type = "s"
    return cell


def _storable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)[:LONGEST_CELL]
