"""Exporting the gradebook: choosing its columns, and writing it as CSV, xlsx, JSON or a platform's file."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, get_args

from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.format import EXPORT_HEADINGS
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Course, Member
from gamegrader.grader.exports import platform_formats, platform_upload
from gamegrader.grader.exports.platform_formats import Column, Platform
from gamegrader.grader.exports.platform_upload import Exported, GradeTable
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook import grades as service
from gamegrader.grader.gradebook import totals as class_totals
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.gradebook.grades import AssignmentGrade, StudentGrades
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import ZERO, Grade, State
from gamegrader.grader.grading.totals import LeftOut, Total
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.tables import workbooks

Format = Literal["csv", "json", "xlsx", "canvas", "moodle", "blackboard", "brightspace"]
FORMATS = get_args(Format)
TOTAL_HEADINGS = "total", "letter"
_FOR_NOW = LeftOut.NOT_DUE, LeftOut.NOT_RELEASED, LeftOut.BEING_MARKED

Cell = str | Decimal
Totals = Sequence[Total] | None
"""One for each student, if they were asked for."""


class Export(NamedTuple):
    format: str = "csv"
    by: str = "assignment"
    assignments: Sequence[str] = ()
    """Their slugs; by default all."""
    columns: Mapping[str, str] = {}
    """By slug: the heading of the platform's own column."""
    blanks: bool = False
    """A platform's file has a blank where there is no grade, which erases the one there."""
    titles: bool = False
    """Columns are headed with titles, for people. Otherwise they have the ids that programs rely on."""
    totals: bool = False

    @classmethod
    def of(cls, form: str, by: str, slugs: Sequence[str], columns: Sequence[str], **flags: bool) -> "Export":
        named = [column.partition("=") for column in columns]
        if not all(heading for _, _, heading in named):
            raise Refusal("a column is given as SLUG=HEADING")
        return cls(form, by, slugs, {name.strip(): heading.strip() for name, _, heading in named}, **flags)


def export(db: Session, course: Course, asked: Export, split: bool = False) -> File:
    """The export as one file, which with `split` is a ZIP."""
    made = files(db, course, asked)
    if split:
        members = ((file.name, file.data) for file in made.files)
        return File.zip(f"{course.slug}-{asked.format}", members, made.warnings)
    if made.files[1:]:
        raise Refusal(
            "one file would need blank cells, and a blank can erase the grade that the platform has. "
            f"Use --split (in the API, split=true) for a ZIP of {len(made.files)} files without any, "
            "or --blanks (blanks=true) to erase those grades"
        )
    return made.files[0]._replace(warnings=made.warnings)


def files(db: Session, course: Course, asked: Export) -> Exported:
    """The export's files and warnings. Only a platform's format may need more than one file."""
    chosen = [assignments.find(db, course, slug) for slug in dict.fromkeys(asked.assignments)]
    members, columns = db.scalars(courses.students(course)).all(), list[Column]()
    platform = platform_formats.PLATFORMS.get(asked.format)
    published = db.scalars(assignments.of_course(course)).all()
    namesakes = Counter(platform_formats.title_key(other.title) for other in published)

    @cache
    def grades_of(assignment: Assignment) -> dict[int, AssignmentGrade]:
        return dict(
            zip(
                (member.id for member in members), service.of_assignment(db, assignment, members), strict=True
            )
        )

    for assignment in chosen or published:
        is_unique = namesakes[platform_formats.title_key(assignment.title)] == 1
        title = assignment.title if is_unique else f"{assignment.title} - {assignment.slug}"
        # A platform adds up its columns, so it must not get both the parts and their total.
        if asked.by == "part":
            columns += _part_columns(ClassWork(db, assignment, members), title, bool(platform), asked.titles)
        if asked.by == "assignment" or not platform:
            grades = list(grades_of(assignment).values())
            columns.append(Column(assignment.slug, title, assignment.points, grades))
    for name in asked.columns.keys() - {column.name for column in columns}:
        raise NotFound(f"the export has no column “{name}”")
    held = list(_declaration_warnings(members, columns))
    if asked.titles:
        columns = [column._replace(label=column.title) for column in columns]
    table, totals = GradeTable(members, columns), None
    if asked.totals:
        _check_totals_can_be_added(course, published, columns, platform)
        totals = list(
            map(
                class_totals.ClassTotals(db, course, {each: grades_of(each) for each in published}).of,
                members,
            )
        )
        held += _not_counted_yet(totals)
    if not platform:
        return Exported([_WRITERS[asked.format](course, table, totals)], held)
    made = platform_upload.for_platform(platform, course, table, asked.columns, asked.blanks)
    return Exported(made.files, made.warnings + held)


