from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.api.access import EVERYONE, INSTRUCTORS, STAFF, caller, route
from gamegrader.grader.api.conventions import Page, Paging, csv_response, once, page
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Role
from gamegrader.grader.current import site
from gamegrader.grader.gradebook import service as gradebook

blueprint = APIBlueprint("courses", __name__)


class NewCourse(BaseModel, extra="forbid"):
    slug: str
    title: str | None = Field(None, max_length=200)
    timezone: str = "UTC"


class CourseView(BaseModel, from_attributes=True):
    slug: str
    title: str
    timezone: str


class CreatedCourse(CourseView):
    token: str = Field(description="An instructor's token for the new course. It is shown only once.")


class Me(BaseModel):
    course: CourseView
    role: Role
    person: str | None


class GradesQuery(Paging):
    format: Literal["json", "csv"] = Field(
        "json", description="`csv` is the whole class, as the command exports it."
    )


class GradesPage(Page):
    items: list[gradebook.StudentGrades]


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
        course = courses.create(db, caller().name, json_data.slug, json_data.title, json_data.timezone)
        _, token = credentials.create_token(db, course, caller().name, Role.INSTRUCTOR, None)
        return CreatedCourse(slug=course.slug, title=course.title, timezone=course.timezone, token=token)

    return once(201, act, holds_secret=True)


@route(blueprint, "GET", "/courses/<course>", EVERYONE)
@blueprint.output(CourseView)
def read() -> CourseView:
    """Read a course."""
    return CourseView.model_validate(caller().course)


@route(blueprint, "GET", "/courses/<course>/grades", STAFF)
@blueprint.input(GradesQuery, location="query")
@blueprint.output(GradesPage)
def grades(query_data: GradesQuery) -> GradesPage | Response:
    """Read or export the gradebook."""
    course = caller().course
    with site().read() as db:
        if query_data.format == "csv":
            return csv_response(gradebook.as_csv(db, course), course.slug)
        students, paged = page(db, courses.students(course), query_data)
        return GradesPage(items=gradebook.grades(db, course, students), **paged)
