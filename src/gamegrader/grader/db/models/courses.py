from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now


class Role(StrEnum):
    STUDENT = "student"
    TA = "ta"
    INSTRUCTOR = "instructor"

    @property
    def rank(self) -> int:
        return list(Role).index(self)


EVERYONE = tuple(Role)
STAFF = (Role.TA, Role.INSTRUCTOR)
INSTRUCTORS = (Role.INSTRUCTOR,)
STUDENTS = (Role.STUDENT,)


class Course(Base):
    __tablename__ = "course"

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    timezone: Mapped[str]
    secret: Mapped[str]
    """The key of every seed in the course."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    frozen_at: Mapped[datetime | None]
    platform_columns: Mapped[list[Any]] = mapped_column(default=list)
    """The grade columns that rosters from a learning platform had, with its own ids in their headings."""
    scheme: Mapped[dict[str, Any]] = mapped_column(default=dict, server_default="{}")
    """How totals are worked out: a `grading.totals.Scheme`, as it is stored."""


class Member(Base):
    """One person in one course."""

    __tablename__ = "member"
    __table_args__ = (UniqueConstraint("course_id", "student_key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"))
    role: Mapped[str]
    student_id: Mapped[str] = mapped_column(default="")
    student_key: Mapped[str | None]
    """The student id without its case; None for staff."""
    name: Mapped[str] = mapped_column(default="")
    email: Mapped[str] = mapped_column(default="")
    username: Mapped[str] = mapped_column(default="")
    section: Mapped[str] = mapped_column(default="")
    family_name: Mapped[str] = mapped_column(default="")
    """The end of `name`, where a roster told the two apart."""
    canvas_id: Mapped[str] = mapped_column(default="")
    account_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"), index=True)
    withdrawn_at: Mapped[datetime | None]
    gets_reminders: Mapped[bool] = mapped_column(default=True, server_default=true())
    campus_subject: Mapped[str | None] = mapped_column(index=True)
    campus_match: Mapped[str | None]
    """The field by which that campus account was matched, a space, and the field's value then."""

    course: Mapped[Course] = relationship()

    @property
    def campus_holder(self) -> str | None:
        """The subject of the campus account that opens this place. Correcting what it matched frees it."""
        field, _, value = (self.campus_match or "").partition(" ")
        return self.campus_subject if field and getattr(self, field).lower() == value.lower() else None

    def tie_to_campus(self, subject: str, field: str) -> None:
        self.campus_subject, self.campus_match = subject, f"{field} {getattr(self, field)}"

    @property
    def handle(self) -> str:
        return self.student_id or self.email

    @property
    def shown_name(self) -> str:
        return self.name or self.handle

    @property
    def split_name(self) -> tuple[str, str]:
        """Given and family. Where no roster told them apart, the family name is the last word."""
        is_known = self.family_name and f" {self.name}".endswith(f" {self.family_name}")
        family = self.family_name if is_known else self.name.rpartition(" ")[2]
        return self.name.removesuffix(family).strip(), family


class Event(Base):
    """Who changed what in a course, and when."""

    __tablename__ = "event"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"), index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    details: Mapped[dict[str, Any]]