def _check_totals_can_be_added(
    course: Course, published: Sequence[Assignment], columns: Sequence[Column], platform: Platform | None
) -> None:
    if platform:
        raise Refusal(
            f"{platform.name} would add a total to the other grades; export totals as csv, xlsx or json"
        )
    if faults := class_totals.without_weight(course, published):
        raise Refusal(f"{'; '.join(faults)}. If it should not count, give its category a weight of 0")
    for column in columns:
        if str(column).lower() in TOTAL_HEADINGS:
            raise Refusal(f"two columns would be headed “{column}”; export the other assignments only")


def _not_counted_yet(totals: Sequence[Total]) -> Iterator[str]:
    waiting = Counter(
        (item.title, item.left_out) for total in totals for item in total.items if item.left_out in _FOR_NOW
    )
    for (title, why), students in waiting.items():
        yield f"{title} is left out of {students:,} of the totals: {why}."


def _part_columns(work: ClassWork, title: str, for_platform: bool, titles: bool) -> Iterator[Column]:
    """A column for each part, with what it adds to the total. A dropped question has none; the rest scale."""
    policy = work.policy
    if policy.pools and for_platform:
        raise Refusal(
            f"{title} has a pool, so its parts add up to more than its total; export it by assignment"
        )
    everyone = timing.StudentPolicy(None, None, policy.rulings.get(None, ()), not_asked=policy.not_asked(()))
    scales = [(grade, rules.scale(policy, grade.student_policy)) for grade in work.grades.values()]
    for question in (q for q in work.assignment.questions if q.id not in rules.dropped(everyone)):
        for part, points in question.part_points.items():
            worth = points if question.bonus else points * rules.scale(policy, everyone)
            cells = [
                _part_grade(
                    grade, (question.id, part), points if question.bonus else points * scale, for_platform
                )
                for grade, scale in scales
            ]
            name, out_of = f"{question.slug}.{part}", ZERO if question.bonus else worth
            heading = question.heading_of(part) if titles else name
            yield Column(f"{work.assignment.slug}.{name}", f"{title}: {heading}", out_of, cells)


def _part_grade(whole: Grade, key: tuple[int, str], worth: Fraction, for_platform: bool) -> AssignmentGrade:
    part = whole.parts[key]
    if whole.state in (State.EXCUSED, State.AWAITING_DECLARATION) and part.state != State.NOT_ASKED:
        return AssignmentGrade(points=ZERO, max_points=worth, state=whole.state)
    # A platform leaves a blank out of the total, which would reward skipping a part.
    if for_platform and part.state == State.MISSING and whole.state != State.MISSING:
        return AssignmentGrade(points=ZERO, max_points=worth, state=State.MARKED)
    return AssignmentGrade(points=worth * part.score, max_points=worth, state=part.state)


def _declaration_warnings(members: Sequence[Member], columns: Sequence[Column]) -> Iterator[str]:
    held = (
        (member.student_id, column.name.partition(".")[0])
        for column in columns
        for member, grade in zip(members, column.grades, strict=True)
        if grade.state == State.AWAITING_DECLARATION
    )
    for student, slug in dict.fromkeys(held):
        yield f"{student}: {slug} is held at 0 until its declaration is complete."


def _rows(table: GradeTable, totals: Totals, number: Callable[[str], Cell]) -> list[list[Cell]]:
    """The table's cells. Only a final grade is a number, so that nobody files one that may yet rise."""

    def cell(grade: AssignmentGrade) -> Cell:
        if grade.is_final:
            return number(show(grade.points))
        return "" if grade.state == State.MISSING else grade.state.value

    def total_cells(total: Total) -> list[Cell]:
        if total.awaits_marks:
            return [State.AWAITING_STAFF.value, ""]
        return ["" if total.percent is None else number(show(total.percent)), total.letter or ""]

    rows: list[list[Cell]] = [[*EXPORT_HEADINGS, *map(str, table.columns)]]
    for member, *grades in zip(table.members, *(column.grades for column in table.columns), strict=True):
        rows.append([member.student_id, member.name, member.email, *map(cell, grades)])
    if totals is None:
        return rows
    return [
        [*row, *more] for row, more in zip(rows, [TOTAL_HEADINGS, *map(total_cells, totals)], strict=True)
    ]


def _csv(course: Course, table: GradeTable, totals: Totals) -> File:
    return File.csv(course.slug, tables.write([list(map(str, row)) for row in _rows(table, totals, str)]))


def _xlsx(course: Course, table: GradeTable, totals: Totals) -> File:
    return File(f"{course.slug}.xlsx", workbooks.MEDIA_TYPE, workbooks.write(_rows(table, totals, Decimal)))


def _json(course: Course, table: GradeTable, totals: Totals) -> File:
    rows = [
        StudentGrades.of(
            member,
            {column.name: column.grades[row] for column in table.columns},
            totals[row] if totals else None,
        )
        for row, member in enumerate(table.members)
    ]
    text = json.dumps([row.model_dump(mode="json") for row in rows], ensure_ascii=False, indent=2)
    return File(f"{course.slug}.json", "application/json", f"{text}\n".encode())


_WRITERS = {"csv": _csv, "xlsx": _xlsx, "json": _json}
