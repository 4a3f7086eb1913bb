"""A student's assignment: answering, verdicts, earlier attempts, appeals and solutions."""

from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from apiflask import APIBlueprint
from flask import flash, g, make_response, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, STUDENTS, Appeal, Instance
from gamegrader.grader.files import service as files
from gamegrader.grader.http.context import received_at, site
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.submissions import accepting, merging, showing
from gamegrader.grader.submissions.merging import Edits, Seen, SentElsewhere
from gamegrader.grader.submissions.problem_cache import CachedProblem, cached_problem
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.student_work import is_waiting
from gamegrader.grader.support.errors import NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import widgets
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.answer_input import PROGRAM_FIELD, answers_typed, read_as
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed

blueprint = APIBlueprint("answering", __name__, enable_openapi=False)

QUESTION = f"{ASSIGNMENT}/questions/<question>"


@page(blueprint, "GET", ASSIGNMENT, EVERYONE)
def assignment(who: Caller, slug: str) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return redirect_to("overview.summary")
    with _viewing(who, slug) as viewer:
        # A draft is kept under the first instance, so that a reissue does not hide an essay.
        first = select(Instance.question_id, func.min(Instance.id)).filter_by(member_id=viewer.student.id)
        draft_ids = dict(viewer.db.execute(first.group_by(Instance.question_id)).all())
        aids = {
            each.instance.question.slug: (draft_ids[key], {} if who.is_staff else _widgets(each.cached))
            for key, each in viewer.work.questions.items()
        }
        return show("student/assignment.html", assignment=viewer.assignment(), aids=aids)


@page(blueprint, "POST", QUESTION, STUDENTS)
def submit(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    arrived = received_at()
    count_request(SUBMISSIONS, who.member and who.member.id)
    edits = _edits(who)
    try:
        with _viewing(who, slug) as viewer:
            parsed = accepting.parse(viewer.db, viewer.snapshot, question, viewer.student, edits, arrived)
        with site().write() as db:
            submission, _, instance = accepting.accept(db, parsed)
            is_behind = bool(edits.seen and merging.missed_any(db, submission, edits.seen))
    except Stale as stale:
        return _conflict(who, slug, question, edits, stale)
    if "HX-Request" not in request.headers:
        return redirect_to(".assignment", _anchor=f"q-{question}")
    # A page that is behind stays based on what it shows, until it has been loaded again.
    g.based_on = edits.seen if is_behind else Seen(instance.issue, submission.id)
    if submission.answers and not instance.question.rubrics and showing.is_unmarked(submission.answers):
        response = make_response(show("student/taken.html", question=question, submission=submission))
    else:
        response = make_response(_verdicts(who, slug, question))
    if is_behind:
        response.headers["Page-Is-Behind"] = "true"
    return response


@page(blueprint, "GET", QUESTION, EVERYONE)
def verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """With `after`, it only says when to ask again until that submission of theirs is marked."""
    if (after := request.args.get("after", type=row_id)) and who.member:
        with site().read() as db:
            if is_waiting(db, after, who.member):
                asked = max(0, request.args.get("asked", 0, type=row_id))
                return show("student/waiting.html", question=question, after=after, asked=asked)
    return _verdicts(who, slug, question)


@page(blueprint, "POST", f"{QUESTION}/reading/<part>", STUDENTS)
def reading(who: Caller, slug: str, question: str, part: str) -> ResponseReturnValue:
    with _viewing(who, slug) as viewer:
        seen = Seen.read(typed("based_on"))
        instance = accepting.current_instance(viewer.db, viewer.snapshot, question, viewer.student, seen)
    problem = cached_problem(viewer.snapshot, instance).problem
    return read_as(problem, assignments.find_part(instance.question, part), instance.question.precision)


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


@lru_cache(maxsize=1000)
def _widgets(cached: CachedProblem) -> dict[str, widgets.Widget | None]:
    return widgets.of(cached.problem, cached.question.weights)
