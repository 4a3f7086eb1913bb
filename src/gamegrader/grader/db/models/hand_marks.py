from datetime import datetime
from fractions import Fraction
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now


class HandMark(Base):
    """It holds for every answer with its identity. Marks are only ever added, and the latest counts."""

    __tablename__ = "hand_mark"

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"), index=True)
    identity: Mapped[str] = mapped_column(index=True)
    items: Mapped[list[Any]]
    """The ids of rubric items. Their points are looked up afresh, so editing an item changes this mark."""
    points: Mapped[Fraction]
    comment: Mapped[str]
    actor: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)


class Claim(Base):
    """A marker's hold on an item of the queue."""

    __tablename__ = "claim"

    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"), primary_key=True)
    identity: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    until: Mapped[datetime]
    handouts: Mapped[int] = mapped_column(default=0, server_default="0")
    """How often the queue has handed it out. After two, one token may stand for two markers."""
