"""The files that learning platforms import grades from."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import ClassVar, NamedTuple

from gamegrader.grader import tables
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.gradebook.rules import State
from gamegrader.grader.gradebook.service import AssignmentGrade

MOST_IDS_LISTED = 5


class Column(NamedTuple):
    name: str
    title: str
    most: Fraction
    grades: Sequence[AssignmentGrade]


def title_key(title: str) -> tuple[str, ...]:
    """`HW 1` and `hw1` are one title, but `Quiz 1.2` and `Quiz 12` are two."""
    return tables.heading(title), *re.findall(r"\d+", title)


class Platform:
    person_headings: ClassVar[tuple[str, ...]]
    own_column: ClassVar[str | None] = None
    """Matches the heading of a column in its own gradebook, and captures the title."""

    def person(self, member: Member) -> list[str]:
        raise NotImplementedError

    def new_column(self, column: Column) -> str:
        return column.title

    def cell(self, grade: AssignmentGrade) -> str:
        return show(grade.points) if grade.is_final else ""

    def cautions(
        self, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> Iterator[str]:
        yield from ()

    def heading(self, course: Course, column: Column) -> str:
        """The platform's own, if a roster showed one of this name, so that no second column is made."""
        for ours, title in product((column.title, column.name), course.platform_columns):
            found = self.own_column and re.fullmatch(self.own_column, title)
            if found and title_key(found[1]) == title_key(ours):
                return str(title)
        return self.new_column(column)

    def rows(
        self, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> list[list[str]]:
        people = (
            [*self.person(m), *(self.cell(c.grades[n]) for c in columns)] for n, m in enumerate(members)
        )
        return [[*self.person_headings, *titles], *people]

    def write(
        self, name: str, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> File:
        return File.csv(name, tables.write(self.rows(members, columns, titles)))


class Canvas(Platform):
    person_headings = "Student", "ID", "SIS User ID", "SIS Login ID", "Section"
    own_column = r"(.*) \(\d+\)"

    def person(self, member: Member) -> list[str]:
        given, family = member.split_name
        number = "" if member.student_id in (member.canvas_id, member.email) else member.student_id
        login = member.username or ("" if number else member.email)
        return [", ".join(filter(None, [family, given])), member.canvas_id, number, login, member.section]

    def cell(self, grade: AssignmentGrade) -> str:
        return "EX" if grade.state == State.EXCUSED else super().cell(grade)

    def rows(
        self, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> list[list[str]]:
        header, *people = super().rows(members, columns, titles)
        return [header, ["Points Possible", "", "", "", "", *(show(one.most) for one in columns)], *people]


class Moodle(Platform):
    person_headings = "First name", "Last name", "ID number", "Email address"

    def person(self, member: Member) -> list[str]:
        return [
            *member.split_name,
            "" if member.student_id == member.email else member.student_id,
            member.email,
        ]


class Blackboard(Platform):
    person_headings = "Last Name", "First Name", "Username", "Student ID"
    own_column = r"(.*) \[Total Pts: .*\] \|\d+"

    def person(self, member: Member) -> list[str]:
        return [*reversed(member.split_name), member.username, member.student_id]

    def new_column(self, column: Column) -> str:
        return f"{column.title} [Total Pts: {show(column.most)} Score]"

    def cautions(
        self, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> Iterator[str]:
        for column, title in zip(columns, titles, strict=True):
            found = re.search(r"\[Total Pts: ([\d.]+)", title)
            if found and found[1] != show(column.most):
                yield f"{column.name} has {found[1]} points there and {show(column.most)} here."
        if ids := [member.student_id for member in members if not member.username]:
            listed = ", ".join(ids[:MOST_IDS_LISTED]) + (", …" if len(ids) > MOST_IDS_LISTED else "")
            yield f"Blackboard needs usernames, and {len(ids):,} have none ({listed}); import its roster."

    def write(
        self, name: str, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> File:
        text = tables.write(self.rows(members, columns, titles), dialect="excel-tab", quote_all=True)
        return File(
            f"{name}.xls", "text/tab-separated-values; charset=utf-16", f"\ufeff{text}".encode("utf-16-le")
        )


class Brightspace(Platform):
    person_headings = "OrgDefinedId", "Username", "Last Name", "First Name", "Email"

    def person(self, member: Member) -> list[str]:
        number = "" if member.student_id in (member.email, member.username) else member.student_id
        ids = [text and f"#{text}" for text in (number, member.username)]
        return [*ids, *reversed(member.split_name), member.email]

    def rows(
        self, members: Sequence[Member], columns: Sequence[Column], titles: list[str]
    ) -> list[list[str]]:
        items = [title if " Points Grade" in title else f"{title} Points Grade" for title in titles]
        header, *people = super().rows(members, columns, items)
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in people)]


PLATFORMS = {"canvas": Canvas(), "moodle": Moodle(), "blackboard": Blackboard(), "brightspace": Brightspace()}
