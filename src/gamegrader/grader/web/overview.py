"""An assignment as staff see it: its questions, releasing, printing and insight."""

from collections import Counter

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue

from gamegrader.generators.documents import to_html
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import operations as batches
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import STAFF
from gamegrader.grader.files.downloads import File
from gamegrader.grader.gradebook import answer_keys, columns, loading
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.hand_marking import progress
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight.operations import REPORTS
from gamegrader.grader.paper import operations as paper
from gamegrader.grader.publishing import operations as publishing
from gamegrader.grader.records import to_do
from gamegrader.grader.submissions import operations as submissions
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web import pagination
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import add_download, run

blueprint = APIBlueprint("overview", __name__, enable_openapi=False)


@page(blueprint, "GET", f"{ASSIGNMENT}/overview", STAFF)
def summary(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        dropped = rules.dropped(timing.StudentPolicy(None, None, loading.rulings(db, assignment.id)))
        everyone = db.scalars(courses.students(who.course)).all()
        return show(
            "staff/assignment.html",
            assignment=assignment,
            own=to_do.of_assignment(db, assignment),
            mean=columns.mean(list(columns.of_class(db, assignment, everyone).values())),
            sample=everyone and everyone[0],
            dropped=dropped,
        )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/release", submissions.release.roles)
def release(who: Caller, slug: str) -> ResponseReturnValue:
    """It cannot be undone, so it asks first."""
    if is_posted():
        run(submissions.release, who, slug=slug, solutions=(solutions := is_posted("solutions")))
        flash("Solutions are open to those who can no longer submit." if solutions else "Marks are released.")
        return redirect_to(".summary")
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        grades = columns.of_class(db, assignment, db.scalars(courses.students(who.course)).all())
        return show(
            "staff/release.html",
            assignment=assignment,
            what="solutions" if "solutions" in request.args else "marks",
            counts=progress.counts(db, assignment),
            states=Counter(grade.state for grade in grades.values()),
        )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/withdrawal", publishing.withdraw.roles)
def withdrawal(who: Caller, slug: str) -> ResponseReturnValue:
    if not is_posted():
        with site().read() as db:
            return show("staff/withdraw.html", assignment=assignments.find(db, who.course, slug))
    is_restoring = is_posted("restore")
    run(publishing.restore if is_restoring else publishing.withdraw, who, slug=slug)
    flash("The assignment is back, with all its work." if is_restoring else "The assignment is withdrawn.")
    return redirect_to(".summary")


@page(blueprint, "GET POST", f"{ASSIGNMENT}/print", STAFF)
def print_papers(who: Caller, slug: str) -> ResponseReturnValue:
    if is_posted():
        with showing_refusals():
            values: dict[str, object] = {"paper": typed("paper"), "section": typed("section") or None}
            if is_posted("feedback"):
                return redirect_to(
                    "job.follow", job_id=run(paper.print_feedback, who, slug=slug, **values).id
                )
            values.update(
                solutions=is_posted("solutions"),
                rehearsal=is_posted("rehearsal"),
                spares=typed("spares") or None,
                each=bool(typed("each")),
            )
            return redirect_to("job.follow", job_id=run(paper.print_papers, who, slug=slug, **values).id)
    with site().read() as db:
        sections = pagination.sections(db.scalars(courses.students(who.course)).all())
        return show("staff/print.html", assignment=assignments.find(db, who.course, slug), sections=sections)


add_download(blueprint, "template", f"{ASSIGNMENT}/template", batches.template)
add_download(blueprint, "download", f"{ASSIGNMENT}/file", publishing.download)


@page(blueprint, "GET", f"{ASSIGNMENT}/key", STAFF)
def key(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        table = answer_keys.as_csv(db, assignments.find(db, who.course, slug), may_solve=False)
    return attachment(File.csv(f"{slug}-key", table))


@page(blueprint, "GET", f"{ASSIGNMENT}/insight/<name>", STAFF)
def insight(who: Caller, slug: str, name: str) -> ResponseReturnValue:
    if name not in REPORTS:
        raise NotFound("there is no such report")
    report = run(REPORTS[name], who, slug=slug)
    if "svg" in request.args:
        return attachment(report.svg())
    tables, charts = to_html(report.document()), to_html(report.charts().apart())
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        return show("staff/insight.html", assignment=assignment, name=name, tables=tables, charts=charts)
