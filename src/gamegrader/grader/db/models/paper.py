from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base


class SparePaper(Base):
    """Instances that are nobody's until `use-spare` gives them to the student who wrote on them."""

    __tablename__ = "spare_paper"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), primary_key=True)
    code: Mapped[str] = mapped_column(primary_key=True)
    edition: Mapped[str]
    """It changes when a question is added or reissued with new content."""
    number: Mapped[int]
    hands: Mapped[dict[str, Any]]
    """By question id: its type, the instance as it was drawn, and its version."""
