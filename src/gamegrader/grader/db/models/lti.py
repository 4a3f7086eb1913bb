from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.assignments import Assignment
from gamegrader.grader.db.models.courses import Course, Member
from gamegrader.grader.support.times import now


class ToolKey(Base):
    """The newest signs. All are published."""

    __tablename__ = "lti_key"

    id: Mapped[int] = mapped_column(primary_key=True)
    private_pem: Mapped[str]
    public_pem: Mapped[str]


class Platform(Base):
    __tablename__ = "lti_platform"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    address: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployments: Mapped[list[Any]]
    auth_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    keys: Mapped[list[Any]] = mapped_column(default=list)
    """Its public keys, as last fetched."""
    keys_asked_at: Mapped[datetime | None]


class RegistrationLink(Base):
    """A secret link with which one platform may register itself."""

    __tablename__ = "lti_registration_link"

    digest: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
    busy_until: Mapped[datetime | None]
    """Set while a request is calling the platform."""
    platform_id: Mapped[int | None] = mapped_column(ForeignKey("lti_platform.id", ondelete="CASCADE"))
    request_digest: Mapped[str | None]
    """Of the request that spent it, whose repeats are shown that it worked."""

    platform: Mapped[Platform | None] = relationship(lazy="joined")


class SpentNonce(Base):
    __tablename__ = "lti_nonce"

    nonce: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)


class Link(Base):
    """A platform's course, joined to one of ours."""

    __tablename__ = "lti_link"
    __table_args__ = (UniqueConstraint("platform_id", "context"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platform.id"))
    context: Mapped[str]
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"), unique=True)
    title: Mapped[str]
    services: Mapped[dict[str, Any]]
    """Where its members and columns are, and the scopes that it grants, as its launches have said."""

    platform: Mapped[Platform] = relationship(lazy="joined", innerjoin=True)
    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)


class Identity(Base):
    """Who one of the platform's people is in the linked course."""

    __tablename__ = "lti_identity"
    __table_args__ = (UniqueConstraint("link_id", "subject"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    link_id: Mapped[int] = mapped_column(ForeignKey("lti_link.id", ondelete="CASCADE"))
    subject: Mapped[str]
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"), unique=True)
    doubt: Mapped[dict[str, Any] | None]
    """While staff must settle it: what the platform says of them, why that is not enough, and our guess."""

    member: Mapped[Member | None] = relationship(lazy="joined")


class Column(Base):
    """An assignment whose grades go to the platform."""

    __tablename__ = "lti_column"

    id: Mapped[int] = mapped_column(primary_key=True)
    link_id: Mapped[int] = mapped_column(ForeignKey("lti_link.id", ondelete="CASCADE"))
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), unique=True)
    url: Mapped[str | None]
    may_create: Mapped[bool] = mapped_column(default=False)
    look_at: Mapped[datetime] = mapped_column(default=now)
    """When to compare its grades again, even if nobody has changed one."""
    rests_until: Mapped[datetime] = mapped_column(default=now)
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]

    link: Mapped[Link] = relationship(lazy="joined", innerjoin=True)
    assignment: Mapped[Assignment] = relationship()


class Notice(Base):
    """A grade may have changed. Rows are only added and deleted, so submissions share no lock."""

    __tablename__ = "lti_notice"

    id: Mapped[int] = mapped_column(primary_key=True)
    column_id: Mapped[int] = mapped_column(ForeignKey("lti_column.id", ondelete="CASCADE"), index=True)


class Score(Base):
    """What the platform has of one student's grade."""

    __tablename__ = "lti_score"

    column_id: Mapped[int] = mapped_column(ForeignKey("lti_column.id", ondelete="CASCADE"), primary_key=True)
    identity_id: Mapped[int] = mapped_column(
        ForeignKey("lti_identity.id", ondelete="CASCADE"), primary_key=True
    )
    basis: Mapped[str] = mapped_column(default="")
    """A digest of the grade that `sent` is known to be right for."""
    sent: Mapped[dict[str, Any] | None]
    sent_at: Mapped[datetime | None]
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    retry_at: Mapped[datetime | None]

    identity: Mapped[Identity] = relationship()
