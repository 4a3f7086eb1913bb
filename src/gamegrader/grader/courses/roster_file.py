"""A roster file as a list of students."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from gamegrader.grader import tables
from gamegrader.grader.courses import class_table
from gamegrader.grader.courses.directory import IDENTIFIERS, find_columns, is_email, lost_digits
from gamegrader.grader.errors import BadFile, Fault, bad_line

LONGEST_FIELD = 200

_FIELDS = IDENTIFIERS | class_table.NAMES | {"section": ("section",)}
_TARGETS = (*IDENTIFIERS, "name", "first_name", "last_name", "section")


class Student(NamedTuple):
    student_id: str
    name: str
    email: str
    username: str
    section: str
    family_name: str = ""
    canvas_id: str = ""


class Roster(NamedTuple):
    students: dict[int, Student]
    """By the line that names them."""
    platform_columns: list[str]

    @property
    def names(self) -> dict[str, str]:
        return {student.student_id.casefold(): student.name for student in self.students.values()}


def read(data: bytes, mapping: Mapping[str, str] | None = None) -> Roster:
    """Any fault refuses the whole file."""
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping or {})
    table.check_mapping(mapping or {}, _TARGETS)
    headings = list(map(tables.heading, table.names))
    # Staff who may not see SIS data get neither of its columns.
    marks = {*headings, *(tables.heading(row.cells[0]) for row in table.rows[:2])}
    is_canvas = "id" in headings[1:3] and bool({"sisuserid", "sisloginid", "pointspossible"} & marks)
    rows = [
        (row, {field: " ".join(cell.split()) for field, cell in cells.items()})
        for row, cells in class_table.fields(table, _FIELDS | ({"canvas_id": ("id",)} if is_canvas else {}))
        if not class_table.is_filler(table, row, cells)
    ]
    # One column gives everyone's id, so that a gap in it is reported and never filled from another.
    id_field = next((field for field in IDENTIFIERS if any(cells.get(field) for _, cells in rows)), "")
    students: dict[int, Student] = {}
    first_lines: dict[tuple[str, str], int] = {}
    faults = list(_misspelt(table))
    for row, cells in rows:
        student = _student(cells, id_field, is_canvas)
        keys = [
            (field, getattr(student, field).casefold()) for field in IDENTIFIERS if getattr(student, field)
        ]
        clash = next((key for key in keys if key in first_lines), None)
        if cause := tables.misshapen(table, row) or fault_of(student):
            faults.append(Fault(row.line, cause))
        elif not clash:
            students[row.line] = student
            first_lines |= dict.fromkeys(keys, row.line)
        elif students[first_lines[clash]] != student:
            field, earlier = clash[0], first_lines[clash]
            cause = f"the {field} {getattr(student, field)} is also on line {earlier}, with other details"
            faults.append(Fault(row.line, cause))
    if faults:
        raise BadFile(faults)
    if not students:
        raise bad_line(table.header.line, "there are no students under the header")
    return Roster(students, [title for title in table.header.cells if re.search(r"(\(\d+\)|\|\d+)$", title)])


def _misspelt(table: tables.Table) -> Iterator[Fault]:
    """Platforms add many columns that we ignore, but not `emial` where there is no `email`."""
    columns = find_columns(table.names, _FIELDS)
    wanted = [field for field in (*IDENTIFIERS, "name", "section") if field not in columns]
    for index, title in enumerate(table.names):
        if index not in columns.values() and (
            meant := get_close_matches(title.lower(), wanted, 1, cutoff=0.8)
        ):
            yield Fault(table.header.line, f"the column “{title}” is not known; did you mean “{meant[0]}”?")


def _student(cells: dict[str, str], id_field: str, is_canvas: bool) -> Student:
    given, family = cells.get("first", ""), cells.get("last", "")
    if is_canvas and ", " in cells.get("name", ""):
        family, given = cells["name"].split(", ", 1)
    name = f"{given or cells.get('name', '')} {family}".strip() if family else cells.get("name") or given
    named = class_table.identifiers(cells)
    email, username = named.get("email", ""), named.get("username", "")
    rest = cells.get("section", ""), family, cells.get("canvas_id", "")
    return Student(cells.get(id_field, ""), name, email, username, *rest)


def fault_of(student: Student) -> str | None:
    if not student.student_id:
        return "the student id is missing"
    if tables.heading(student.student_id) in IDENTIFIERS["student_id"]:
        return "the header is repeated here"
    if max(map(len, student)) > LONGEST_FIELD:
        return f"a cell has more than {LONGEST_FIELD} characters"
    if re.search(r"[\x00-\x1f\x7f]", "".join(student)):
        return "a cell has a control character"
    if re.search(r"[\s,;]", student.student_id) and not lost_digits(student.student_id):
        return f"“{student.student_id}” is not a student id: an id has no space, comma or semicolon"
    if re.fullmatch(r"\d+\.0+", student.student_id):
        return f"the id {student.student_id} has been treated as a number; format the column as text"
    if not any(character.isalnum() for character in student.student_id):
        return f"“{student.student_id}” is not a student id"
    if student.email and not is_email(student.email):
        return f"“{student.email}” is not an email address"
    return lost_digits(student.student_id)
