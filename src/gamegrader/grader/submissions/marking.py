"""The job that marks a student's submission."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.snapshots import (
    InstanceSnapshot,
)
from gamegrader.grader.db.database import insert_all
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Answer, Mark, Submission
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.checker import NOT_CHECKED, Checker
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Ruling
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.student_work import StoredSubmission, find_submission

_MARKED = select(Mark.answer_id).join(Answer).where(Answer.submission_id == bindparam("submission"))


def mark_submission(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        submission, assignment, instance = _load(db, payload)
        checker.load_keys(db, [instance])
    for answer in _unmarked(submission):
        checker.mark(instance, answer, _correction(assignment, instance))

    def save(db: Session) -> None:
        # Staff may have corrected the key or regraded meanwhile, so look again.
        correction = _correction(assignment_cache.locked(db, assignment.id), instance)
        marked = set(db.connection().scalars(_MARKED, payload))
        waiting = (answer for answer in _unmarked(submission) if answer.id not in marked)
        _store(db, {answer: checker.mark(instance, answer, correction) for answer in waiting})
        checker.store_keys(db)

    return save


def hand_to_staff(db: Session, payload: Payload) -> None:
    assignment_cache.locked(db, payload["assignment"])
    _store(db, {answer: Mark.of(NOT_CHECKED) for answer in _unmarked(_load(db, payload).submission)})


def _load(db: Session, payload: Payload) -> StoredSubmission:
    stored = find_submission(db, payload["submission"])
    assert stored, "a submission commits with its job"
    return stored


def _store(db: Session, marks: dict[Answer, Mark]) -> None:
    for answer, mark in marks.items():
        mark.answer_id = answer.id
    insert_all(db, list(marks.values()))


def _correction(assignment: AssignmentSnapshot, instance: InstanceSnapshot) -> Ruling | None:
    rulings = (ruling for group in assignment.policy.rulings.values() for ruling in group)
    return rules.key_in_force(rulings, instance.question_id, instance.content)


def _unmarked(submission: Submission) -> list[Answer]:
    return [answer for answer in submission.answers if answer.handling in MARKED and not answer.marks]
