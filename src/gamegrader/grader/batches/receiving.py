"""Taking a file of answers, in steps short enough that no student's submission waits for it.

The file is read outside any lock, and its rows are stored a few at a time, as a dry run that nobody has been
told of. One last transaction accepts it, unless another batch or a change to the assignment came first. Then
it is read again, so each batch is checked against all those before it, and counts after them.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import answers_file, entries, service
from gamegrader.grader.batches.columns import MatchedColumns
from gamegrader.grader.batches.service import BatchSummary
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import SQLITE_RETRY_SECONDS
from gamegrader.grader.db.models import Assignment, Batch, BatchRow, RowStatus
from gamegrader.grader.db.prepared import insert_all
from gamegrader.grader.db.site import Site
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.support.errors import Conflict, NotFound

Reply = TypeVar("Reply")

CELLS_A_STEP = 3000
STUDENTS_A_JOB, CELLS_A_JOB = 40, 500
MOST_TRIES = 20
NOT_ENTERED = "nothing was entered, since"

_PLAN = "line", "member_id", "submitted_at", "cells", "entries"
"""The columns of a row that say what it would enter."""


class Upload(NamedTuple):
    assignment_id: int
    actor: str
    columns: MatchedColumns
    dry_run: bool
    revert: bool = False
    """Whether a row may bring back an entry that a later batch changed."""
    based_on: int | None = None
    """The dry run that the sender read. The file is refused unless it would still do just that."""


class StalePreview(Conflict):
    """The file would no longer do what its dry run showed."""


class _Overtaken(Exception):
    """The assignment has changed, or has another batch, since the file was read."""


class StagedBatch:
    """A batch from when its file is read until it is accepted or discarded."""

    def __init__(self, site: Site, upload: Upload) -> None:
        self.site, self.upload = site, upload
        with site.read() as db:
            assignment = db.get_one(Assignment, upload.assignment_id)
            courses.check_not_frozen(db, assignment.course_id)
            parsed = answers_file.read(db, assignment, upload.columns)
            entries.build(db, assignment, parsed, upload.revert)
            self._rows = [row for row, _ in parsed]
            if upload.based_on is not None:
                _check_preview(db, assignment, upload.based_on, self._rows)
            self._header, self._column_map = upload.columns.header_and_mapping(assignment)
            self._revision, self._latest_batch = _version(db, assignment)
        self._has_entries = any(row.entries for row in self._rows)
        self._jobs: list[list[int]] = []
        self.batch_id: int | None = None
        self.is_accepted = False

    def store(self) -> None:
        """Store the rows in short transactions, as a dry run that nobody knows of."""
        sender = {"assignment_id": self.upload.assignment_id, "actor": self.upload.actor}
        with self.site.write(repeatable=True) as db:
            db.add(batch := Batch(dry_run=True, header=self._header, revision=self._revision, **sender))
        self.batch_id = batch.id
        for step in self._steps():
            for row in step:
                row.batch_id = batch.id
            with self.site.write(repeatable=True) as db:
                insert_all(db, step)
        self._jobs = [[row.id for row in job] for job in _jobs(self._rows)]

    def accept(self, db: Session) -> BatchSummary:
        """Make the stored batch count and queue its marking, in the caller's transaction."""
        batch = db.get_one(Batch, self.batch_id)
        courses.lock(db, batch.assignment.course)
        assignment = assignments.lock(db, batch.assignment_id, shared=True)
        if _version(db, assignment) != (self._revision, self._latest_batch):
            raise _Overtaken
        for row_ids in self._jobs:
            service.queue_rows(db, assignment.course_id, batch.id, row_ids)
        if not self.upload.dry_run:
            batch.dry_run, assignment.column_map = False, assignment.column_map | self._column_map
            if self._has_entries:
                details = {"assignment": assignment.slug, "batch": batch.id}
                courses.record(db, assignment.course, batch.actor, "answers entered", **details)
        self.is_accepted = True
        return service.summary(db, batch)

    def commit(self) -> BatchSummary:
        with self.site.write() as db:
            return self.accept(db)

    def discard(self) -> None:
        for step in self._steps():
            in_step = BatchRow.batch_id == self.batch_id, BatchRow.id.in_([row.id for row in step if row.id])
            with self.site.write(repeatable=True) as db:
                db.execute(delete(BatchRow).where(*in_step))
        with self.site.write(repeatable=True) as db:
            db.execute(delete(Batch).filter_by(id=self.batch_id))

    def _steps(self) -> Iterator[list[BatchRow]]:
        size = max(CELLS_A_STEP // max(len(self._header), 10), 1)
        for start in range(0, len(self._rows), size):
            yield self._rows[start : start + size]
            # SQLite has no queue for its lock, so a writer who waits needs a moment in which to find it free.
            time.sleep(2 * SQLITE_RETRY_SECONDS)


def receive(site: Site, upload: Upload, commit: Callable[[StagedBatch], Reply]) -> Reply:
    """Stage an upload and `commit` it, with `StagedBatch.commit` or a caller of `StagedBatch.accept`."""
    if not upload.dry_run:
        with site.write() as db:
            scan_batches.end_rehearsal(db, upload.assignment_id, upload.actor)
    for _ in range(MOST_TRIES):
        staged = StagedBatch(site, upload)
        try:
            staged.store()
            return commit(staged)
        except _Overtaken:
            continue
        finally:
            if staged.batch_id and not staged.is_accepted:
                staged.discard()
    raise Conflict(f"{NOT_ENTERED} the assignment kept changing; send the file again")


def _version(db: Session, assignment: Assignment) -> tuple[str, int | None]:
    """What a file is read against: the assignment's revision, and its latest batch."""
    latest = select(func.max(Batch.id)).filter_by(assignment_id=assignment.id, dry_run=False)
    return assignment.revision, db.scalar(latest)


def _check_preview(db: Session, assignment: Assignment, preview_id: int, rows: Sequence[BatchRow]) -> None:
    preview = db.get(Batch, preview_id)
    if not preview or preview.assignment_id != assignment.id or not preview.dry_run:
        raise NotFound(f"{assignment.slug} has no dry run {preview_id}")
    if preview.revision != assignment.revision:
        raise StalePreview(f"{NOT_ENTERED} the assignment has changed after dry run {preview_id}")
    stored = select(*(getattr(BatchRow, name) for name in _PLAN)).filter_by(batch_id=preview_id)
    previewed = {plan[0]: tuple(plan) for plan in db.execute(stored)}
    planned = {row.line: tuple(getattr(row, name) for name in _PLAN) for row in rows}
    if lines := [line for line in previewed | planned if previewed.get(line) != planned.get(line)]:
        raise StalePreview(f"{NOT_ENTERED} line {min(lines)} no longer does what dry run {preview_id} showed")


def _jobs(rows: Sequence[BatchRow]) -> Iterator[list[BatchRow]]:
    """The rows to mark, a few students at a time. Each job's results are saved in one short transaction."""
    by_student = defaultdict(list)
    for row in rows:
        if row.status == RowStatus.QUEUED:
            by_student[row.member_id].append(row)
    job: list[BatchRow] = []
    students = cells = 0
    for student_rows in by_student.values():
        # A dry run compares a student's rows, so they stay together unless they alone fill a job.
        is_full = (
            students == STUDENTS_A_JOB or cells + sum(len(row.cells) for row in student_rows) > CELLS_A_JOB
        )
        for row in student_rows:
            if job and (is_full or cells >= CELLS_A_JOB):
                yield job
                job, students, cells = [], 0, 0
            job.append(row)
            cells, is_full = cells + len(row.cells), False
        students += 1
    if job:
        yield job
