"""The file format in which each learning platform imports grades."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import ClassVar, NamedTuple

from gamegrader.grader.db.models import Course, Member
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import State
from gamegrader.grader.lti.messages import is_alias
from gamegrader.grader.support import tables

Person = dict[str, str]
"""The cells that say who a student is, by heading."""


class Column(NamedTuple):
    name: str
    title: str
    max_points: Fraction
    grades: Sequence[AssignmentGrade]
    label: str = ""
    """What warnings call it, if not its name."""

    def __str__(self) -> str:
        return self.label or self.name


def title_key(title: str) -> tuple[str, ...]:
    """Normalises a title, so that `HW 1` equals `hw1` but `Quiz 1.2` differs from `Quiz 12`."""
    return tables.heading(title), *re.findall(r"\d+", title)


def _student_number(member: Member, *substitutes: str) -> str:
    """The student number, or a blank if our id for the student is only a substitute for one."""
    student_id = member.student_id or ""
    return "" if student_id in substitutes or is_alias(student_id) else student_id


class Platform:
    name: ClassVar[str]
    person_headings: ClassVar[tuple[str, ...]]
    id_headings: ClassVar[tuple[str, ...]]
    column_pattern: ClassVar[str | None] = None
    """Matches the heading of a column in its own gradebook, and captures the title."""
    no_new_columns: ClassVar[str] = ""
    """Why a file must not make a column there, and what to do instead."""

    def person_cells(self, member: Member) -> list[str]:
        raise NotImplementedError

    def person(self, member: Member) -> Person:
        return dict(zip(self.person_headings, self.person_cells(member), strict=True))

    def keys(self, people: Sequence[Person]) -> Sequence[str]:
        """The headings by which the platform finds a student. A cell under any of them is enough."""
        return self.id_headings

    def new_column(self, column: Column) -> str:
        return column.title

    def cell(self, grade: AssignmentGrade) -> str:
        return show(grade.points) if grade.is_final else ""

    def cautions(self, columns: Sequence[Column]) -> Iterator[str]:
        yield from ()

    def heading(self, course: Course, column: Column) -> str:
        """A column's heading: the platform's, if a roster showed it, so that no second column is made."""
        for ours, title in product((column.title, column.name), course.platform_columns):
            match = self.column_pattern and re.fullmatch(self.column_pattern, title)
            if match and title_key(match[1]) == title_key(ours):
                return str(title)
        return "" if self.no_new_columns else self.new_column(column)

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        rows = [[*self.person_headings, *(column.title for column in columns)]]
        for index, member in enumerate(members):
            rows.append(self.person_cells(member) + [self.cell(column.grades[index]) for column in columns])
        return rows

    def write(self, name: str, members: Sequence[Member], columns: Sequence[Column]) -> File:
        return File.csv(name, tables.write(self.rows(members, columns)))


class Canvas(Platform):
    name = "Canvas"
    id_headings = "ID", "SIS User ID", "SIS Login ID"
    person_headings = "Student", *id_headings, "Section"
    column_pattern = r"(.*) \(\d+\)"

    def person_cells(self, member: Member) -> list[str]:
        given, family = member.split_name
        number = _student_number(member, member.canvas_id, member.email)
        login = member.username or ("" if number else member.email)
        return [", ".join(filter(None, [family, given])), member.canvas_id, number, login, member.section]

    def new_column(self, column: Column) -> str:
        """The title, or the slug if Canvas would take the title for a total, or its `(2)` for an id."""
        misread = r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)|\s\(\d+\)$"
        return column.name if re.search(misread, column.title) else column.title

    def cell(self, grade: AssignmentGrade) -> str:
        return "EX" if grade.state == State.EXCUSED else super().cell(grade)

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        header, *people = super().rows(members, columns)
        return [header, ["Points Possible", "", "", "", "", *(show(c.max_points) for c in columns)], *people]


class Moodle(Platform):
    name = "Moodle"
    id_headings = "ID number", "Email address"
    person_headings = "First name", "Last name", *id_headings

    def person_cells(self, member: Member) -> list[str]:
        return [*member.split_name, _student_number(member, member.email), member.email]

    def keys(self, people: Sequence[Person]) -> Sequence[str]:
        """Moodle matches on a single column, so this is the one that most students have."""
        return [max(self.id_headings, key=lambda heading: sum(bool(person[heading]) for person in people))]

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        """A column of ids with a gap is left out, so that nobody can choose it in the import form."""
        rows = super().rows(members, columns)
        gaps = {n for n in map(self.person_headings.index, self.id_headings) if not all(r[n] for r in rows)}
        return [[cell for n, cell in enumerate(row) if n not in gaps] for row in rows]


class Blackboard(Platform):
    name = "Blackboard"
    id_headings = ("Username",)
    person_headings = "Last Name", "First Name", "Username", "Student ID"
    column_pattern = r"(.*) \[Total Pts: .*\] \|\d+"
    no_new_columns = (
        "A column without Blackboard's id becomes a text column there, which counts in no total. "
        "Create it in Blackboard, download the gradebook, and import that here as the roster."
    )

    def person_cells(self, member: Member) -> list[str]:
        return [*reversed(member.split_name), member.username, _student_number(member)]

    def cautions(self, columns: Sequence[Column]) -> Iterator[str]:
        for column in columns:
            match = re.search(r"\[Total Pts: ([\d.]+)", column.title)
            if match and match[1] != show(column.max_points):
                yield f"{column.name} has {match[1]} points there and {show(column.max_points)} here."
            if not re.search(r"\|\d+$", column.title):
                yield f"“{column.title}” has no |id, so it becomes a text column, which counts in no total."

    def write(self, name: str, members: Sequence[Member], columns: Sequence[Column]) -> File:
        text = tables.write(self.rows(members, columns), dialect="excel-tab", quote_all=True)
        data = f"\ufeff{text}".encode("utf-16-le")
        return File(f"{name}.xls", "text/tab-separated-values; charset=utf-16", data)


class Brightspace(Platform):
    name = "Brightspace"
    id_headings = "OrgDefinedId", "Username"
    person_headings = *id_headings, "Last Name", "First Name", "Email"

    def person_cells(self, member: Member) -> list[str]:
        ids = _student_number(member, member.email, member.username), member.username
        return [*(text and f"#{text}" for text in ids), *reversed(member.split_name), member.email]

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        header, *people = super().rows(members, columns)
        for index, title in enumerate(header):
            if index >= len(self.person_headings) and " Points Grade" not in title:
                header[index] = f"{title} Points Grade"
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in people)]


PLATFORMS = {"canvas": Canvas(), "moodle": Moodle(), "blackboard": Blackboard(), "brightspace": Brightspace()}
