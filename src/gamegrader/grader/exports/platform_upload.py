"""Which grades go into the files for a platform, so that importing them harms none that it has.

A blank cell erases a grade there, and no cell means “leave this one”. So a student without a grade is left
out, and two columns share a file only if the same students have a grade in both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gamegrader.grader.db.models import Course, Member
from gamegrader.grader.exports.platform_formats import Column, Platform
from gamegrader.grader.files.downloads import File
from gamegrader.grader.support.errors import Refusal

MOST_IDS_LISTED = 10


class GradeTable(NamedTuple):
    members: Sequence[Member]
    columns: Sequence[Column]

    def only(self, rows: Sequence[int]) -> "GradeTable":
        """The table with only the students in these rows."""
        columns = [column._replace(grades=[column.grades[row] for row in rows]) for column in self.columns]
        return GradeTable([self.members[row] for row in rows], columns)


class Exported(NamedTuple):
    files: list[File]
    warnings: list[str]


def for_platform(
    platform: Platform, course: Course, table: GradeTable, headings: Mapping[str, str], blanks: bool
) -> Exported:
    """The files to upload to a platform, with warnings. `headings` are those that staff gave, by column."""
    warnings: list[str] = []
    table = _known_students(platform, table, warnings)
    table = table._replace(columns=_with_headings(platform, course, table.columns, headings, warnings))
    warnings += [*platform.cautions(table.columns), *_without_a_grade(platform, table, blanks)]
    tables = [table] if blanks else _without_blanks(platform, table)
    stem = f"{course.slug}-{platform.name.lower()}"
    stems = [f"{stem}-{part.columns[0].name}" for part in tables] if tables[1:] else [stem]
    return Exported([platform.write(name, *part) for name, part in zip(stems, tables, strict=True)], warnings)


def _known_students(platform: Platform, table: GradeTable, warnings: list[str]) -> GradeTable:
    """Leaves out students who have no id there: a platform would stop, or guess whose the row is."""
    people = [platform.person(member) for member in table.members]
    keys = platform.keys(people)
    is_known = [any(person[key] for key in keys) for person in people]
    wanted, remedy = " or ".join(keys), f"{platform.name}'s own list of students as the roster"
    if people and not any(is_known):
        raise Refusal(f"no student has the {wanted} that {platform.name} finds them by; import {remedy}")
    if unknown := [member for member, known in zip(table.members, is_known, strict=True) if not known]:
        who = f"{len(unknown):,} ({_ids(unknown)})"
        warning = f"Left out, with no {wanted} for {platform.name} to find them by: {who}. Import {remedy}."
        warnings.append(warning)
    return table.only([row for row, known in enumerate(is_known) if known])


def _with_headings(
    platform: Platform,
    course: Course,
    columns: Sequence[Column],
    given: Mapping[str, str],
    warnings: list[str],
) -> list[Column]:
    """The columns, each with the platform's heading as its title."""
    headed = [col._replace(title=given.get(col.name) or platform.heading(course, col)) for col in columns]
    kept = [col for col in headed if col.title]
    if left_out := ", ".join(str(col) for col in headed if not col.title):
        if not kept:
            raise Refusal(f"we know of no column there for {left_out}. {platform.no_new_columns}")
        warnings.append(f"Left out: {left_out}. {platform.no_new_columns}")
    if repeated := [heading for heading, count in Counter(col.title for col in kept).items() if count > 1]:
        raise Refusal(f"two columns would be headed “{repeated[0]}”; give one a heading of its own")
    return kept


def _without_blanks(platform: Platform, table: GradeTable) -> list[GradeTable]:
    by_students = defaultdict[tuple[int, ...], list[Column]](list)
    for column in table.columns:
        if rows := tuple(row for row, grade in enumerate(column.grades) if platform.cell(grade)):
            by_students[rows].append(column)
    tables = [GradeTable(table.members, columns).only(rows) for rows, columns in by_students.items()]
    return tables or [table.only([])]


def _without_a_grade(platform: Platform, table: GradeTable, blanks: bool) -> Iterator[str]:
    for column in table.columns:
        by_state = defaultdict(list)
        for member, grade in zip(table.members, column.grades, strict=True):
            if not platform.cell(grade):
                by_state[grade.state].append(member)
        who = ", ".join(f"{len(group):,} {state} ({_ids(group)})" for state, group in by_state.items())
        if who and blanks:
            yield f"{column} is blank for {who}. That can erase what {platform.name} has for them."
        elif who:
            yield f"{column} is left out for {who}. {platform.name} keeps what it has for them."


def _ids(members: Sequence[Member]) -> str:
    ids = [str(member.student_id) for member in members[:MOST_IDS_LISTED]]
    return ", ".join(ids) + (", …" if members[MOST_IDS_LISTED:] else "")
