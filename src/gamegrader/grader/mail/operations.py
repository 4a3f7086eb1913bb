"""Operations that send email."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access.accounts import check_passwords_are_on
from gamegrader.grader.access.operations import without_password
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import INSTRUCTORS, STUDENTS, EmailKind, Member
from gamegrader.grader.mail import outbox
from gamegrader.grader.operations import Context, writes
from gamegrader.grader.support.errors import Conflict


class Recipients(BaseModel, extra="forbid"):
    person: str | None = Field(None, description="By default, everyone who has no password yet.")


class QueuedEmails(BaseModel):
    queued: int


@writes(INSTRUCTORS)
def email_invitations(db: Session, context: Context, given: Recipients) -> QueuedEmails:
    """Email invitations, with which people set their passwords."""
    check_passwords_are_on(context.site.settings)
    if not context.site.settings.smtp_url:
        raise Conflict("no email can be sent until GAMEGRADER_SMTP_URL is set")
    if given.person is None:
        members = without_password(db, context.course)
    else:
        members = [Directory(db, context.course).find(given.person)]
    outbox.request(db, EmailKind.INVITATION, context.actor, members)
    return QueuedEmails(queued=len(members))


class Reminders(BaseModel, extra="forbid"):
    on: bool


@writes(STUDENTS)
def set_reminders(db: Session, context: Context, given: Reminders) -> Reminders:
    """Turn your emails about due dates, marks and appeals on or off."""
    assert context.member
    db.get_one(Member, context.member.id).gets_reminders = given.on
    return given
