from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now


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


class PrintedPaper(Base):
    """A paper as it was printed for a student or as a spare, against which its scanned pages are read."""

    __tablename__ = "printed_paper"

    code: Mapped[str] = mapped_column(primary_key=True)
    """As in the corners of its pages."""
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), index=True)
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"))
    spare: Mapped[str | None]
    is_rehearsal: Mapped[bool]
    layout: Mapped[dict[str, Any]]
    """Its `pages`, their `size`, its `instances`, and the `areas` of its answers: see `paper/layout.py`."""
    pdf: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    printed_at: Mapped[datetime] = mapped_column(default=now)


class ScannedPage(Base):
    """One page of a scanned file. It has no paper if its codes could not be read, or are not ours."""

    __tablename__ = "scanned_page"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"), index=True)
    batch_id: Mapped[int | None] = mapped_column(ForeignKey("batch.id"))
    """The batch that its answers go into. If that is taken back, so is the page."""
    source: Mapped[str]
    """The digest of its file and its place there, by which a scan that was stopped goes on."""
    origin: Mapped[str]
    """The same in words."""
    paper_code: Mapped[str | None] = mapped_column(ForeignKey("printed_paper.code"), index=True)
    number: Mapped[int | None]
    fault: Mapped[str]
    readings: Mapped[dict[str, Any]]
    """By column, the `text` that was read, or else the `doubt`."""
    is_set_aside: Mapped[bool] = mapped_column(default=False)
    image: Mapped[bytes | None] = mapped_column(LargeBinary, deferred=True)
    """A JPEG. With a paper and no fault, it is straightened to match the page as printed."""
    actor: Mapped[str]
    scanned_at: Mapped[datetime] = mapped_column(default=now)


class Transcript(Base):
    """What a person says that an answer on a paper is. The latest counts, in place of what was read."""

    __tablename__ = "transcript"

    id: Mapped[int] = mapped_column(primary_key=True)
    batch_id: Mapped[int] = mapped_column(ForeignKey("batch.id"))
    paper_code: Mapped[str] = mapped_column(ForeignKey("printed_paper.code"), index=True)
    part: Mapped[str]
    """As `QUESTION.PART`."""
    text: Mapped[str]
    actor: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
