from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.assignments.models import Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.database import Base, now


class Appeal(Base):
    __tablename__ = "appeal"

    id: Mapped[int] = mapped_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), index=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("question.id"), index=True)
    part: Mapped[str]
    text: Mapped[str]
    opened_by: Mapped[str]
    opened_at: Mapped[datetime] = mapped_column(default=now)
    reply: Mapped[str | None]
    replied_by: Mapped[str | None]
    replied_at: Mapped[datetime | None]
    action_id: Mapped[int | None] = mapped_column(ForeignKey("action.id"))
    """The override that came with the reply, if one did."""

    member: Mapped[Member] = relationship(lazy="joined", innerjoin=True)
    question: Mapped[Question] = relationship(lazy="joined", innerjoin=True)
