"""The gradebook, and exporting it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from apiflask import APIBlueprint
from flask import request
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import STAFF, Member
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.files import downloads
from gamegrader.grader.gradebook import columns
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.gradebook.totals import ClassTotals, without_weight
from gamegrader.grader.grading.rules import ZERO, State
from gamegrader.grader.grading.totals import LeftOut, Total
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.web import pagination
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import is_posted, show, showing_refusals, typed

blueprint = APIBlueprint("gradebook", __name__, enable_openapi=False)

FORMATS = {
    "xlsx": "Excel",
    "csv": "CSV",
    "canvas": "Canvas",
    "moodle": "Moodle",
    "blackboard": "Blackboard",
    "brightspace": "Brightspace",
    "json": "JSON, for programs",
}
_UNMARKED = State.AWAITING_STAFF, State.MARKING


@dataclass
class Row:
    member: Member
    grades: dict[str, AssignmentGrade]
    """By the assignment's slug."""
    totals: ClassTotals

    @cached_property
    def total(self) -> Total:
        """Only for the rows that are shown, unless they are sorted by it."""
        return self.totals.of(self.member)

    def has_time_for(self, slug: str) -> bool:
        return any((item.slug, item.left_out) == (slug, LeftOut.NOT_DUE) for item in self.total.items)


@page(blueprint, "GET", f"{COURSE}/gradebook", STAFF)
def grades(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        everyone = courses.in_name_order(db.scalars(courses.students(who.course)))
        published = db.scalars(assignments.of_course(who.course)).all()
        graded = {each: columns.of_class(db, each, everyone) for each in published}
        totals = ClassTotals(db, who.course, graded)
    by_slug = {each.slug: column for each, column in graded.items()}
    found = pagination.searched(everyone)
    rows = [Row(m, {slug: column[m.id] for slug, column in by_slug.items()}, totals) for m in found]
    rows = _sorted(list(filter(_is_wanted, rows)))
    paged = pagination.Paged.of(len(rows))
    return show(
        "staff/gradebook.html",
        assignments=published,
        has_students=bool(everyone),
        sections=pagination.sections(everyone),
        rows=rows[paged.rows],
        paged=paged,
        means={slug: columns.mean([row.grades[slug] for row in rows]) for slug in by_slug},
        warnings=without_weight(who.course, published),
    )


def _is_wanted(row: Row) -> bool:
    """`show` is `unmarked`, or `missing` and an assignment's slug."""
    wanted, _, slug = request.args.get("show", "").partition(" ")
    if wanted == "unmarked":
        return any(grade.state in _UNMARKED for grade in row.grades.values())
    return slug not in row.grades or row.grades[slug].state == State.MISSING


def _sorted(rows: list[Row]) -> list[Row]:
    """They come by name. `sort` is `section`, `total`, or `grade` and an assignment's slug."""
    by, _, slug = request.args.get("sort", "").partition(" ")
    is_down = request.args.get("order") == "down"

    def key(row: Row) -> tuple[str | bool, Fraction]:
        if grade := row.grades.get(slug):
            return grade.state not in (State.MISSING, State.EXCUSED), grade.points
        if by == "section":
            return row.member.section, ZERO
        return row.total.percent is not None, row.total.percent or ZERO

    if by in ("section", "total", "grade"):
        return sorted(rows, key=key, reverse=is_down)
    return rows[::-1] if is_down else rows


@page(blueprint, "GET POST", f"{COURSE}/export", STAFF)
def export(who: Caller) -> ResponseReturnValue:
    made, warnings = [], list[str]()
    if is_posted():
        with showing_refusals():
            if typed("format") not in gradebook_file.FORMATS:
                raise Refusal("format: choose one")
            only = list(filter(None, request.form.getlist("only")))
            blanks, titles = bool(typed("blanks")), typed("headings") == "titles"
            wanted = gradebook_file.Export(
                typed("format"), typed("by"), only, blanks=blanks, titles=titles, totals=bool(typed("totals"))
            )
            with site().read() as db:
                files, warnings = gradebook_file.files(db, who.course, wanted)
            warnings += _unfinished(who, only) if wanted.format in ("xlsx", "csv") else []
            with site().write() as db:
                made = [downloads.keep(db, who.course.id, file) for file in files]
    with site().read() as db:
        offered = {each.slug: each.title for each in db.scalars(assignments.of_course(who.course))}
    return show("staff/export.html", offered=offered, formats=FORMATS, made=made, warnings=warnings)


def _unfinished(who: Caller, only: Sequence[str]) -> list[str]:
    warnings = []
    with site().read() as db:
        everyone = db.scalars(courses.students(who.course)).all()
        for each in db.scalars(assignments.of_course(who.course)).all():
            grades = (
                columns.of_class(db, each, everyone).values() if each.slug in (only or [each.slug]) else ()
            )
            if count := sum(grade.state in _UNMARKED for grade in grades):
                warnings.append(
                    f"{each.title}: {count:,} not yet marked, which the file says in place of a grade."
                )
    return warnings
