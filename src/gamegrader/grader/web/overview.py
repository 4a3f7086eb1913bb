"""An assignment as staff see it: releasing, printing, insight, and each grade's history."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue

from gamegrader.generators.documents import to_html
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import sheets
from gamegrader.grader.db.models import INSTRUCTORS, STAFF
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import rules
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight import fairness, results, sharing
from gamegrader.grader.paper import printing
from gamegrader.grader.records import history as histories
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import listing
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import go, is_posted, kept, show, typed

blueprint = APIBlueprint("overview", __name__, enable_openapi=False)

_REPORTS = {
    "fairness": fairness.of_published,
    "results": results.of_assignment,
    "sharing": sharing.of_assignment,
}


@page(blueprint, "GET", f"{ASSIGNMENT}/overview", STAFF)
def summary(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        unanswered = sum(not appeal.replied_at for appeal in db.scalars(appeals.appeals(assignment)))
        dropped = rules.dropped(rules.StudentPolicy(None, None, loading.rulings(db, assignment.id)))
        return show("staff/assignment.html", assignment=assignment, unanswered=unanswered, dropped=dropped)


@page(blueprint, "POST", f"{ASSIGNMENT}/release", INSTRUCTORS)
def release(who: Caller, slug: str) -> ResponseReturnValue:
    with site().write() as db:
        assignment = assignments.lock(db, assignments.find(db, who.course, slug).id)
        assignments.release(db, assignment, who.name, is_posted("solutions"))
    flash(
        "Solutions are open to those who can no longer submit."
        if is_posted("solutions")
        else "Marks are released."
    )
    return go(".summary")


@page(blueprint, "GET POST", f"{ASSIGNMENT}/print", STAFF)
def print_papers(who: Caller, slug: str) -> ResponseReturnValue:
    if is_posted():
        with kept(), site().write() as db:
            given: dict[str, object] = {"paper": typed("paper"), "section": typed("section") or None}
            if not is_posted("feedback"):
                given |= {
                    "solutions": is_posted("solutions"),
                    "spares": typed("spares") or None,
                    "each": bool(typed("each")),
                }
            asked = validate(printing.Whose if is_posted("feedback") else printing.Printing, given, "")
            return go(
                "job.follow", job_id=printing.request(db, assignments.find(db, who.course, slug), asked).id
            )
    with site().read() as db:
        sections = listing.students(db, who.course).sections
        return show("staff/print.html", assignment=assignments.find(db, who.course, slug), sections=sections)


@page(blueprint, "GET", f"{ASSIGNMENT}/template", STAFF)
def template(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        return attachment(sheets.template(db, assignments.find(db, who.course, slug)))


@page(blueprint, "GET", f"{ASSIGNMENT}/key", STAFF)
def key(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        return attachment(
            File.csv(
                f"{slug}-key", answer_keys.as_csv(db, assignments.find(db, who.course, slug), may_solve=False)
            )
        )


@page(blueprint, "GET", f"{ASSIGNMENT}/insight/<name>", STAFF)
def insight(who: Caller, slug: str, name: str) -> ResponseReturnValue:
    if name not in _REPORTS:
        raise NotFound("there is no such report")
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        report = _REPORTS[name](db, assignment)
        if "svg" in request.args:
            return attachment(report.svg())
        return show(
            "staff/insight.html",
            assignment=assignment,
            name=name,
            tables=to_html(report.document()),
            charts=to_html(report.charts().apart()),
        )


@page(blueprint, "GET", f"{ASSIGNMENT}/history", STAFF)
def history(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        student = who.student(db, request.args.get("student"), even_if_withdrawn=True)
        return show(
            "staff/history.html",
            assignment=assignment,
            student=student,
            story=histories.history(db, assignment, student),
        )
