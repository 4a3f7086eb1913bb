"""Telling students' rows from the totals, footers and other rows that programs and people add to a table."""

import re
from collections.abc import Callable, Mapping, Sequence

from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.support.tables import Row, Table, heading

Cells = Mapping[str, str]
"""A row's identifiers and names, by field."""

_SUMMARY = re.compile(
    r"(?:(?:grand|sub|class|course|section|overall|running)[ -]?)?"
    r"(?:totals?|totale|totaal|totaux|gesamt\w*|summe|anzahl|averages?|avg|median|moyenne|promedio|mittelwert"
    r"|durchschnitt|minimum|maximum|highest|lowest|std\.? ?dev|stdev|standard deviation|variance|summary"
    r"|statistics|points possible|possible points|out of|number of|no\. of|headcount|end of|page \d+"
    r"|generated|printed|exported|downloaded|last updated|as of|confidential"
    r"|enrolled|dropped|withdrawn|waitlisted)\b.*"
    r"|(?:notes?|source|report|date|legend) ?:.*"
    r"|\d+ (?:students?|records?|rows?|participants?|enrolled)\b.*"
)
# Each of these is also somebody's name.
_SUMMARY_OR_NAME = re.compile(
    r"(?:(?:class|overall) )?(?:max|min|sum|suma|somme|mean|media|mode|count|range|sd|n|students)"
    r"\.?(?: (?:points|marks?|scores?|grade|of .*))?(?:[ :=(]+[\d.,]*\)?)?|.* (?:total|average|count)"
)
_RULE = re.compile(r"[-=_*]{3,}")
_CANVAS_TEST_STUDENT = "studenttest", "teststudent"
_FEWEST_DIGITS_IN_AN_ID = 4


def find(
    table: Table, rows: Sequence[tuple[Row, Cells]], is_enrolled: Callable[[str], bool]
) -> dict[int, str]:
    """The lines that are not students' rows, each with the text that shows it."""
    labels = {row.line: label for row, cells in rows if (label := _label(row, cells))}
    shapes = {_shape(text) for row, cells in rows if row.line not in labels for text in _ids(cells)}

    def is_id(text: str) -> bool:
        is_long = sum(map(str.isdigit, text)) >= _FEWEST_DIGITS_IN_AN_ID and " " not in text
        return not shapes or _shape(text) in shapes or is_long or is_enrolled(text)

    def is_student(label: str, cells: Cells) -> bool:
        if any(map(is_email, _ids(cells))) or (label in _ids(cells) and is_enrolled(label)):
            return True
        has_id = any(map(is_id, _ids(cells)))
        has_name = any(_is_name(text) and text != label for text in _names(cells))
        is_certain = label in cells.values() and _SUMMARY.fullmatch(_plain(label))
        return has_id and has_name if is_certain else has_id or has_name

    skipped = {}
    for row, cells in rows:
        if _is_decoration(table, row, cells):
            skipped[row.line] = next(filter(None, row.cells))
        elif (label := labels.get(row.line, "")) and not is_student(label, cells):
            skipped[row.line] = label
    return skipped


def doubtful(ids: Mapping[int, str], named: set[int]) -> list[int]:
    """The lines with no name whose id may be an unknown label, or a count of the other rows."""
    without_digits = [line for line, text in ids.items() if text and not re.search(r"\d", text)]
    short = [line for line, text in ids.items() if len(text) < _FEWEST_DIGITS_IN_AN_ID]
    counts = [line for line in short if len(short) == 1 and ids[line] == str(len(ids) - 1)]
    ids_have_digits = named.isdisjoint(without_digits) and (named or 2 * len(without_digits) < len(ids))
    labels = without_digits if ids_have_digits else []
    return [line for line in [*labels, *counts] if line not in named]


def _label(row: Row, cells: Cells) -> str:
    for text in filter(None, [*row.cells[:1], *cells.values()]):
        if _SUMMARY.fullmatch(plain := _plain(text)) or _SUMMARY_OR_NAME.fullmatch(plain):
            return text
    return ""


def _is_decoration(table: Table, row: Row, cells: Cells) -> bool:
    """A ruled line, or Canvas's row of posting policies or its test student."""
    filled = list(filter(None, row.cells))
    if filled and all(_RULE.fullmatch(c) or c.startswith(("Manual Posting", "Muted")) for c in filled):
        return True
    if not any(heading("".join(row.cells[:end])) in _CANVAS_TEST_STUDENT for end in (1, 2)):
        return False
    return not (cells.get("email") or (cells.get("student_id") and "sisuserid" in map(heading, table.names)))


def _ids(cells: Cells) -> list[str]:
    return [text for field, text in cells.items() if text and field in IDENTIFIERS]


def _names(cells: Cells) -> list[str]:
    return [text for field, text in cells.items() if text and field not in IDENTIFIERS]


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _SUMMARY.fullmatch(_plain(text))


def _plain(text: str) -> str:
    return " ".join(text[:200].casefold().split()).strip("*-=#([ ")


def _shape(identifier: str) -> str:
    """An id's pattern of letters and digits: `ab123` and `xyz456` share one, and `Max` and `max` do not."""
    return re.sub(r"\d", "9", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", identifier)))
