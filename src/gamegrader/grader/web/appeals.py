"""Appeals as staff see them: the list, and one beside the work that it is about."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.appeals.operations import answer_appeal, record_appeal
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import STAFF, Appeal
from gamegrader.grader.http.context import site
from gamegrader.grader.submissions import issued
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.views import Rendered
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.history import work_of
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("appealing", __name__, enable_openapi=False)


@page(blueprint, "GET", f"{ASSIGNMENT}/appeals", STAFF)
def listed(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        every = sorted(db.scalars(appeals.appeals(assignment)), key=lambda appeal: bool(appeal.replied_at))
        paged = Paged.of(len(every))
        return show("staff/appeals.html", assignment=assignment, appeals=every[paged.rows], paged=paged)


@page(blueprint, "GET POST", f"{ASSIGNMENT}/appeals/<int:appeal_id>", STAFF)
def answer(who: Caller, slug: str, appeal_id: int) -> ResponseReturnValue:
    preview = None
    if is_posted():
        with showing_refusals():
            preview = run(
                answer_appeal,
                who,
                appeal_id=appeal_id,
                reply=typed("reply"),
                points=typed("points") or None,
                based_on=(typed("based_on") or None) if is_posted("apply") else None,
                dry_run=(is_preview := bool(typed("points")) and not is_posted("apply")),
            ).override
            if not is_preview:
                flash("The appeal is answered.")
                return redirect_to(".listed")
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        if not (appeal := db.scalar(appeals.appeals(assignment).where(Appeal.id == appeal_id))):
            raise NotFound("there is no such appeal")
        work = work_of(db, assignment, appeal.member)
        return show(
            "staff/appeal.html", **work, appeal=appeal, preview=preview, feedback=_feedback(db, appeal)
        )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/appeals/in-person", record_appeal.roles)
def record(who: Caller, slug: str) -> ResponseReturnValue:
    """The address names the student and the part."""
    about = {name: request.values.get(name) for name in ("student", "question", "part")}
    if is_posted():
        with showing_refusals():
            recorded = run(record_appeal, who, slug=slug, text=typed("text"), **about)
            return redirect_to(".answer", appeal_id=recorded.id)
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        question = assignments.find_question(assignment, about["question"] or "")
        heading = question.heading_of(assignments.find_part(question, about["part"]))
        student = who.student(db, about["student"])
        return show("staff/appeal-in-person.html", assignment=assignment, student=student, heading=heading)


def _feedback(db: Session, appeal: Appeal) -> Rendered | None:
    """What the checker said of the answer that counts."""
    theirs = issued.get(db, appeal.question.assignment_id, appeal.member_id)
    viewer = Viewer.of(db, theirs, appeal.member, is_staff=True)
    shown = (
        viewer.disclosure(appeal.question.slug).view(statement=False).parts
        if appeal.question_id in viewer.work.questions
        else []
    )
    answers = (part.best or part.answer for part in shown if part.name == appeal.part)
    return next((answer.feedback for answer in answers if answer), None)
