from collections.abc import Callable
from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import Page, Paging, WithLists, once, page
from gamegrader.grader.api.description import gives, reference
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.service import CourseView
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF, Course, Role
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.gradebook import grades as gradebook
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.support.tables import workbooks
from gamegrader.grader.terms import service

blueprint = APIBlueprint("courses", __name__)


class NewCourse(BaseModel, extra="forbid"):
    slug: str
    title: str | None = Field(None, max_length=200)
    timezone: str = "UTC"


class NextTerm(BaseModel, extra="forbid"):
    slug: str
    title: str | None = Field(None, max_length=200)
    shift_days: int = 364


class EventsPage(Page):
    items: list[courses.EventView]


class CreatedCourse(CourseView):
    token: str = Field(description="An instructor's token for the new course. It is shown only once.")


class Me(BaseModel):
    course: CourseView
    role: Role
    person: str | None


class GradesQuery(Paging, WithLists):
    format: gradebook_file.Format = Field(
        "json", description="`json` is paged. Any other is the whole class, as a file."
    )
    by: Literal["assignment", "part"] = Field(
        "assignment", description="With `part`, JSON is a bare array of the whole class."
    )
    assignment: list[str] = Field([], description="Only these. JSON is then a bare array of the whole class.")
    column: list[str] = Field([], description="`SLUG=HEADING`, for a column that the platform already has.")
    split: bool = Field(False, description="A ZIP of as many files as a platform needs to get no blank.")
    blanks: bool = Field(False, description="Erase the platform's grade where a student has none here.")


class GradesPage(Page):
    items: list[gradebook.StudentGrades]


_PAGE_OR_ALL = {
    "oneOf": [reference("GradesPage"), {"type": "array", "items": reference("GradesPage.StudentGrades")}]
}


@route(blueprint, "GET", "/me", EVERYONE)
@blueprint.output(Me)
def me() -> Me:
    """The course, role and person of this token."""
    member = caller().member
    return Me(
        course=CourseView.model_validate(caller().course), role=caller().role, person=member and member.handle
    )


@route(blueprint, "POST", "/courses", INSTRUCTORS)
@blueprint.input(NewCourse)
@blueprint.output(CreatedCourse, status_code=201)
def create(json_data: NewCourse) -> Response:
    """Create another course."""

    def act(db: Session) -> CreatedCourse:
        return _with_token(
            db, courses.create(db, caller().name, json_data.slug, json_data.title, json_data.timezone)
        )

    return once(201, act, holds_secret=True)


@route(blueprint, "POST", "/courses/<course>/copies", INSTRUCTORS)
@blueprint.input(NextTerm)
@blueprint.output(CreatedCourse, status_code=201)
def copy(json_data: NextTerm) -> Response:
    """Start the next term: the same staff and assignments, with later dates and no students."""

    def act(db: Session) -> CreatedCourse:
        who = caller()
        return _with_token(
            db, service.copy(db, who.course, who.name, json_data.slug, json_data.title, json_data.shift_days)
        )

    return once(201, act, holds_secret=True)


def _with_token(db: Session, course: Course) -> CreatedCourse:
    _, token = credentials.create_token(db, course, caller().name, Role.INSTRUCTOR, None)
    return CreatedCourse(**dict(CourseView.model_validate(course)), token=token)


@route(blueprint, "POST", "/courses/<course>/freeze", INSTRUCTORS)
@blueprint.output(CourseView)
def freeze() -> Response:
    """End the term: everything can still be read, and no grade can change."""
    return _change(service.freeze)


@route(blueprint, "POST", "/courses/<course>/thaw", INSTRUCTORS)
@blueprint.output(CourseView)
def thaw() -> Response:
    """Let a frozen term change again."""
    return _change(service.thaw)


def _change(change: Callable[[Session, Course, str], None]) -> Response:
    def act(db: Session) -> CourseView:
        change(db, caller().course, caller().name)
        return CourseView.model_validate(db.get_one(Course, caller().course.id))

    return once(200, act)


@route(blueprint, "GET", "/courses/<course>/events", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(EventsPage)
def events(query_data: Paging) -> EventsPage:
    """List who changed the course's people, assignments and tokens."""
    with site().read() as db:
        found, paged = page(db, courses.events(caller().course), query_data)
        return EventsPage(items=list(map(courses.EventView.of, found)), **paged)


@route(blueprint, "GET", "/courses/<course>", EVERYONE)
@blueprint.output(CourseView)
def read() -> CourseView:
    """Read a course."""
    return CourseView.model_validate(caller().course)


@route(blueprint, "GET", "/courses/<course>/grades", STAFF)
@blueprint.input(GradesQuery, location="query")
@blueprint.output(GradesPage)
@gives("text/csv", "text/tab-separated-values", workbooks.MEDIA_TYPE, "application/zip", json=_PAGE_OR_ALL)
def grades(query_data: GradesQuery) -> GradesPage | Response:
    """Read or export the gradebook."""
    course = caller().course
    with site().read() as db:
        if (query_data.format, query_data.by, query_data.assignment) != ("json", "assignment", []):
            asked = gradebook_file.Export.of(
                query_data.format, query_data.by, query_data.assignment, query_data.column, query_data.blanks
            )
            return attachment(gradebook_file.export(db, course, asked, query_data.split))
        students, paged = page(db, courses.students(course), query_data)
        return GradesPage(items=gradebook.grades(db, course, students), **paged)
