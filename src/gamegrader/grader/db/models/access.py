from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.courses import Course, Member
from gamegrader.grader.support.times import now


class Credential(Base):
    """An API token, a sign-in link or a browser session. Only a hash of its secret is kept."""

    __tablename__ = "credential"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"), index=True)
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"), index=True)
    role: Mapped[str]
    created_by: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]
    sent_to: Mapped[str | None]
    """The address to which an invitation was emailed."""

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)
    member: Mapped[Member | None] = relationship(lazy="joined")


class RememberedRequest(Base):
    """The response to a request that carried an Idempotency-Key."""

    __tablename__ = "remembered_request"

    credential_id: Mapped[int] = mapped_column(ForeignKey("credential.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    response: Mapped[dict[str, Any] | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class SentForm(Base):
    """A form that is being acted on, or lately was."""

    __tablename__ = "sent_form"

    digest: Mapped[str] = mapped_column(primary_key=True)
    location: Mapped[str | None]
    """Where it led. None until it has finished."""
    sent_at: Mapped[datetime] = mapped_column(default=now, index=True)


class RequestCount(Base):
    """How many requests a busy caller has made in one minute, to all web processes together."""

    __tablename__ = "request_count"

    minute: Mapped[datetime] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    """Of the caller, and of the kind of request."""
    requests: Mapped[int]


class SiteSecret(Base):
    __tablename__ = "site_secret"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Account(Base):
    """A password, or else a person at the campus's provider.

    A password holds the places in courses whose invitations were accepted with it, and no others.
    """

    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("login", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    login: Mapped[str]
    """In lower case. If it is an email address, resets are sent there."""
    number: Mapped[int] = mapped_column(default=0, server_default="0")
    """Tells apart the accounts of one login, which has several while its courses have different passwords."""
    password_hash: Mapped[str]
    is_admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)
    campus_subject: Mapped[str | None] = mapped_column(index=True, unique=True)
    """The issuer, a space and the subject. Such an account has no password, and its login is only a label."""


class AccountKey(Base):
    """An account's session or reset link, a link that makes an administrator, or a spent nonce."""

    __tablename__ = "account_key"

    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"), index=True)
    expires_at: Mapped[datetime]

    account: Mapped[Account | None] = relationship(lazy="joined")


class SignInTry(Base):
    """A recent sign-in that has not succeeded, or a request for a reset."""

    __tablename__ = "sign_in_try"

    id: Mapped[int] = mapped_column(primary_key=True)
    login_digest: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)


class EmailKind(StrEnum):
    INVITATION = "invitation"
    RESET = "reset"


class EmailStatus(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"


class Email(Base):
    """A person's latest invitation or password reset, or a reminder, and what became of it."""

    __tablename__ = "email"

    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    """An `EmailKind`, or what a reminder is about, such as `due 12`. So no reminder is sent twice."""
    actor: Mapped[str]
    status: Mapped[str] = mapped_column(index=True)
    tries: Mapped[int]
    error: Mapped[str | None]
    requested_at: Mapped[datetime]
    updated_at: Mapped[datetime]
    due_at: Mapped[datetime]
    """When to try next, while it is waiting."""
