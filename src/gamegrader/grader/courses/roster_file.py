"""A roster file as a list of students."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from gamegrader.grader import tables
from gamegrader.grader.courses.directory import IDENTIFIERS, find_columns, is_email, lost_digits
from gamegrader.grader.errors import BadFile, Fault, bad_line

LONGEST_FIELD = 200

_FIELDS = IDENTIFIERS | {
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "section": ("section",),
}


class Student(NamedTuple):
    student_id: str
    name: str
    email: str
    username: str
    section: str


def read(data: bytes) -> dict[int, Student]:
    """Each student by the line that names them. Any fault refuses the whole file."""
    table = tables.read(data, _is_header, "a student_id or an email column")
    columns = find_columns(table.header.cells, _FIELDS)
    headings = set(map(tables.heading, table.header.cells))
    students: dict[int, Student] = {}
    first_lines: dict[tuple[str, str], int] = {}
    faults = list(_misspelt(table.header, columns))
    for row in table.rows:
        cells = {field: " ".join(row.cells[index].split()) for field, index in columns.items()}
        if "sisuserid" in headings:
            if _is_canvas_filler(cells):
                continue
            cells["name"] = " ".join(reversed(cells.get("name", "").split(", ", 1)))
        student = _student(cells, marked_ids="orgdefinedid" in headings)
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
    return students


def _misspelt(header: tables.Row, columns: dict[str, int]) -> Iterator[Fault]:
    """Platforms add many columns that we ignore, but not `emial` where there is no `email`."""
    wanted = [field for field in Student._fields if field not in columns]
    for index, title in enumerate(header.cells):
        if index not in columns.values() and (
            meant := get_close_matches(title.lower(), wanted, 1, cutoff=0.8)
        ):
            yield Fault(header.line, f"the column “{title}” is not known; did you mean “{meant[0]}”?")


def _is_header(cells: list[str]) -> bool:
    return bool({"student_id", "email"} & set(find_columns(cells, _FIELDS)))


def _is_canvas_filler(cells: dict[str, str]) -> bool:
    name = cells.get("name", "").casefold()
    return not cells["student_id"] and name in ("", "points possible", "student, test", "test student")


def _student(cells: dict[str, str], marked_ids: bool) -> Student:
    name, email, username = cells.get("name", ""), cells.get("email", ""), cells.get("username", "")
    student_id = cells.get("student_id", email).removeprefix("'")
    if "first" in cells and "last" in cells:
        name = f"{cells['first']} {cells['last']}".strip() or name
    elif "last" in cells:
        name = f"{name} {cells['last']}".strip()
    if marked_ids:
        student_id, username = student_id.removeprefix("#"), username.removeprefix("#")
    return Student(student_id, name or cells.get("first", ""), email, username, cells.get("section", ""))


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
