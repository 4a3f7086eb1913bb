"""The files that learning platforms import grades from."""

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
    most: Fraction
    grades: Sequence[AssignmentGrade]


def title_key(title: str) -> tuple[str, ...]:
    """`HW 1` and `hw1` are one title, but `Quiz 1.2` and `Quiz 12` are two."""
    return tables.heading(title), *re.findall(r"\d+", title)


def _number(member: Member, *stand_ins: str) -> str:
    """The student number, unless the id here is something else for want of one."""
    student_id = member.student_id or ""
    return "" if student_id in stand_ins or is_alias(student_id) else student_id


class Platform:
    name: ClassVar[str]
    person_headings: ClassVar[tuple[str, ...]]
    id_headings: ClassVar[tuple[str, ...]]
    own_column: ClassVar[str | None] = None
    """Matches the heading of a column in its own gradebook, and captures the title."""
    no_new_columns: ClassVar[str] = ""
    """Why a file must not make a column there, and what to do instead."""

    def person_cells(self, member: Member) -> list[str]:
        raise NotImplementedError

    def person(self, member: Member) -> Person:
        return dict(zip(self.person_headings, self.person_cells(member), strict=True))

    def keys(self, people: Sequence[Person]) -> Sequence[str]:
        """It finds a student who has a cell under any of these headings."""
        return self.id_headings

    def new_column(self, column: Column) -> str:
        return column.title

    def cell(self, grade: AssignmentGrade) -> str:
        return show(grade.points) if grade.is_final else ""

    def cautions(self, columns: Sequence[Column]) -> Iterator[str]:
        yield from ()

    def heading(self, course: Course, column: Column) -> str:
        """The platform's own, if a roster showed one of this name, so that no second column is made."""
        for ours, title in product((column.title, column.name), course.platform_columns):
            found = self.own_column and re.fullmatch(self.own_column, title)
            if found and title_key(found[1]) == title_key(ours):
                return str(title)
        return "" if self.no_new_columns else self.new_column(column)

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        people = (
            [*self.person_cells(m), *(self.cell(c.grades[n]) for c in columns)] for n, m in enumerate(members)
        )
        return [[*self.person_headings, *(column.title for column in columns)], *people]

    def write(self, name: str, members: Sequence[Member], columns: Sequence[Column]) -> File:
        return File.csv(name, tables.write(self.rows(members, columns)))


class Canvas(Platform):
    name = "Canvas"
    id_headings = "ID", "SIS User ID", "SIS Login ID"
    person_headings = "Student", *id_headings, "Section"
    own_column = r"(.*) \(\d+\)"

    def person_cells(self, member: Member) -> list[str]:
        given, family = member.split_name
        number = _number(member, member.canvas_id, member.email)
        login = member.username or ("" if number else member.email)
        return [", ".join(filter(None, [family, given])), member.canvas_id, number, login, member.section]

    def new_column(self, column: Column) -> str:
        """It skips a heading with the words of one of its totals, and reads `(2)` as another column's id."""
        misread = r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)|\s\(\d+\)$"
        return column.name if re.search(misread, column.title) else column.title

    def cell(self, grade: AssignmentGrade) -> str:
        return "EX" if grade.state == State.EXCUSED else super().cell(grade)

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        header, *people = super().rows(members, columns)
        return [header, ["Points Possible", "", "", "", "", *(show(one.most) for one in columns)], *people]


class Moodle(Platform):
    name = "Moodle"
    id_headings = "ID number", "Email address"
    person_headings = "First name", "Last name", *id_headings

    def person_cells(self, member: Member) -> list[str]:
        return [*member.split_name, _number(member, member.email), member.email]

    def keys(self, people: Sequence[Person]) -> Sequence[str]:
        """One column has to serve for everyone."""
        return [max(self.id_headings, key=lambda heading: sum(bool(one[heading]) for one in people))]

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        """A column of ids with a gap is left out, so that nobody can choose it in the import form."""
        rows = super().rows(members, columns)
        gaps = {n for n in map(self.person_headings.index, self.id_headings) if not all(r[n] for r in rows)}
        return [[cell for n, cell in enumerate(row) if n not in gaps] for row in rows]


class Blackboard(Platform):
    name = "Blackboard"
    id_headings = ("Username",)
    person_headings = "Last Name", "First Name", "Username", "Student ID"
    own_column = r"(.*) \[Total Pts: .*\] \|\d+"
    no_new_columns = (
        "A column without Blackboard's id becomes a text column there, which counts in no total. "
        "Create it in Blackboard, download the gradebook, and import that here as the roster."
    )

    def person_cells(self, member: Member) -> list[str]:
        return [*reversed(member.split_name), member.username, _number(member)]

    def cautions(self, columns: Sequence[Column]) -> Iterator[str]:
        for column in columns:
            found = re.search(r"\[Total Pts: ([\d.]+)", column.title)
            if found and found[1] != show(column.most):
                yield f"{column.name} has {found[1]} points there and {show(column.most)} here."
            if not re.search(r"\|\d+$", column.title):
                yield f"“{column.title}” has no |id, so it becomes a text column, which counts in no total."

    def write(self, name: str, members: Sequence[Member], columns: Sequence[Column]) -> File:
        text = tables.write(self.rows(members, columns), dialect="excel-tab", quote_all=True)
        return File(
            f"{name}.xls", "text/tab-separated-values; charset=utf-16", f"\ufeff{text}".encode("utf-16-le")
        )


class Brightspace(Platform):
    name = "Brightspace"
    id_headings = "OrgDefinedId", "Username"
    person_headings = *id_headings, "Last Name", "First Name", "Email"

    def person_cells(self, member: Member) -> list[str]:
        ids = _number(member, member.email, member.username), member.username
        return [*(text and f"#{text}" for text in ids), *reversed(member.split_name), member.email]

    def rows(self, members: Sequence[Member], columns: Sequence[Column]) -> list[list[str]]:
        items = [
            one if " Points Grade" in one.title else one._replace(title=f"{one.title} Points Grade")
            for one in columns
        ]
        header, *people = super().rows(members, items)
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in people)]


PLATFORMS = {"canvas": Canvas(), "moodle": Moodle(), "blackboard": Blackboard(), "brightspace": Brightspace()}
