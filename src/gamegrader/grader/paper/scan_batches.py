"""The batches that scanned answers go into: one for an assignment's real papers, and one for a rehearsal."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.job_queue import add_job, batch_subject
from gamegrader.grader.db.models import FILE, REHEARSAL, Action, Assignment, Batch
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Kind

ENTER = "enter scans"
"""The kind of job that brings students' answers into line with their scanned papers."""
STUDENTS_A_JOB = 20


def standing(db: Session, assignment_id: int) -> dict[str, Batch]:
    """By source, the latest that has not been taken back."""
    batches = db.scalars(
        select(Batch).filter_by(assignment_id=assignment_id).where(Batch.source != FILE)
    ).all()
    voided = rules.voided(loading.rulings(db, assignment_id)) if batches else ()
    return {
        batch.source: batch for batch in sorted(batches, key=lambda each: each.id) if batch.id not in voided
    }


def may_rehearse(db: Session, assignment: Assignment) -> bool:
    """A rehearsal gives everyone the model answers, so it is entered only before any real work is."""
    voided = rules.voided(loading.rulings(db, assignment.id))
    real = (
        Batch.assignment_id == assignment.id,
        Batch.source != REHEARSAL,
        ~Batch.dry_run,
        Batch.id.not_in(voided),
    )
    return assignment.mode == "paper" and not db.scalar(select(exists().where(*real)))


def end_rehearsal(db: Session, assignment_id: int, actor: str) -> None:
    """Takes a rehearsal back, as the first real answers are about to be entered."""
    if REHEARSAL not in standing(db, assignment_id):
        return
    assignments.lock(db, assignment_id)
    if batch := standing(db, assignment_id).get(REHEARSAL):
        words = {
            "summary": f"void batch {batch.id}",
            "reason": "The rehearsal is over: real answers were entered.",
        }
        db.add(
            Action(
                assignment_id=assignment_id,
                kind=Kind.VOID_BATCH,
                details={"batch": batch.id},
                actor=actor,
                **words,
            )
        )
        db.flush()


def request_entering(db: Session, assignment: Assignment, member_ids: list[int]) -> None:
    if batch := max(standing(db, assignment.id).values(), key=lambda each: each.id, default=None):
        for first in range(0, len(member_ids), STUDENTS_A_JOB):
            payload = {"assignment": assignment.id, "members": member_ids[first : first + STUDENTS_A_JOB]}
            add_job(db, assignment.course_id, ENTER, batch_subject(batch.id), payload)
