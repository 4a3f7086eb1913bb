"""Reading an answers file into rows. A faulty header refuses the file; a faulty row refuses only itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy.orm import Session

from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.batches.columns import BY_HAND, FIELDS, MatchedColumns, is_moodle
from gamegrader.grader.courses import class_table
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import Assignment, BatchRow, Member, RowStatus
from gamegrader.grader.grading.points import share_of
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import bad_line
from gamegrader.grader.support.tables import Row, heading

_UNFINISHED = ("in progress", "never submitted", "overdue")
_ID_HEADINGS = set[str]().union(*IDENTIFIERS.values())
_PART_LABEL = re.compile(r"(?:^|; ?)part (\d{1,3}): ?")


class ParsedRow(NamedTuple):
    row: BatchRow
    cells: dict[str, str]
    """By column: an answer as typed, or a mark given by hand as its exact share of the part."""


def read(db: Session, assignment: Assignment, columns: MatchedColumns) -> list[ParsedRow]:
    table = columns.table
    if not table.rows:
        raise bad_line(table.header.line, "there are no rows under the header")
    named = list(class_table.fields(table, FIELDS | class_table.NAMES))
    for row, _ in named:
        if _is_another_header(row, table.header):
            raise bad_line(row.line, "a table with other columns starts here; send one at a time")
    day_first = times.has_day_first(fields.get("submitted_at", "") for _, fields in named)
    reader = _RowReader(
        assignment, columns, Directory(db, assignment.course), Spares(db, assignment), day_first
    )
    return [reader.read(row, fields) for row, fields in named]


def _is_another_header(row: Row, header: Row) -> bool:
    if not (set(row.cells) & set(header.cells)) - {""} and heading(row.cells[0]) not in _ID_HEADINGS:
        return False
    differs = list(map(heading, row.cells)) != list(map(heading, header.cells))
    return differs and class_table.names_students(row.cells)


def _name_key(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", name.casefold()))


@dataclass
class _RowReader:
    assignment: Assignment
    columns: MatchedColumns
    directory: Directory
    spares: Spares
    day_first: bool | None

    def __post_init__(self) -> None:
        self.parts = {question.slug: question.part_points for question in self.assignment.questions}
        self.blanks = ("", "-") if is_moodle(self.columns.table) else ("",)
        self.not_students = class_table.not_students(self.columns.table, self.directory)
        self.by_name = {_name_key(m.name): m for m in self.directory.members if m.student_id}

    def read(self, row: Row, fields: Mapping[str, str]) -> ParsedRow:
        student = next(iter(class_table.identifiers(fields).values()), "")
        result, cells = BatchRow(line=row.line, student=student, cells={}, typed=row.cells), {}
        result.status, result.member_id, result.submitted_at = RowStatus.SKIPPED, None, None
        try:
            if row.line in self.not_students:
                result.reason = self.not_students[row.line]
            elif (state := fields.get("status", "").casefold()) in _UNFINISHED:
                result.reason = f"the attempt is {state}"
            else:
                cells = self._fill(result, row, fields)
                result.status = RowStatus.QUEUED if cells else RowStatus.SKIPPED
                result.reason = None if cells else "no answers"
        except ValueError as error:
            result.status, result.reason = RowStatus.REFUSED, str(error)
        return ParsedRow(result, cells)

    def _fill(self, result: BatchRow, row: Row, fields: Mapping[str, str]) -> dict[str, str]:
        class_table.check_shape(self.columns.table, row)
        self.spares.check_is_no_code(result.student)
        member = class_table.student(self.directory, fields)
        self._check_name(fields, member)
        result.member_id = member.id
        self.spares.check_is_matched(fields.get("spare", ""), member)
        if (time := fields.get("submitted_at", "")) not in self.blanks:
            try:
                result.submitted_at = times.parse(time, self.assignment.course.timezone, self.day_first)
            except ValueError as error:
                raise ValueError(f"submitted_at: {error}") from None
        typed: dict[str, str] = {}
        for name, index in self.columns.answers.items():
            typed |= (
                self._split_into_parts(name, row.cells[index])
                if name in self.parts
                else {name: row.cells[index]}
            )
        result.cells = {name: text for name, text in typed.items() if self._is_answer(text)}
        return {
            name: str(self._share(name, text)) if name.endswith(BY_HAND) else text
            for name, text in result.cells.items()
        }

    def _check_name(self, fields: Mapping[str, str], member: Member) -> None:
        """Refuse a classmate's name, which means a mistyped id or a column that was sorted alone."""
        name = _name_key(" ".join(fields.get(field, "") for field in class_table.NAMES))
        if not name <= _name_key(member.name) and (other := self.by_name.get(name)) and member.name:
            raise ValueError(f"{member.student_id} is {member.name}, and {other.name} is {other.student_id}")

    def _is_answer(self, text: str) -> bool:
        return text not in self.blanks and not is_blank(text)

    def _split_into_parts(self, question: str, text: str) -> dict[str, str]:
        """Split a cell for a whole question, which Moodle writes as `part 1: x; part 2: y`."""
        parts = list(self.parts[question])
        before, *pieces = _PART_LABEL.split(text) if text.startswith("part ") else [text]
        if not pieces and (len(parts) == 1 or not self._is_answer(text)):
            return {f"{question}.{parts[0]}": text}
        if before or list(map(int, pieces[::2])) != list(range(1, len(parts) + 1)):
            raise ValueError(f"{question}: expected its {len(parts)} parts, as “part 1: …; part 2: …”")
        return {f"{question}.{part}": piece.strip() for part, piece in zip(parts, pieces[1::2], strict=True)}

    def _share(self, column: str, text: str) -> Fraction:
        question, _, part = column.removesuffix(BY_HAND).partition(".")
        try:
            return share_of(text, self.parts[question][part])
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from None
