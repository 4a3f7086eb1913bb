"""Routes that create and read courses, and export their grades."""

from typing import Literal

from apiflask import FileSchema
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.access.operations import invite_everyone
from gamegrader.grader.api.access import BLUEPRINTS, COURSE, caller, route
from gamegrader.grader.api.conventions import Page, Paging, WithLists, page
from gamegrader.grader.api.openapi import gives, reference
from gamegrader.grader.api.operations import add_route
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.service import CourseView
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF, Course, Role
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.gradebook import grades as gradebook
from gamegrader.grader.http.context import context_of, site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.operations import Context, writes
from gamegrader.grader.support.tables import workbooks
from gamegrader.grader.terms import operations as terms

blueprint = BLUEPRINTS["courses"]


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
    titles: bool = Field(False, description="Head a file's columns with titles, and not with ids.")
    totals: bool = Field(
        False, description="Add each student's `total` and `letter`. JSON is then a bare array."
    )


class GradesPage(Page):
    items: list[gradebook.StudentGrades]


_PAGE_OR_ALL = {
    "oneOf": [reference("GradesPage"), {"type": "array", "items": reference("GradesPage.StudentGrades")}]
}


@route(blueprint, "GET /me", EVERYONE)
@blueprint.output(Me)
def me() -> Me:
    """The course, role and person of this token."""
    member = caller().member
    return Me(
        course=CourseView.model_validate(caller().course), role=caller().role, person=member and member.handle
    )


@writes(INSTRUCTORS, returns_secret=True)
def create(db: Session, context: Context, given: terms.NewCourse) -> CreatedCourse:
    """Create another course."""
    return _with_token(db, courses.create(db, context.actor, given.slug, given.title, given.timezone))


@writes(terms.copy.roles, returns_secret=True)
def copy(db: Session, context: Context, given: terms.NextTerm) -> CreatedCourse:
    """Start the next term: the same staff and assignments, with later dates and no students."""
    return _with_token(db, terms.copy.function(db, context, given))


def _with_token(db: Session, course: Course) -> CreatedCourse:
    """A token opens one course, so whoever makes another needs a token for it."""
    _, token = credentials.create_token(db, course, caller().name, Role.INSTRUCTOR, None)
    return CreatedCourse(**dict(CourseView.model_validate(course)), token=token)


add_route("courses_create", "POST /courses", create, 201)
add_route("courses_copy", f"POST {COURSE}/copies", copy, 201)


@route(BLUEPRINTS["people"], f"POST {COURSE}/invitations/all", INSTRUCTORS)
@blueprint.output(FileSchema(), content_type="text/csv")
def invite_all() -> Response:
    """Make a table with an invitation for everyone who has no password yet. A repeat makes new ones."""
    return attachment(invite_everyone(context_of(caller())))


@route(blueprint, f"GET {COURSE}", EVERYONE)
@blueprint.output(CourseView)
def read() -> CourseView:
    """Read a course."""
    return CourseView.model_validate(caller().course)


@route(blueprint, f"GET {COURSE}/grades", STAFF)
@blueprint.input(GradesQuery, location="query")
@blueprint.output(GradesPage)
@gives("text/csv", "text/tab-separated-values", workbooks.MEDIA_TYPE, "application/zip", json=_PAGE_OR_ALL)
def grades(query_data: GradesQuery) -> GradesPage | Response:
    """Read or export the gradebook."""
    course = caller().course
    with site().read() as db:
        if (
            query_data.totals
            or query_data.assignment
            or (query_data.format, query_data.by) != ("json", "assignment")
        ):
            flags = query_data.model_dump(include={"blanks", "titles", "totals"})
            wanted = gradebook_file.Export.of(
                query_data.format, query_data.by, query_data.assignment, query_data.column, **flags
            )
            return attachment(gradebook_file.export(db, course, wanted, query_data.split))
        students, paged = page(db, courses.students(course), query_data)
        return GradesPage(items=gradebook.grades(db, course, students), **paged)
