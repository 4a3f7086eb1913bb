"""Taking a batch, and reporting on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Status
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import columns, entries
from gamegrader.grader.batches.answers_file import Answers
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course
from gamegrader.grader.database import insert_all
from gamegrader.grader.errors import NotFound
from gamegrader.grader.gradebook.points import Points
from gamegrader.grader.jobs.models import RUNNING
from gamegrader.grader.jobs.queue import enqueue, unfinished

STUDENTS_A_JOB = 40


class PartResult(BaseModel):
    status: Status
    points: Points
    read_as: str | None
    feedback: str
    code: str
    notes: list[str] = Field(description="Penalties, and whether the entry hides a better attempt.")


class RowResult(BaseModel):
    line: int
    student: str
    status: RowStatus
    reason: str | None
    points: Points | None = Field(
        description="Earned by this row's cells; the gradebook has the student's total."
    )
    parts: dict[str, PartResult]


class Progress(BaseModel):
    done: int
    total: int


class BatchSummary(BaseModel):
    id: int
    assignment: str
    dry_run: bool
    status: Literal["queued", "running", "done"]
    progress: Progress
    counts: dict[RowStatus, int]


def subject(batch_id: int) -> str:
    return f"batch {batch_id}"


def find(db: Session, course: Course, batch_id: int) -> Batch:
    batch = db.get(Batch, batch_id)
    if not batch or batch.assignment.course_id != course.id:
        raise NotFound(f"there is no batch {batch_id}")
    return batch


def create(db: Session, assignment_id: int, actor: str, answers: Answers, dry_run: bool) -> int:
    assignment, rows = assignments.lock(db, assignment_id, shared=True), [row for row, _ in answers.rows]
    entries.pin(db, assignment, answers.rows)
    # A part's own heading is remapped for one file only: the next template must mean what it says.
    mapping, own = answers.columns.mapping, {name for name in columns.targets(assignment) if "." in name}
    for_once = {title: name for title, name in mapping.items() if title.lower() in map(str.lower, own)}
    header = [for_once.get(title, title) for title in answers.columns.table.header.cells]
    batch = Batch(assignment_id=assignment.id, actor=actor, dry_run=dry_run, header=header)
    db.add(batch)
    db.flush()
    for row in rows:
        row.batch_id = batch.id
    insert_all(db, rows)
    for row_ids in _chunks(rows):
        queue_rows(db, assignment.course_id, batch.id, row_ids)
    if not dry_run:
        assignment.column_map = assignment.column_map | {
            t: n for t, n in mapping.items() if t not in for_once
        }
    if not dry_run and any(row.entries for row in rows):
        courses.record(
            db, assignment.course, actor, "answers entered", assignment=assignment.slug, batch=batch.id
        )
    return batch.id


def _chunks(rows: Sequence[BatchRow]) -> Iterator[list[int]]:
    """A student's rows stay together, since the best of them counts."""
    by_student = defaultdict(list)
    for row in rows:
        if row.status == RowStatus.QUEUED:
            by_student[row.member_id].append(row.id)
    groups = list(by_student.values())
    for start in range(0, len(groups), STUDENTS_A_JOB):
        yield [row_id for group in groups[start : start + STUDENTS_A_JOB] for row_id in group]


def queue_rows(db: Session, course_id: int, batch_id: int, row_ids: list[int]) -> None:
    enqueue(db, course_id, "batch", subject(batch_id), {"batch": batch_id, "rows": row_ids})


def summary(db: Session, batch: Batch) -> BatchSummary:
    by_status = select(BatchRow.status, func.count()).filter_by(batch_id=batch.id).group_by(BatchRow.status)
    counts = dict.fromkeys(RowStatus, 0) | {
        RowStatus(status): count for status, count in db.execute(by_status)
    }
    total, waiting = sum(counts.values()), counts[RowStatus.QUEUED]
    has_begun = counts[RowStatus.GRADED] or any(
        job.status == RUNNING for job in unfinished(db, subject(batch.id))
    )
    return BatchSummary(
        id=batch.id,
        assignment=batch.assignment.slug,
        dry_run=batch.dry_run,
        status="done" if not waiting else "running" if has_begun else "queued",
        progress=Progress(done=total - waiting, total=total),
        counts=counts,
    )


def rows_of(batch_id: int) -> Select[BatchRow]:
    return select(BatchRow).where(BatchRow.batch_id == batch_id).order_by(BatchRow.line)


def result(row: BatchRow) -> RowResult:
    parts = {column: PartResult.model_validate(part) for column, part in row.parts.items()}
    points = sum((part.points for part in parts.values()), Fraction(0)) if parts else None
    status = RowStatus(row.status)
    return RowResult(
        line=row.line, student=row.student, status=status, reason=row.reason, points=points, parts=parts
    )
