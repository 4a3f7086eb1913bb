"""Issuing, checking and revoking secrets. They are long and random, so a plain hash protects them."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from typing import Self

from pydantic import BaseModel
from sqlalchemy import Select, Update, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.database import detached, insert_if_absent
from gamegrader.grader.db.models import (
    Course,
    Credential,
    Email,
    EmailKind,
    EmailStatus,
    Member,
    Role,
    SiteSecret,
)
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.support.errors import Forbidden, NotFound, Refusal
from gamegrader.grader.support.times import now


class Kind(StrEnum):
    TOKEN = "token"
    LINK = "link"
    SESSION = "session"
    INVITATION = "invitation"
    LINKING = "linking"


LIFETIMES = {
    Kind.LINK: timedelta(days=7),
    Kind.SESSION: timedelta(days=180),
    Kind.INVITATION: timedelta(days=14),
    Kind.LINKING: timedelta(days=1),
}
# A platform does not tell us when it removes someone.
LAUNCHED_SESSION = timedelta(days=1)

_HOLDER = Prepared(
    select(Credential.id, Credential.role, Course.__table__, Member.__table__)
    .join_from(Credential, Course)
    .outerjoin(Member, Member.id == Credential.member_id)
    .where(Credential.digest == bindparam("digest"), Credential.kind == bindparam("kind"))
    .where(Credential.expires_at.is_(None) | (Credential.expires_at >= bindparam("at")))
    .where(Credential.revoked_at.is_(None), Member.withdrawn_at.is_(None))
)


@dataclass(frozen=True)
class Caller:
    credential_id: int
    course: Course
    member: Member | None
    role: Role

    @property
    def name(self) -> str:
        return self.member.handle if self.member else f"{self.role} token {self.credential_id}"

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    def student(self, db: Session, person: str | None = None, even_if_withdrawn: bool = False) -> Member:
        """The student whose work is asked for: the caller or, for staff, the person named."""
        if not self.is_staff and self.member:
            if person and person.casefold() != self.member.student_key:
                raise Forbidden("students see only their own work")
            return self.member
        if not person:
            raise Refusal("each student has their own problems; name one with ?student=ID")
        return Directory(db, self.course).find_student(person, even_if_withdrawn)


class TokenView(BaseModel):
    id: int
    role: str
    user: str | None
    created_by: str
    created_at: datetime
    revoked_at: datetime | None

    @classmethod
    def of(cls, token: Credential) -> Self:
        columns = {name: getattr(token, name) for name in cls.model_fields if name != "user"}
        return cls(user=token.member.handle if token.member else None, **columns)


def identify(db: Session, kind: Kind, secret: str) -> Caller | None:
    """Who holds this secret, or None if it is unknown, revoked or expired. Their rows are not in `db`."""
    if not (found := _HOLDER.rows(db, digest=digest(secret), kind=kind, at=now())):
        return None
    values = iter(found[0])
    credential_id, role, course = next(values), Role(next(values)), detached(Course, values)
    if not (member := detached(Member, values, course=course)).id:
        return Caller(credential_id, course, None, role)
    # A promotion does not widen an old token, and a demotion narrows it.
    return Caller(credential_id, course, member, min(role, Role(member.role), key=lambda role: role.rank))


def create_token(
    db: Session, course: Course, actor: str, role: Role | None, person: str | None
) -> tuple[int, str]:
    if (role is None) == (person is None):
        raise Refusal("a token is either for a role or for a person; give one of them")
    if role == Role.STUDENT:
        raise Refusal("a student's token belongs to one student; name the person instead of the role")
    member = None if person is None else Directory(db, course).find(person)
    token_id, secret = _issue(db, Kind.TOKEN, course, member, member.role if member else str(role), actor)
    courses.record(db, course, actor, "token created", token=token_id)
    return token_id, secret


def tokens(course: Course) -> Select[Credential]:
    in_course = Credential.course_id == course.id, Credential.kind == Kind.TOKEN
    return select(Credential).where(*in_course).order_by(Credential.id)


def revoke_token(db: Session, course: Course, actor: str, token_id: int) -> None:
    if not db.scalar(tokens(course).where(Credential.id == token_id)):
        raise NotFound(f"there is no token {token_id} in this course")
    if revoke(db, token_id):
        courses.record(db, course, actor, "token revoked", token=token_id)


def revoke(db: Session, credential_id: int) -> bool:
    """Revokes a credential. Of several callers at once, only one gets True."""
    live = update(Credential).where(Credential.id == credential_id, Credential.revoked_at.is_(None))
    return db.scalar(live.values(revoked_at=now()).returning(Credential.id)) is not None


def create_link(db: Session, course: Course, actor: str, person: str, base_url: str) -> str:
    member = Directory(db, course).find(person)
    courses.record(db, course, actor, "sign-in link created", person=member.handle)
    return f"{base_url.rstrip('/')}/signin/{_issue(db, Kind.LINK, course, member, member.role, actor)[1]}"


def invite(db: Session, member: Member, actor: str, base_url: str) -> str:
    """Makes an invitation link for staff to hand over, and logs it."""
    revoke_misdirected(db, member)
    courses.record(db, member.course, actor, "invited", person=member.handle)
    return invitation_link(db, member, actor, base_url)


def invitation_link(
    db: Session, member: Member, actor: str, base_url: str, sent_to: str | None = None
) -> str:
    """A link that sets a password. Earlier ones keep working, until any of them is used."""
    _, secret = _issue(db, Kind.INVITATION, member.course, member, member.role, actor, sent_to=sent_to)
    return f"{base_url.rstrip('/')}/invitations/{secret}"


def revoke_invitations(db: Session, member: Member) -> set[int]:
    """Revokes a member's invitations, unsent emails too. Each id is returned to only one caller."""
    waiting = delete(Email).filter_by(member_id=member.id, kind=EmailKind.INVITATION)
    db.execute(waiting.where(Email.status != EmailStatus.SENT))
    return set(db.scalars(_revoking_invitations(member).returning(Credential.id)))


