"""A course and its assignments."""

from http import HTTPStatus

from apiflask import APIBlueprint
from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.current import site
from gamegrader.grader.database import now
from gamegrader.grader.errors import Forbidden, NotFound
from gamegrader.grader.files import serving
from gamegrader.grader.gradebook import service as gradebook
from gamegrader.grader.submissions import accepting
from gamegrader.grader.submissions.disclosure import assignment_view, summaries
from gamegrader.grader.submissions.views import AssignmentView
from gamegrader.grader.web.signin import signed_in

blueprint = APIBlueprint("pages", __name__, enable_openapi=False)

ANSWER_FIELD = "answer."


@blueprint.get("/")
def home() -> ResponseReturnValue:
    if current_user.is_authenticated:
        return redirect(url_for(".course_page", course=signed_in().course.slug))
    return render_template("home.html")


@blueprint.get("/courses/<course>")
def course_page(course: str) -> ResponseReturnValue:
    who = signed_in(course)
    with site().read() as db:
        published = db.scalars(assignments.visible(who.course, who.is_staff)).all()
        students = db.scalars(courses.students(who.course)).all() if who.is_staff else []
        grades = gradebook.grades(db, who.course, students) if students else []
        listed = summaries(db, published, None if who.is_staff else who.member)
    return render_template("course.html", who=who, assignments=listed, grades=grades)


@blueprint.get("/courses/<course>/files/<digest>")
def file(course: str, digest: str) -> ResponseReturnValue:
    return serving.respond(signed_in(course), digest)


@blueprint.get("/courses/<course>/assignments/<slug>")
def assignment_page(course: str, slug: str) -> ResponseReturnValue:
    who = signed_in(course)
    return render_template("assignment.html", who=who, assignment=_view(who, slug))


@blueprint.post("/courses/<course>/assignments/<slug>/questions/<question>")
def submit(course: str, slug: str, question: str) -> ResponseReturnValue:
    received_at, who = now(), signed_in(course)
    if who.is_staff:
        raise Forbidden("only students submit answers")
    answers = {
        name.removeprefix(ANSWER_FIELD): text
        for name, text in request.form.items()
        if name.startswith(ANSWER_FIELD)
    }
    with site().read() as db:
        asked = assignments.find_question(assignments.find(db, who.course, slug, for_staff=False), question)
        attached = {part: request.form.getlist(f"file.{part}") for part in asked.rubrics}
        draft = accepting.read(db, asked, who.student(db), answers, received_at, attached)
    with site().write() as db:
        accepting.accept(db, draft)
    if "HX-Request" in request.headers:
        return verdicts(course, slug, question)
    return redirect(
        url_for(".assignment_page", course=course, slug=slug, _anchor=f"q-{question}"), HTTPStatus.SEE_OTHER
    )


@blueprint.get("/courses/<course>/assignments/<slug>/questions/<question>")
def verdicts(course: str, slug: str, question: str) -> ResponseReturnValue:
    """Only the verdicts are swapped into the page, so nothing that is being typed is lost."""
    who = signed_in(course)
    assignment = _view(who, slug)
    for asked in assignment.questions:
        if asked.id == question:
            return render_template("verdicts.html", who=who, assignment=assignment, question=asked)
    raise NotFound(f"there is no question “{question}”")


def _view(who: Caller, slug: str) -> AssignmentView:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug, who.is_staff)
        return assignment_view(db, assignment, who.student(db, request.args.get("student")), who.is_staff)
