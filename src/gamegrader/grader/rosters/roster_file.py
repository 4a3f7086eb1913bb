"""Reading a roster file into a list of students."""

import re
from collections.abc import Container, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from gamegrader.grader.courses import class_table, summary_rows
from gamegrader.grader.courses.directory import is_email, lost_digits
from gamegrader.grader.courses.headings import IDENTIFIERS, find_columns
from gamegrader.grader.rosters.enrolment_status import StatusColumns
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import BadFile, Fault, bad_line

LONGEST_FIELD = 200

_FIELDS = IDENTIFIERS | class_table.NAMES | {"section": ("section",)}
_TARGETS = (*IDENTIFIERS, "name", "first_name", "last_name", "section", "status")


class Student(NamedTuple):
    student_id: str
    name: str = ""
    email: str = ""
    username: str = ""
    section: str = ""
    family_name: str = ""
    canvas_id: str = ""


class Leaver(NamedTuple):
    student: Student
    why: str


class Roster(NamedTuple):
    students: dict[int, Student]
    """By the line that names them."""
    platform_columns: list[str]
    leavers: Mapping[int, Leaver] = {}
    """Those whose status puts them out of the course."""
    skipped: Mapping[int, str] = {}
    """Why each of the other lines enrols nobody."""

    @property
    def everyone(self) -> dict[int, Student]:
        return self.students | {line: leaver.student for line, leaver in self.leavers.items()}

    @property
    def names(self) -> dict[str, str]:
        return {student.student_id.casefold(): student.name for student in self.everyone.values()}


def read(data: bytes, mapping: Mapping[str, str] | None = None) -> Roster:
    """Reads a roster. Any fault refuses the whole file, and every fault is listed."""
    table = tables.read(data, class_table.names_students, class_table.WHO, mapping or {})
    table.check_mapping(mapping or {}, _TARGETS)
    skipped = class_table.not_students(table)
    status = StatusColumns(table, find_columns(table.names, _FIELDS).values())
    listed = _listed(table, skipped)
    students: dict[int, Student] = {}
    leavers: dict[int, Leaver] = {}
    faults = [*_misspelt(table), *_doubtful(listed)]
    for row in (row for row in table.rows if row.line in listed):
        student = listed[row.line]
        try:
            if cause := tables.misshapen(table, row) or fault_of(student):
                raise ValueError(cause)
            if why := status.why_out(row):
                leavers[row.line] = Leaver(student, why)
            else:
                students[row.line] = student
        except ValueError as error:
            faults.append(Fault(row.line, str(error)))
    for line, reason, is_fault in list(_repeats(students, leavers)):
        students.pop(line, None)
        leavers.pop(line, None)
        skipped[line] = reason
        if is_fault:
            faults.append(Fault(line, reason))
    if faults:
        raise BadFile(faults)
    if not students and not leavers:
        raise bad_line(table.header.line, "there are no students under the header")
    platform_columns = [title for title in table.header.cells if re.search(r"(\(\d+\)|\|\d+)$", title)]
    return Roster(students, platform_columns, leavers, skipped)


def _listed(table: tables.Table, skipped: Container[int]) -> dict[int, Student]:
    """Everyone whom the file names, by line."""
    headings = list(map(tables.heading, table.names))
    # Staff who may not see SIS data get neither of its columns.
    marks = {*headings, *(tables.heading(row.cells[0]) for row in table.rows[:2])}
    is_canvas = "id" in headings[1:3] and bool({"sisuserid", "sisloginid", "pointspossible"} & marks)
    rows = {
        row.line: {field: " ".join(cell.split()) for field, cell in cells.items()}
        for row, cells in class_table.fields(table, _FIELDS | ({"canvas_id": ("id",)} if is_canvas else {}))
        if row.line not in skipped
    }
    # One column gives everyone's id, so that a gap in it is reported and never filled from another.
    id_field = next((field for field in IDENTIFIERS if any(cells.get(field) for cells in rows.values())), "")
    return {line: _student(cells, id_field, is_canvas) for line, cells in rows.items()}


def _repeats(students: dict[int, Student], leavers: Mapping[int, Leaver]) -> Iterator[tuple[int, str, bool]]:
    """Each line that names someone again, with a note and whether it contradicts the earlier line."""
    everyone = Roster(students, [], leavers).everyone
    first_lines: dict[tuple[str, str], int] = {}
    for line, student in everyone.items():
        keys = [(field, value.casefold()) for field in IDENTIFIERS if (value := getattr(student, field))]
        if not (clash := next((key for key in keys if key in first_lines), None)):
            first_lines |= dict.fromkeys(keys, line)
            continue
        field, other = clash[0], everyone[earlier := first_lines[clash]]
        also = f"the {field} {getattr(student, field)} is also on line {earlier}"
        if line in leavers and other._replace(section=student.section) == student:
            is_unclear = earlier in students and other.section == student.section
            yield line, f"{also}, with another status" if is_unclear else also, is_unclear
        else:
            yield line, also if other == student else f"{also}, with other details", other != student


def _doubtful(listed: Mapping[int, Student]) -> Iterator[Fault]:
    """Faults for rows that may be totals under a label that we do not know."""
    ids = {line: student.student_id for line, student in listed.items() if not fault_of(student)}
    named = {line for line, student in listed.items() if student.email or any(map(str.isalpha, student.name))}
    remedy = "give this student a name, or delete the row"
    for line in summary_rows.doubtful(ids, named):
        yield Fault(line, f"“{ids[line]}” is unlike the other ids; {remedy}")


def _misspelt(table: tables.Table) -> Iterator[Fault]:
    """Faults for headings such as `emial` where there is no `email`. Other unknown columns are ignored."""
    columns = find_columns(table.names, _FIELDS)
    wanted = [field for field in (*IDENTIFIERS, "name", "section") if field not in columns]
    for index, title in enumerate(table.names):
        meant = get_close_matches(title.lower(), wanted, 1, cutoff=0.8)
        if meant and index not in columns.values():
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
