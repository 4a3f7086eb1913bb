"""Reading accommodations as an accessibility office writes them."""

import re
from collections.abc import Mapping
from fractions import Fraction

from sqlalchemy.orm import Session

from gamegrader.grader.courses import class_table
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import Course, Member
from gamegrader.grader.grading.facts import ExtraTime
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile, Fault, Refusal, bad_line

MOST_TIMES, MOST_DAYS = 10, 365

_FIELDS = {
    "time": ("time", "timefactor", "timemultiplier", "multiplier", "examtime", "testtime", "timeallowed"),
    "extra_time": ("extratime", "additionaltime", "extendedtime", "timeextension"),
    "days": ("days", "extradays", "additionaldays", "extensiondays", "deadlineextension"),
}
_NONE = {"", "-", "–", "0", "0%", "no", "none", "n/a"}
_IN_WORDS = {"time and a quarter": "1.25", "time and a half": "1.5", "double time": "2", "double": "2"}


def read(
    db: Session, course: Course, data: bytes, mapping: Mapping[str, str]
) -> tuple[dict[Member, ExtraTime], list[str]]:
    """By student, with a note of each row or column that was passed over. Other columns are never stored."""
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping)
    table.check_mapping(mapping, [*IDENTIFIERS, *_FIELDS])
    known = set[str]().union(*_FIELDS.values())
    if known.isdisjoint(map(tables.heading, table.names)):
        raise bad_line(
            table.header.line, "there is no “time” or “days” column; one of another name can be mapped"
        )
    unread = (
        name
        for name in table.names
        if name and tables.heading(name) not in known and not class_table.is_harmless(name)
    )
    directory = Directory(db, course)
    skipped = class_table.not_students(table, directory)
    notes = [
        *(f"The column “{name:.80}” was not read." for name in unread),
        *(f"Line {line}: {why}." for line, why in skipped.items()),
    ]
    wanted, faults = dict[Member, ExtraTime](), []
    for row, cells in (pair for pair in class_table.fields(table, _FIELDS) if pair[0].line not in skipped):
        try:
            class_table.check_shape(table, row)
            student, extra = class_table.student(directory, cells), _extra_time(cells)
            if wanted.setdefault(student, extra) != extra:
                raise ValueError(f"an earlier row gives {student.student_id} something else")
        except (ValueError, Refusal) as error:
            faults.append(Fault(row.line, str(error)))
    if faults:
        raise BadFile(faults)
    return wanted, notes


def _extra_time(cells: Mapping[str, str]) -> ExtraTime:
    factor = max(
        time_factor(cells.get("time", "")), time_factor(cells.get("extra_time", ""), may_be_extra=True)
    )
    return ExtraTime(factor, extra_days(cells.get("days", "")))


def time_factor(text: str, may_be_extra: bool = False) -> Fraction:
    """`1.5`, `1.5x`, `150%`, `+50%` and `50%` are the same. As extra time, `150%` could mean either."""
    if (words := " ".join(text.casefold().split())) in _NONE:
        return Fraction(1)
    match = re.fullmatch(
        r"(\+)?\s*[x×]?\s*(\d{1,4}(?:[.,]\d{1,4})?)\s*(%|x|×|times)?", _IN_WORDS.get(words, words)
    )
    if not match:
        raise ValueError(f"time: “{text:.40}” should be such as 1.5 or +50%")
    factor, is_percent = Fraction(match[2].replace(",", ".")), match[3] == "%"
    factor /= 100 if is_percent else 1
    if may_be_extra and is_percent and factor >= 1 and not match[1]:
        raise ValueError(
            f"time: “{text}” could be the whole time or the extra; write {float(factor):g}x or +{match[2]}%"
        )
    factor += bool(match[1]) or (is_percent and factor < 1)
    if not 1 <= factor <= MOST_TIMES:
        raise ValueError(f"time: “{text}” should be from 1 to {MOST_TIMES} times the usual")
    return factor


def extra_days(text: str) -> int:
    if (words := text.casefold().strip()) in _NONE:
        return 0
    if (
        not (match := re.fullmatch(r"\+?(\d{1,3})(?:[.,]0+)?\s*(?:d|days?)?", words))
        or int(match[1]) > MOST_DAYS
    ):
        raise ValueError(f"days: “{text:.40}” should be a whole number up to {MOST_DAYS}")
    return int(match[1])
