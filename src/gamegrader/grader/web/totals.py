"""The form for how a course's total is worked out, and the page of one student's total."""

from collections.abc import Sequence
from typing import NamedTuple

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, Assignment
from gamegrader.grader.gradebook.totals import without_weight
from gamegrader.grader.grading.points import exactly
from gamegrader.grader.grading.totals import Scheme
from gamegrader.grader.http.context import site
from gamegrader.grader.submissions import showing
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.totals.operations import change_scheme
from gamegrader.grader.totals.scheme_input import SchemeView, table_of, without_repeats
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("totals", __name__, enable_openapi=False)

BLANK_ROWS = 2


class Row(NamedTuple):
    """A category, as its boxes have it."""

    name: str = ""
    weight: str = ""
    drop_lowest: str = ""


@page(blueprint, "GET", f"{COURSE}/total", EVERYONE)
def of_student(who: Caller) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return redirect_to("gradebook.grades")
    with site().read() as db:
        student = who.student(db, request.args.get("student"))
        total = showing.course_total(who.course, showing.of_course(db, who.course, student, who.is_staff))
    return show("student/total.html", total=total, student=student, scheme=Scheme.of(who.course.scheme))


@page(blueprint, "GET POST", f"{COURSE}/scheme", INSTRUCTORS)
def scheme(who: Caller) -> ResponseReturnValue:
    current = Scheme.of(who.course.scheme)
    with site().read() as db:
        published = db.scalars(assignments.of_course(who.course)).all()
    rows, revision = _rows(current, published), SchemeView.of(current).revision
    if is_posted():
        typed_rows = zip(*(map(str.strip, request.form.getlist(name)) for name in Row._fields), strict=False)
        rows = list(map(Row._make, typed_rows))
        with showing_refusals():
            _save(who, rows)
            flash("Saved.")
            return redirect_to(".scheme")
    # With today's revision, since a stale form's refusal has shown what a colleague saved.
    return show(
        "staff/scheme.html",
        rows=rows,
        letters="\n".join(f"{letter} = {exactly(least)}" for letter, least in current.letters.items()),
        revision=revision,
        published=published,
        warnings=without_weight(who.course, published),
    )


def _rows(current: Scheme, published: Sequence[Assignment]) -> list[Row]:
    """The scheme's categories, then those that only assignments name, then room for more."""
    rows = {
        name.casefold(): Row(name, exactly(weight), str(drop or ""))
        for name, weight, drop in current.categories
    }
    for assignment in (each for each in published if each.category):
        rows.setdefault(assignment.category.casefold(), Row(assignment.category))
    return [*rows.values(), *[Row()] * BLANK_ROWS]


def _save(who: Caller, rows: Sequence[Row]) -> None:
    if any(not row.name and (row.weight or row.drop_lowest) for row in rows):
        raise Refusal("give each category a name")
    run(
        change_scheme,
        who,
        weights=without_repeats("weights", ((row.name, row.weight) for row in rows if row.weight)),
        drop_lowest={row.name: row.drop_lowest for row in rows if row.drop_lowest not in ("", "0")},
        letters=table_of("letters", typed("letters").splitlines()),
        based_on=typed("based_on"),
    )
