"""A student's assignment: answering, verdicts, earlier attempts, appeals and solutions."""

from contextlib import AbstractContextManager
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from apiflask import APIBlueprint
from flask import flash, g, make_response, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, STUDENTS, Appeal
from gamegrader.grader.files import service as files
from gamegrader.grader.http.context import received_at, site, wait_for_verdict
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.submissions import accepting, issued, showing
from gamegrader.grader.submissions.merging import Edits, Seen, SentElsewhere
from gamegrader.grader.submissions.problem_cache import CachedProblem
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.student_work import StudentQuestion
from gamegrader.grader.submissions.waiting import LONGEST_WAIT_SECONDS
from gamegrader.grader.support.errors import NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import reading, widgets
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.answer_input import PROGRAM_FIELD, answers_typed
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed

blueprint = APIBlueprint("answering", __name__, enable_openapi=False)

QUESTION = f"{ASSIGNMENT}/questions/<question>"


@page(blueprint, "GET", ASSIGNMENT, EVERYONE)
def assignment(who: Caller, slug: str) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return redirect_to("overview.summary")
    with _viewing(who, slug) as viewer:
        aids = {each.instance.question.slug: _aids(each, who) for each in viewer.work.questions.values()}
        return show("student/assignment.html", assignment=viewer.assignment(), aids=aids)


@page(blueprint, "POST", QUESTION, STUDENTS)
def submit(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    arrived = received_at()
    count_request(SUBMISSIONS, str(who.member and who.member.id))
    edits = _edits(who)
    try:
        with site().glance() as db:
            student = who.student(db, request.args.get("student"))
            theirs = issued.find(db, who.course, slug, student.id)
            parsed = accepting.parse(db, theirs, question, student, edits, arrived)
        with site().write() as db:
            accepted = accepting.accept(db, parsed)
    except Stale as stale:
        return _conflict(who, slug, question, edits, stale)
    if "HX-Request" not in request.headers:
        return redirect_to(".assignment", _anchor=f"q-{question}")
    # A page that is behind stays based on what it shows, until it has been loaded again.
    g.based_on = edits.seen if accepted.is_behind else Seen(accepted.instance.issue, accepted.id)
    if accepted.is_all_queued and not accepted.instance.question.rubrics:
        response = make_response(show("student/taken.html", question=question, submission=accepted))
    else:
        response = make_response(_verdicts(who, slug, question))
    if accepted.is_behind:
        response.headers["Page-Is-Behind"] = "true"
    return response


@page(blueprint, "GET", QUESTION, EVERYONE)
def verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """With `after`, it first waits for that submission to be marked."""
    after = request.args.get("after", type=row_id)
    if after and not wait_for_verdict(who, after, LONGEST_WAIT_SECONDS):
        return "", HTTPStatus.NO_CONTENT
    return _verdicts(who, slug, question)


@page(blueprint, "GET POST", f"{QUESTION}/attempts", EVERYONE)
def attempts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    if is_posted() and not who.is_staff:
        with showing_refusals(), site().write() as db:
            asked = validate(
                appeals.NewAppeal, {"question": question, "part": typed("part"), "text": typed("text")}, ""
            )
            appeals.open_appeal(
                db, assignments.find(db, who.course, slug, False), who.student(db), who.name, asked
            )
            flash("Your appeal has been sent to the staff.")
            return redirect_to(".attempts", question=question)
    with _viewing(who, slug) as viewer:
        shown = _question(viewer, question)
        theirs = select(Appeal).filter_by(member_id=viewer.student.id).order_by(Appeal.id)
        sent_appeals = viewer.db.scalars(
            theirs.filter_by(question_id=viewer.snapshot.find_question(question).id)
        ).all()
        return show("student/attempts.html", **shown, sent=viewer.attempts(question), appeals=sent_appeals)


@page(blueprint, "GET", f"{QUESTION}/solution", EVERYONE)
def solution(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with _viewing(who, slug) as viewer:
        worked = viewer.solution(site(), question).solution
        return show("student/solution.html", **_question(viewer, question), solution=worked)


def _viewing(who: Caller, slug: str) -> AbstractContextManager[Viewer]:
    return showing.viewing(site(), who, slug, request.args.get("student"))


def _question(viewer: Viewer, slug: str, statements: bool = True) -> dict[str, Any]:
    """What a template needs to show one question."""
    assignment = viewer.assignment(slug, statements)
    if not assignment.questions:
        raise NotFound(f"there is no question “{slug}”")
    return {"assignment": assignment, "question": assignment.questions[0]}


def _verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """Only the verdicts are swapped into the page, so nothing that is being typed is lost."""
    with _viewing(who, slug) as viewer:
        return show("student/verdicts.html", **_question(viewer, question, statements=False))


def _conflict(who: Caller, slug: str, question: str, edits: Edits, stale: Stale) -> ResponseReturnValue:
    with _viewing(who, slug) as viewer:
        shown = _question(viewer, question)["question"]
    other = (
        {"theirs": stale.theirs, "receipt": stale.seen.receipt} if isinstance(stale, SentElsewhere) else {}
    )
    template = "student/conflict.html" if "HX-Request" in request.headers else "student/conflict-page.html"
    return (
        render_template(template, question=shown, edits=edits, **other),
        stale.status,
        {"HX-Reswap": "none"},
    )


def _edits(who: Caller) -> Edits:
    """Uploads are stored first, so that they are not lost if the answer is refused."""
    added, removed = _listed("added."), _listed("remove.")
    for name, upload in request.files.items(multi=True):
        if upload.filename and not name.startswith(PROGRAM_FIELD):
            with site().write() as db:
                stored = files.upload(db, who.course, who.student(db), upload.read())
            added.setdefault(name.removeprefix("upload."), []).append(stored.digest)
    seen, replaces = Seen.read(typed("based_on")), request.form.get("replaces", type=row_id)
    return Edits(answers_typed(), added=added, removed=removed, seen=seen, replaces=replaces)


def _listed(prefix: str) -> dict[str, list[str]]:
    return {
        name.removeprefix(prefix): values for name, values in request.form.lists() if name.startswith(prefix)
    }


def _aids(question: StudentQuestion, who: Caller) -> tuple[int, str, dict[str, widgets.Widget | None]]:
    """The id of its draft, the ticket for reading its answers, and its widgets."""
    instance, every = question.instance, question.work.issued.instances.values()
    # A draft is kept under the first instance, so that a reissue does not hide an essay.
    draft_id = min(each.id for each in every if each.question_id == instance.question_id)
    return draft_id, reading.ticket_for(instance), {} if who.is_staff else _widgets(question.cached)


@lru_cache(maxsize=1000)
def _widgets(cached: CachedProblem) -> dict[str, widgets.Widget | None]:
    return widgets.of(cached.problem, cached.question.weights)
