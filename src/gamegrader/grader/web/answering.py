"""A student's assignment: answering, verdicts, earlier attempts, appeals and solutions."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.access.rates import SUBMISSIONS
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.current import site
from gamegrader.grader.database import now
from gamegrader.grader.errors import Conflict, NotFound
from gamegrader.grader.files import service as files
from gamegrader.grader.submissions import accepting, disclosure, standing
from gamegrader.grader.submissions.views import AssignmentView, QuestionView
from gamegrader.grader.validation import validate
from gamegrader.grader.web import widgets
from gamegrader.grader.web.access import ASSIGNMENT, EVERYONE, STUDENTS, page
from gamegrader.grader.web.forms import go, is_posted, kept, show, typed
from gamegrader.grader.web.typing_aids import answers_typed, read_as

blueprint = APIBlueprint("answering", __name__, enable_openapi=False)

QUESTION = f"{ASSIGNMENT}/questions/<question>"


@page(blueprint, "GET", ASSIGNMENT, EVERYONE)
def assignment(who: Caller, slug: str) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return go("overview.summary")
    with site().read() as db:
        found, student = assignments.find(db, who.course, slug, who.is_staff), _student(db, who)
        view = disclosure.assignment_view(db, found, student, who.is_staff)
        issued = assignments.instances(db, found.questions, [student.id]).values()
        aids = {
            one.question.slug: (one.id, {} if who.is_staff else widgets.of(one.load(), one.question.weights))
            for one in issued
        }
    return show("student/assignment.html", assignment=view, aids=aids)


@page(blueprint, "POST", QUESTION, STUDENTS)
def submit(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    received_at = now()
    site().rates.count(SUBMISSIONS, who.member and who.member.id)
    with site().read() as db:
        asked = _question(db, who, slug, question)
    attached = {part: request.form.getlist(f"file.{part}") for part in asked.rubrics}
    for part, digests in attached.items():
        for upload in filter(lambda upload: upload.filename, request.files.getlist(f"upload.{part}")):
            with site().write() as db:
                stored = files.upload(db, who.course, who.student(db), upload.read())
            digests += [stored.digest] * (stored.digest not in digests)
    with site().read() as db:
        draft = accepting.read(
            db, _question(db, who, slug, question), who.student(db), answers_typed(), received_at, attached
        )
    with site().write() as db:
        accepting.accept(db, draft)
    if "HX-Request" in request.headers:
        return _verdicts(who, slug, question)
    return go(".assignment", _anchor=f"q-{question}")


@page(blueprint, "GET", QUESTION, EVERYONE)
def verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    return _verdicts(who, slug, question)


@page(blueprint, "POST", f"{QUESTION}/reading/<part>", STUDENTS)
def reading(who: Caller, slug: str, question: str, part: str) -> ResponseReturnValue:
    with site().read() as db:
        asked, student = _question(db, who, slug, question), who.student(db)
        if not (instance := assignments.instances(db, [asked], [student.id]).get((asked.id, student.id))):
            raise Conflict("your problems are still being made")
        return read_as(instance.load(), assignments.find_part(asked, part), asked.precision)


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
    view, shown = _view(who, slug, question)
    with site().read() as db:
        stored, student = _question(db, who, slug, question), _student(db, who)
        own = [
            one
            for one in db.scalars(appeals.appeals(stored.assignment, student))
            if one.question_id == stored.id
        ]
        sent = standing.attempts(db, stored, student, who.is_staff)
        return show("student/attempts.html", assignment=view, question=shown, sent=sent, appeals=own)


@page(blueprint, "GET", f"{QUESTION}/solution", EVERYONE)
def solution(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with site().read() as db:
        worked = disclosure.solution(db, _question(db, who, slug, question), _student(db, who), who.is_staff)
    view, shown = _view(who, slug, question)
    return show("student/solution.html", assignment=view, question=shown, solution=worked.solution)


def _verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """Only the verdicts are swapped into the page, so nothing that is being typed is lost."""
    view, shown = _view(who, slug, question)
    return show("student/verdicts.html", assignment=view, question=shown)


def _view(who: Caller, slug: str, question: str) -> tuple[AssignmentView, QuestionView]:
    with site().read() as db:
        found = assignments.find(db, who.course, slug, who.is_staff)
        view = disclosure.assignment_view(db, found, _student(db, who), who.is_staff)
    for shown in view.questions:
        if shown.id == question:
            return view, shown
    raise NotFound(f"there is no question “{question}”")


def _question(db: Session, who: Caller, slug: str, question: str) -> Question:
    return assignments.find_question(assignments.find(db, who.course, slug, who.is_staff), question)


def _student(db: Session, who: Caller) -> Member:
    return who.student(db, request.args.get("student"))
