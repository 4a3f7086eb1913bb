from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models.assignments import Assignment
from gamegrader.grader.support.times import now

FILE, SCANS, REHEARSAL = "file", "scans", "rehearsal"
"""Where a batch comes from."""


class RowStatus(StrEnum):
    QUEUED = "queued"
    GRADED = "graded"
    REFUSED = "refused"
    SKIPPED = "skipped"


class Batch(Base):
    __tablename__ = "batch"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignment.id"))
    actor: Mapped[str]
    dry_run: Mapped[bool]
    header: Mapped[list[Any]] = mapped_column(default=list)
    created_at: Mapped[datetime] = mapped_column(default=now)
    revision: Mapped[str | None]
    """The assignment's when the file was read, which says whether a dry run still holds."""
    source: Mapped[str] = mapped_column(default=FILE, server_default=FILE)
    """A batch of scans has no rows. It takes all of an assignment's scans, until it is taken back."""

    assignment: Mapped[Assignment] = relationship()


class BatchRow(Base):
    __tablename__ = "batch_row"

    id: Mapped[int] = mapped_column(primary_key=True)
    batch_id: Mapped[int] = mapped_column(ForeignKey("batch.id"), index=True)
    line: Mapped[int]
    student: Mapped[str]
    """As the row named them."""
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"))
    submitted_at: Mapped[datetime | None]
    typed: Mapped[list[Any]] = mapped_column(default=list)
    """The whole row, under the batch's `header`."""
    cells: Mapped[dict[str, Any]]
    entries: Mapped[list[Any]]
    """For each instance that the row answers: what was typed, the points given, earlier answers,
    and the batch that each part replaces."""
    status: Mapped[str]
    reason: Mapped[str | None]
    parts: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """Each part's result in a dry run, which stores no answers."""
    grades: Mapped[list[Any] | None]
    """In a dry run, the student's grade before and after."""
    lowers_grade: Mapped[bool | None]

    batch: Mapped[Batch] = relationship()
