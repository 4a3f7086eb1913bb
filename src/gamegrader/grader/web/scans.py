"""Scanned papers: uploading them, settling what waits, and each student's own pages."""

from apiflask import APIBlueprint
from flask import Response, flash, request
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments.operations import ADJUST
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import batch_subject, unfinished
from gamegrader.grader.db.models import EVERYONE, STAFF
from gamegrader.grader.files.downloads import File
from gamegrader.grader.http.context import context_of, site
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.scanning import operations, report, settling, stack
from gamegrader.grader.submissions.showing import viewing
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("scans", __name__, enable_openapi=False)

SCANS = f"{ASSIGNMENT}/scans"


@page(blueprint, "GET POST", SCANS, STAFF)
def listed(who: Caller, slug: str) -> ResponseReturnValue:
    if is_posted("aside") or is_posted("blank") or is_posted("place") or is_posted("match"):
        with showing_refusals():
            _settle(who, slug)
            return redirect_to(".listed")
    elif is_posted():
        with showing_refusals("file"), site().write() as db:
            uploads = [each for each in request.files.getlist("file") if each.filename]
            if not (
                files := [File(str(each.filename)[-200:], each.mimetype, each.read()) for each in uploads]
            ):
                raise Refusal("choose a file")
            assignment = assignments.find(db, who.course, slug)
            job = operations.request_scan(db, context_of(who), assignment, files, is_posted("dry-run"))
            return redirect_to("job.follow", job_id=job.id)
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        batches = scan_batches.standing(db, assignment.id).values()
        return show(
            "staff/scans.html",
            assignment=assignment,
            report=report.of_assignment(db, assignment),
            batch=next(iter(batches), None),
            is_busy=any(unfinished(db, batch_subject(batch.id)) for batch in batches),
        )


def _settle(who: Caller, slug: str) -> None:
    if is_posted("match"):
        reason = "The name on the scanned paper"
        done = run(
            ADJUST["use-spare"], who, slug=slug, code=typed("spare"), student=typed("student"), reason=reason
        )
        flash(f"{done.description}.")
    elif is_posted("blank"):
        run(operations.count_as_blank, who, slug=slug, student=typed("student"), number=typed("number"))
    elif is_posted("place"):
        given = {"paper": typed("paper"), "number": typed("number")}
        run(operations.place_page, who, slug=slug, page_id=request.form.get("page", 0, type=row_id), **given)
    else:
        for page_id in request.form.getlist("page", type=row_id):
            run(operations.set_page_aside, who, slug=slug, page_id=page_id)


@page(blueprint, "GET", f"{SCANS}/pages/<int:page_id>", STAFF)
def page_picture(who: Caller, slug: str, page_id: int) -> ResponseReturnValue:
    return _shown(run(operations.page_picture, who, slug=slug, page_id=page_id))


@page(blueprint, "GET", f"{SCANS}/papers/<code>", STAFF)
def of_paper(who: Caller, slug: str, code: str) -> ResponseReturnValue:
    """The pages of a paper that is nobody's yet, or is one of two. With `name`, only its name box."""
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        if not (paper := next((p for p in stack.papers(db, assignment) if p.printed.code == code), None)):
            raise NotFound("no page of that paper has been scanned")
        if "name" in request.args:
            return _shown(settling.picture(paper.pictures().get(1), paper.printed.layout["name_box"]))
        return show("staff/scanned-pages.html", assignment=assignment, paper=paper)


@page(blueprint, "GET", f"{ASSIGNMENT}/marking/<int:item_id>/picture", STAFF)
def item_picture(who: Caller, slug: str, item_id: int) -> ResponseReturnValue:
    return _shown(run(operations.item_picture, who, item_id=item_id))


@page(blueprint, "GET", f"{ASSIGNMENT}/paper", EVERYONE)
def own_paper(who: Caller, slug: str) -> ResponseReturnValue:
    person = request.args.get("student")
    paper = run(operations.read_paper, who, slug=slug, student=person)
    with viewing(site(), who, slug, person) as viewer:
        assignment = viewer.assignment()
        parts = {
            f"{q.id}.{part.name}": (n, q, part)
            for n, q in enumerate(assignment.questions, 1)
            for part in q.parts
        }
        return show(
            "student/paper.html", assignment=assignment, student=viewer.student, paper=paper, parts=parts
        )


@page(blueprint, "POST", f"{SCANS}/readings", STAFF)
def transcribe(who: Caller, slug: str) -> ResponseReturnValue:
    given = {name: typed(name) for name in ("student", "part", "text", "replaces")}
    run(operations.transcribe, who, slug=slug, **given)
    flash("That is being marked.")
    return redirect_to(".own_paper", student=given["student"], _anchor=given["part"])


@page(blueprint, "GET", f"{ASSIGNMENT}/paper/page", EVERYONE)
def own_page(who: Caller, slug: str) -> ResponseReturnValue:
    given = {name: request.args.get(name) for name in ("student", "number")}
    return _shown(run(operations.read_paper_page, who, slug=slug, **given))


def _shown(picture: File) -> Response:
    """We made the picture, so it is safe to show in place."""
    return Response(picture.data, content_type=picture.media_type)
