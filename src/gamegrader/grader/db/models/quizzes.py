from datetime import datetime
from fractions import Fraction

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base


class Start(Base):
    """When a student began an assignment that has a time limit, an access code or several sittings."""

    __tablename__ = "start"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), primary_key=True)
    at: Mapped[datetime]
    section: Mapped[str]
    """Theirs at the time. They keep its sitting if they move to another."""
    is_collected: Mapped[bool] = mapped_column(default=False, index=True)
    """Whether their time has been dealt with. A new draft, or any change by staff, unsets it."""


class Accommodation(Base):
    """More time for one student, on every assignment of their course."""

    __tablename__ = "accommodation"

    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), primary_key=True)
    time_factor: Mapped[Fraction]
    extra_days: Mapped[int]
