from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.assignments import Question
from gamegrader.grader.db.models.courses import Member
from gamegrader.grader.support.times import now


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
    reply_seen_at: Mapped[datetime | None]
    action_id: Mapped[int | None] = mapped_column(ForeignKey("action.id"))
    """The override that came with the reply, if one did."""

    member: Mapped[Member] = relationship(lazy="joined", innerjoin=True)
    question: Mapped[Question] = relationship(lazy="joined", innerjoin=True)
