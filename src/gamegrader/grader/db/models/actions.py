from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.grading.facts import Ruling
from gamegrader.grader.support.times import now


class Action(Base):
    """Something that staff did to an assignment's grades. An empty scope column means "all"."""

    __tablename__ = "action"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), index=True)
    kind: Mapped[str]
    question_id: Mapped[int | None] = mapped_column(ForeignKey("question.id"))
    part: Mapped[str | None]
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"))
    section: Mapped[str | None]
    version: Mapped[int | None]
    details: Mapped[dict[str, Any]]
    summary: Mapped[str]
    """In words, as it was understood when it was done."""
    actor: Mapped[str]
    reason: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
    undone_at: Mapped[datetime | None]
    undone_by: Mapped[str | None]
    undo_reason: Mapped[str | None]

    def fact(self) -> Ruling:
        return Ruling(*(getattr(self, name) for name in Ruling._fields))