def revoke_misdirected(db: Session, member: Member) -> None:
    """Revokes the invitations that were emailed to an address which has since been corrected."""
    is_misdirected = func.lower(Credential.sent_to) != func.lower(member.email)
    db.execute(_revoking_invitations(member).where(is_misdirected))


def _revoking_invitations(member: Member) -> Update:
    live = update(Credential).filter_by(member_id=member.id, kind=Kind.INVITATION, revoked_at=None)
    return live.values(revoked_at=now())


def spend_link(db: Session, secret: str) -> str | None:
    """Exchanges a sign-in link, which works once, for the secret of a session."""
    caller = identify(db, Kind.LINK, secret)
    if not caller or not revoke(db, caller.credential_id):
        return None
    return _issue(db, Kind.SESSION, caller.course, caller.member, caller.role, caller.name)[1]


def launched_session(db: Session, course: Course, member: Member, role: Role) -> str:
    """Starts a session for someone who came from a learning platform, and returns its secret."""
    expiry = now() + LAUNCHED_SESSION
    return _issue(db, Kind.SESSION, course, member, role, "the platform", expires_at=expiry)[1]


def linking_code(db: Session, instructor: Caller) -> str:
    return _issue(db, Kind.LINKING, instructor.course, instructor.member, instructor.role, instructor.name)[1]


def cookie_key(db: Session) -> str:
    """The key that signs cookies. It is made on first use and stored, so every web process shares it."""
    insert_if_absent(db, SiteSecret, [{"name": "cookies", "value": secrets.token_hex(32)}])
    return db.get_one(SiteSecret, "cookies").value


def _issue(
    db: Session, kind: Kind, course: Course, member: Member | None, role: str, actor: str, **columns: object
) -> tuple[int, str]:
    """Stores a new credential, and returns its id and its secret."""
    secret = new_secret()
    columns.setdefault("expires_at", now() + LIFETIMES[kind] if kind in LIFETIMES else None)
    holder = {"course_id": course.id, "member_id": member.id if member else None, "role": role}
    db.add(credential := Credential(kind=kind, digest=digest(secret), created_by=actor, **holder, **columns))
    db.flush()
    return credential.id, secret


def new_secret() -> str:
    return f"gg_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
