from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now


class Practice(Base):
    """One problem or one game. Only a person's latest few are kept."""

    __tablename__ = "practice"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), index=True)
    problem: Mapped[str]
    is_game: Mapped[bool]
    state: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """Its `instance` and `solution`, then `answers` and `outcomes`, or a game's `moves`; or an `error`."""
    created_at: Mapped[datetime] = mapped_column(default=now)
