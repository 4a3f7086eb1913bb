"""Operations on sign-in links, invitations and API tokens."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts, campus, credentials
from gamegrader.grader.access.credentials import TokenView
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import INSTRUCTORS, Course, Member, Role
from gamegrader.grader.files.downloads import File
from gamegrader.grader.operations import Context, Listing, reads, writes
from gamegrader.grader.support import tables


class Person(BaseModel, extra="forbid"):
    person: str = Field(description="A student id or an email.")


class Link(BaseModel):
    url: str


class NewToken(BaseModel, extra="forbid"):
    role: Role | None = Field(None, description="A token for a role, not a person.")
    user: str | None = Field(None, description="A student id or an email; the token has that person's role.")


class CreatedToken(BaseModel):
    id: int
    token: str = Field(description="It is shown only once.")


@writes(INSTRUCTORS, returns_secret=True)
def create_signin_link(db: Session, context: Context, given: Person) -> Link:
    """Make a link that signs a person in, once."""
    base_url = context.site.settings.base_url
    return Link(url=credentials.create_link(db, context.course, context.actor, given.person, base_url))


@writes(INSTRUCTORS, returns_secret=True)
def invite(db: Session, context: Context, given: Person) -> Link:
    """Make a link with which a person sets their password, once."""
    accounts.check_passwords_are_on(context.site.settings)
    member = Directory(db, context.course).find(given.person)
    return Link(url=credentials.invite(db, member, context.actor, context.site.settings.base_url))


@writes(INSTRUCTORS)
def cancel_invitations(db: Session, context: Context, given: Person) -> None:
    """End all of a person's invitations."""
    member = Directory(db, context.course).find(given.person)
    credentials.revoke_invitations(db, member)
    courses.record(db, context.course, context.actor, "invitations cancelled", person=member.handle)


@writes(INSTRUCTORS)
def forget_campus_account(db: Session, context: Context, given: Person) -> None:
    """Free a person's place from the campus account that first signed in to it."""
    member = Directory(db, context.course).find(given.person)
    campus.untie(db, member)
    courses.record(db, context.course, context.actor, "campus account forgotten", person=member.handle)


def invite_everyone(context: Context) -> File:
    """Make a table of invitations. Each has its own transaction, so a large class holds up no submission."""
    accounts.check_passwords_are_on(context.site.settings)
    rows = [["student_id", "name", "email", "link"]]
    with context.site.read() as db:
        members = without_password(db, context.course)
    for member in members:
        with context.site.write() as db:
            base_url = context.site.settings.base_url
            link = credentials.invite(db, db.get_one(Member, member.id), context.actor, base_url)
        rows.append([member.student_id, member.name, member.email, link])
    return File.csv(f"{context.course.slug}-invitations", tables.write(rows))


def without_password(db: Session, course: Course) -> list[Member]:
    return [
        member for member in Directory(db, course).members if not (member.account_id or member.withdrawn_at)
    ]


@writes(INSTRUCTORS, returns_secret=True)
def create_token(db: Session, context: Context, given: NewToken) -> CreatedToken:
    """Make a token for a role or for a person. It cannot be shown again."""
    token_id, token = credentials.create_token(db, context.course, context.actor, given.role, given.user)
    return CreatedToken(id=token_id, token=token)


@reads(INSTRUCTORS)
def list_tokens(db: Session, context: Context) -> Listing[TokenView]:
    """List a course's tokens."""
    return Listing(credentials.tokens(context.course), TokenView.of)


@writes(INSTRUCTORS)
def revoke_token(db: Session, context: Context, token_id: int) -> None:
    """Revoke a token, by its id in the list of tokens."""
    credentials.revoke_token(db, context.course, context.actor, token_id)
