"""A student's assignment: answering, verdicts, earlier attempts, appeals and solutions."""

from functools import lru_cache

from apiflask import APIBlueprint
from flask import flash, g, make_response, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE, STUDENTS, Instance, Member, Question
from gamegrader.grader.files import service as files
from gamegrader.grader.http.context import received_at, site
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.submissions import accepting, assignment_cache, disclosure, merging, progress
from gamegrader.grader.submissions.merging import Edits, Seen, SentElsewhere
from gamegrader.grader.submissions.problem_cache import Posed, posed
from gamegrader.grader.submissions.student_work import StudentAssignment, is_waiting
from gamegrader.grader.submissions.views import AssignmentView, QuestionView
from gamegrader.grader.support.errors import NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import widgets
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import go, is_posted, kept, row_id, show, typed
from gamegrader.grader.web.typing_aids import PROGRAM_FIELD, answers_typed, read_as

blueprint = APIBlueprint("answering", __name__, enable_openapi=False)

QUESTION = f"{ASSIGNMENT}/questions/<question>"


@page(blueprint, "GET", ASSIGNMENT, EVERYONE)
def assignment(who: Caller, slug: str) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return go("overview.summary")
    with site().read() as db:
        sheet = _sheet(db, who, slug)
        view = disclosure.view_of(sheet, who.is_staff)
        # A draft is kept under the first instance, so that a reissue does not hide an essay.
        first = select(Instance.question_id, func.min(Instance.id)).filter_by(member_id=sheet.member.id)
        draft_ids = dict(db.execute(first.group_by(Instance.question_id)).all())
    aids = {
        own.question.slug: (draft_ids[own.question.id], {} if who.is_staff else _widgets(own.posed))
        for own in sheet.records.values()
    }
    return show("student/assignment.html", assignment=view, aids=aids)


@page(blueprint, "POST", QUESTION, STUDENTS)
def submit(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    arrived = received_at()
    count_request(SUBMISSIONS, who.member and who.member.id)
    edits = _edits(who)
    try:
        with site().read() as db:
            asked = _question(db, who, slug, question)
            draft = accepting.read(db, asked, who.student(db), edits, arrived)
        with site().write() as db:
            submission = accepting.accept(db, draft)
            is_behind = bool(edits.seen and merging.missed_any(db, submission, edits.seen))
    except Stale as stale:
        return _conflict(who, slug, question, edits, stale)
    if "HX-Request" not in request.headers:
        return go(".assignment", _anchor=f"q-{question}")
    # A page that is behind stays based on what it shows, until it has been loaded again.
    g.based_on = edits.seen if is_behind else Seen(draft.instance.issue, submission.id)
    if submission.answers and not asked.rubrics and disclosure.is_unmarked(submission.answers):
        response = make_response(show("student/taken.html", question=question, submission=submission))
    else:
        with site().read() as db:
            response = make_response(_verdicts(db, who, slug, question))
    if is_behind:
        response.headers["Page-Is-Behind"] = "true"
    return response


@page(blueprint, "GET", QUESTION, EVERYONE)
def verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """With `after`, it only says when to ask again until that submission of theirs is marked."""
    after = request.args.get("after", type=row_id)
    with site().read() as db:
        if after and who.member and is_waiting(db, after, who.member):
            asked = max(0, request.args.get("asked", 0, type=row_id))
            return show("student/waiting.html", question=question, after=after, asked=asked)
        return _verdicts(db, who, slug, question)


@page(blueprint, "POST", f"{QUESTION}/reading/<part>", STUDENTS)
def reading(who: Caller, slug: str, question: str, part: str) -> ResponseReturnValue:
    with site().read() as db:
        asked = _question(db, who, slug, question)
        problem = posed(accepting.current(db, asked, who.student(db), Seen.read(typed("based_on")))).problem
    return read_as(problem, assignments.find_part(asked, part), asked.precision)


@page(blueprint, "GET POST", f"{QUESTION}/attempts", EVERYONE)
def attempts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    if is_posted() and not who.is_staff:
        with kept(), site().write() as db:
            asked = validate(
                appeals.NewAppeal, {"question": question, "part": typed("part"), "text": typed("text")}, ""
            )
            appeals.open_appeal(
                db, assignments.find(db, who.course, slug, False), who.student(db), who.name, asked
            )
            flash("Your appeal has been sent to the staff.")
            return go(".attempts", question=question)
    with site().read() as db:
        view, shown = _view(db, who, slug, question)
        stored, student = _question(db, who, slug, question), _student(db, who)
        own = [
            one
            for one in db.scalars(appeals.appeals(stored.assignment, student))
            if one.question_id == stored.id
        ]
        sent = progress.attempts(db, stored, student, who.is_staff)
        return show("student/attempts.html", assignment=view, question=shown, sent=sent, appeals=own)


@page(blueprint, "GET", f"{QUESTION}/solution", EVERYONE)
def solution(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with site().read() as db:
        worked = disclosure.solution(db, _question(db, who, slug, question), _student(db, who), who.is_staff)
        view, shown = _view(db, who, slug, question)
    return show("student/solution.html", assignment=view, question=shown, solution=worked.solution)


def _verdicts(db: Session, who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """Only the verdicts are swapped into the page, so nothing that is being typed is lost."""
    view, shown = _view(db, who, slug, question, statements=False)
    return show("student/verdicts.html", assignment=view, question=shown)


def _view(
    db: Session, who: Caller, slug: str, question: str, statements: bool = True
) -> tuple[AssignmentView, QuestionView]:
    view = disclosure.view_of(_sheet(db, who, slug), who.is_staff, question, statements)
    if not view.questions:
        raise NotFound(f"there is no question “{question}”")
    return view, view.questions[0]


def _conflict(who: Caller, slug: str, question: str, edits: Edits, stale: Stale) -> ResponseReturnValue:
    with site().read() as db:
        _, shown = _view(db, who, slug, question)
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
def _widgets(asked: Posed) -> dict[str, widgets.Widget | None]:
    return widgets.of(asked.problem, asked.question.weights)


def _sheet(db: Session, who: Caller, slug: str) -> StudentAssignment:
    return StudentAssignment(db, assignment_cache.find(db, who.course, slug, who.is_staff), _student(db, who))


def _question(db: Session, who: Caller, slug: str, question: str) -> Question:
    return assignments.find_question(assignment_cache.find(db, who.course, slug, who.is_staff), question)


def _student(db: Session, who: Caller) -> Member:
    return who.student(db, request.args.get("student"))
