"""An answers file as rows to mark. A faulty header refuses the file; a faulty row refuses only itself."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from gamegrader.generators.notation.normalise import is_blank
from gamegrader.generators.registry import nearest
from gamegrader.grader import tables, times
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.batches.models import BatchRow, RowStatus
from gamegrader.grader.courses.directory import IDENTIFIERS, Directory, find_columns
from gamegrader.grader.courses.models import Member, Role
from gamegrader.grader.errors import BadFile, Fault, bad_line
from gamegrader.grader.gradebook.points import share_of
from gamegrader.grader.tables import Row, Table

BY_HAND = ":points"

_FIELDS = IDENTIFIERS | {"submitted_at": ("submittedat",)}
_IGNORED = {"name", "student", "firstname", "lastname", "surname", "section", "notes", "comments"}
_WHO = "a student_id, email or username column"


class ReadRow(NamedTuple):
    row: BatchRow
    cells: dict[str, str]
    """By column: an answer as typed, or a mark given by hand as its exact share of the part."""


def from_csv(data: bytes) -> Table:
    return tables.read(data, _names_students, _WHO)


def from_json(rows: Sequence[Mapping[str, str]]) -> Table:
    """A row's line is its place in the list."""
    header = Row(1, list(dict.fromkeys(title for row in rows for title in row)))
    if not _names_students(header.cells):
        raise bad_line(1, f"the rows need {_WHO}")
    tables.check_headings(header)
    return Table(
        header, [Row(n, [row.get(t, "").strip() for t in header.cells]) for n, row in enumerate(rows, 1)]
    )


def read(table: Table, assignment: Assignment, directory: Directory) -> list[ReadRow]:
    worth = {
        f"{q.slug}.{part}": points for q in assignment.questions for part, points in q.part_points.items()
    }
    fields, columns = find_columns(table.header.cells, _FIELDS), _answer_columns(table.header, list(worth))
    if not table.rows:
        raise bad_line(table.header.line, "there are no rows under the header")
    rows = []
    for row in table.rows:
        named = {field: row.cells[index] for field, index in fields.items() if row.cells[index]}
        submitted_at = named.pop("submitted_at", None)
        cells = {
            column: row.cells[index] for column, index in columns.items() if not is_blank(row.cells[index])
        }
        result = BatchRow(line=row.line, student=next(iter(named.values()), ""), cells=cells)
        try:
            _check_shape(table, row)
            result.member_id = _student(directory, named).id
            result.submitted_at = _moment(submitted_at, assignment) if submitted_at else None
            cells = cells | _hand_marks(cells, worth)
            result.status, result.reason = (
                (RowStatus.QUEUED, None) if cells else (RowStatus.SKIPPED, "no answers")
            )
        except ValueError as error:
            result.status, result.reason = RowStatus.REFUSED, str(error)
        rows.append(ReadRow(result, cells))
    return rows


def _names_students(titles: list[str]) -> bool:
    return bool(find_columns(titles, IDENTIFIERS))


def _answer_columns(header: Row, parts: list[str]) -> dict[str, int]:
    known = {name.lower(): name for part in parts for name in (part, part + BY_HAND)}
    harmless = _IGNORED.union(*_FIELDS.values())
    columns, faults = {}, []
    for index, title in enumerate(header.cells):
        if name := known.get("".join(title.lower().split())):
            if name in columns:
                faults.append(Fault(header.line, f"the column “{name}” is there twice"))
            columns[name] = index
        elif title and tables.heading(title) not in harmless:
            suffix = BY_HAND if ":" in title else ""
            meant = nearest(title[:80], [part + suffix for part in parts])
            faults.append(
                Fault(header.line, f"the column “{title[:80]}” is no part of this assignment{meant}")
            )
    if faults or not columns:
        raise BadFile(faults or [Fault(header.line, f"there is no column of answers, such as {parts[0]}")])
    return columns


def _check_shape(table: Table, row: Row) -> None:
    if cause := tables.misshapen(table, row):
        raise ValueError(cause)
    if any(cell and not title for title, cell in zip(table.header.cells, row.cells, strict=False)):
        raise ValueError("a cell is filled in under no heading")


def _student(directory: Directory, named: dict[str, str]) -> Member:
    if not named:
        raise ValueError("the row names no student")
    found = {value: directory.by(field, value) for field, value in named.items()}
    first, member = next(iter(found.items()))
    if not member:
        raise ValueError(directory.not_found(first))
    for field, value in named.items():
        if found[value] is not member and (found[value] or getattr(member, field)):
            raise ValueError(f"{first} and the {field} {value} are not the same person")
    if member.role != Role.STUDENT or member.withdrawn_at:
        raise ValueError(f"{first} is {'withdrawn' if member.withdrawn_at else 'on the staff'}")
    return member


def _moment(text: str, assignment: Assignment) -> datetime:
    try:
        return times.parse(text, assignment.course.timezone)
    except ValueError as error:
        raise ValueError(f"submitted_at: {error}") from None


def _hand_marks(cells: dict[str, str], worth: dict[str, Fraction]) -> dict[str, str]:
    shares = {}
    for column, text in cells.items():
        if column.endswith(BY_HAND):
            try:
                shares[column] = str(share_of(text, worth[column.removesuffix(BY_HAND)]))
            except ValueError as error:
                raise ValueError(f"{column}: {error}") from None
    return shares
