from datetime import datetime
from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import TABLE, Mapped, Page, Paging, file_body, once, page, takes
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Member, Role
from gamegrader.grader.http.context import site
from gamegrader.grader.rosters import merging, roster_file

blueprint = APIBlueprint("people", __name__)


class MemberView(BaseModel, from_attributes=True):
    role: Role
    student_id: str
    name: str
    email: str
    username: str
    section: str
    withdrawn_at: datetime | None


class MembersPage(Page):
    items: list[MemberView]


class RosterQuery(Mapped):
    withdraw_absent: bool = False
    based_on: str | None = Field(None, description="From a dry run. If it would now differ, nothing is done.")


class NewStaff(BaseModel, extra="forbid"):
    email: str
    role: Literal["ta", "instructor"]
    name: str = Field("", max_length=200)


class Person(BaseModel, extra="forbid"):
    person: str = Field(description="A student id or an email.")


class IdCorrection(BaseModel, extra="forbid"):
    old: str
    new: str


class Link(BaseModel):
    url: str


class NewToken(BaseModel, extra="forbid"):
    role: Role | None = None
    user: str | None = Field(None, description="A student id or an email, in place of a role.")


class CreatedToken(BaseModel):
    id: int
    token: str = Field(description="It is shown only once.")


class TokensPage(Page):
    items: list[credentials.TokenView]


@route(blueprint, "GET", "/courses/<course>/members", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(MembersPage)
def members(query_data: Paging) -> MembersPage:
    """List students and staff."""
    with site().read() as db:
        found, paged = page(
            db, select(Member).filter_by(course_id=caller().course.id).order_by(Member.id), query_data
        )
        return MembersPage(items=[MemberView.model_validate(member) for member in found], **paged)


@route(blueprint, "POST", "/courses/<course>/roster", INSTRUCTORS)
@blueprint.input(RosterQuery, location="query")
@blueprint.output(merging.RosterChanges)
@takes(TABLE)
def import_roster(query_data: RosterQuery) -> Response:
    """Merge a roster into the course."""
    students, who = roster_file.read(file_body(), query_data.mapping), caller()
    return once(
        200,
        lambda db: merging.merge(
            db,
            who.course,
            who.name,
            students,
            query_data.withdraw_absent,
            query_data.dry_run,
            query_data.based_on,
        ),
    )


@route(blueprint, "POST", "/courses/<course>/staff", INSTRUCTORS)
@blueprint.input(NewStaff)
@blueprint.output(MemberView, status_code=201)
def add_staff(json_data: NewStaff) -> Response:
    """Add a TA or an instructor, or change their role."""

    def act(db: Session) -> MemberView:
        email, role = json_data.email, Role(json_data.role)
        return MemberView.model_validate(
            courses.add_staff(db, caller().course, caller().name, email, role, json_data.name)
        )

    return once(201, act)


@route(blueprint, "POST", "/courses/<course>/id-corrections", INSTRUCTORS)
@blueprint.input(IdCorrection)
@blueprint.output(MemberView)
def correct_id(json_data: IdCorrection) -> Response:
    """Correct a student's id. They keep their instances and their work."""
    who, old, new = caller(), json_data.old, json_data.new
    return once(
        200, lambda db: MemberView.model_validate(merging.correct_id(db, who.course, who.name, old, new))
    )


@route(blueprint, "POST", "/courses/<course>/withdrawals", INSTRUCTORS)
@blueprint.input(Person)
@blueprint.output(MemberView)
def withdraw(json_data: Person) -> Response:
    """Withdraw a student or a member of staff. Their access ends, and their records stay."""
    who = caller()
    return once(
        200,
        lambda db: MemberView.model_validate(courses.withdraw(db, who.course, who.name, json_data.person)),
    )


@route(blueprint, "POST", "/courses/<course>/signin-links", INSTRUCTORS)
@blueprint.input(Person)
@blueprint.output(Link, status_code=201)
def create_link(json_data: Person) -> Response:
    """Make a link that signs a person in, once."""

    def act(db: Session) -> Link:
        base_url = site().settings.base_url
        return Link(
            url=credentials.create_link(db, caller().course, caller().name, json_data.person, base_url)
        )

    return once(201, act, holds_secret=True)


@route(blueprint, "POST", "/courses/<course>/tokens", INSTRUCTORS)
@blueprint.input(NewToken)
@blueprint.output(CreatedToken, status_code=201)
def create_token(json_data: NewToken) -> Response:
    """Make a token for a role or for a person."""

    def act(db: Session) -> CreatedToken:
        token_id, token = credentials.create_token(
            db, caller().course, caller().name, json_data.role, json_data.user
        )
        return CreatedToken(id=token_id, token=token)

    return once(201, act, holds_secret=True)


@route(blueprint, "GET", "/courses/<course>/tokens", INSTRUCTORS)
@blueprint.input(Paging, location="query")
@blueprint.output(TokensPage)
def tokens(query_data: Paging) -> TokensPage:
    """List tokens."""
    with site().read() as db:
        found, paged = page(db, credentials.tokens(caller().course), query_data)
        return TokensPage(items=list(map(credentials.TokenView.of, found)), **paged)


@route(blueprint, "DELETE", "/courses/<course>/tokens/<int:token_id>", INSTRUCTORS)
@blueprint.output({}, status_code=204)
def revoke_token(token_id: int) -> Response:
    """Revoke a token."""
    with site().write() as db:
        credentials.revoke_token(db, caller().course, caller().name, token_id)
    return Response(status=204)
