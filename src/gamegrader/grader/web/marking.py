"""Marking by hand, and answering appeals."""

from collections import Counter
from contextlib import suppress
from http import HTTPStatus

from apiflask import APIBlueprint
from flask import flash, g, request
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.appeals.operations import answer_appeal, record_appeal
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import STAFF
from gamegrader.grader.hand_marking import marks, queue, views
from gamegrader.grader.hand_marking.operations import mark
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed
from gamegrader.grader.web.operations import add_form, run

blueprint = APIBlueprint("markers", __name__, enable_openapi=False)


@page(blueprint, "GET POST", f"{ASSIGNMENT}/marking", STAFF)
def waiting(who: Caller, slug: str) -> ResponseReturnValue:
    if is_posted():
        return _next(who, slug, typed("question"))
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        entries = views.entries(db, assignment, queue.waiting(db, assignment))
        held = [entry for entry in entries if entry.claimed_by == who.name]
        counts, blank = Counter(entry.question for entry in entries), queue.never_entered(db, assignment)
        return show("staff/queue.html", assignment=assignment, counts=counts, held=held, blank=blank)


@page(blueprint, "GET POST", f"{ASSIGNMENT}/marking/<int:item_id>", STAFF)
def item(who: Caller, slug: str, item_id: int) -> ResponseReturnValue:
    with site().read() as db:
        question = queue.find(db, who.course, item_id).submission.instance.question
        assignment = question.assignment
    if assignment.slug != slug:
        raise NotFound(f"there is no answer {item_id} to mark")
    if is_posted("release"):
        with site().write() as db:
            queue.release(db, queue.find(db, who.course, item_id), who.name)
        return redirect_to(".waiting")
    if is_posted("keep"):
        return _next(who, slug, question.slug, previous=item_id)
    if is_posted():
        with showing_refusals():
            with suppress(marks.AlreadyMarked):  # The page shows both marks.
                run(mark, who, item_id=item_id, **_posted_mark())
                return _next(who, slug, question.slug, previous=item_id)
            g.status = HTTPStatus.CONFLICT
    with site().read() as db:
        shown = views.item(db, queue.find(db, who.course, item_id))
    return show("staff/item.html", assignment=assignment, item=shown)


def _posted_mark() -> dict[str, object]:
    return {
        "items": request.form.getlist("items"),
        "points": typed("points") or ("0" if typed("none") else None),
        "comment": typed("comment").replace("\r\n", "\n"),
        "replaces": typed("replaces") or typed("seen") or 0,
    }


@page(blueprint, "GET POST", f"{ASSIGNMENT}/appeals", STAFF)
def answer_appeals(who: Caller, slug: str) -> ResponseReturnValue:
    preview = None
    if is_posted():
        with showing_refusals():
            preview = run(
                answer_appeal,
                who,
                appeal_id=request.form.get("appeal", 0, type=row_id),
                reply=typed("reply"),
                points=typed("points") or None,
                based_on=typed("based_on") or None,
                dry_run=(is_preview := bool(typed("points")) and not is_posted("apply")),
            ).override
            if not is_preview:
                flash("The appeal is answered.")
                return redirect_to(".answer_appeals")
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        listed = sorted(db.scalars(appeals.appeals(assignment)), key=lambda appeal: bool(appeal.replied_at))
        return show("staff/appeals.html", assignment=assignment, appeals=listed, preview=preview)


add_form(
    blueprint,
    f"{ASSIGNMENT}/appeals/in-person",
    record_appeal,
    title="Record an appeal",
    says="Recorded as appeal {result.id}.",
    then=".answer_appeals",
)


def _next(who: Caller, slug: str, question: str, previous: int | None = None) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        items = queue.waiting(db, assignment, question or None)
    with site().write() as db:
        taken = queue.claim_next(db, assignment, items, who.name)
    if taken:
        return redirect_to(".item", item_id=taken.id, previous=previous)
    flash("All that is left is in markers' hands." if items else "Nothing more awaits a marker there.")
    return redirect_to(".waiting")
