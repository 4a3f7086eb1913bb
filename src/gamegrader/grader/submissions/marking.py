"""The job that marks a student's submission."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import insert_all
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Answer, Instance, Mark, Submission
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.checker import NOT_CHECKED, Checker
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Ruling
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import Snapshot
from gamegrader.grader.submissions.student_work import sent

_MARKED = select(Mark.answer_id).join(Answer).where(Answer.submission_id == bindparam("submission"))


def mark_submission(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        submission = _load(db, payload)
        instance, correction = (
            submission.instance,
            _correction(assignment_cache.of(db, payload["assignment"]), submission.instance),
        )
        checker.load_keys(db, [instance])
    for answer in _unmarked(submission):
        checker.mark(instance, answer, correction)

    def save(db: Session) -> None:
        # Staff may have corrected the key or regraded meanwhile, so look again.
        correction = _correction(assignment_cache.held(db, payload["assignment"]), instance)
        done = set(db.connection().scalars(_MARKED, payload))
        _store(
            db, {a: checker.mark(instance, a, correction) for a in _unmarked(submission) if a.id not in done}
        )
        checker.store_keys(db)

    return save


def hand_to_staff(db: Session, payload: Payload) -> None:
    assignment_cache.held(db, payload["assignment"])
    _store(db, {answer: Mark.of(NOT_CHECKED) for answer in _unmarked(_load(db, payload))})


def _load(db: Session, payload: Payload) -> Submission:
    submission = sent(db, payload["submission"])
    assert submission, "a submission commits with its job"
    return submission


def _store(db: Session, marks: dict[Answer, Mark]) -> None:
    for answer, mark in marks.items():
        mark.answer_id = answer.id
    insert_all(db, list(marks.values()))


def _correction(snapshot: Snapshot, instance: Instance) -> Ruling | None:
    rulings = (ruling for group in snapshot.policy.rulings.values() for ruling in group)
    return rules.key_in_force(rulings, instance.question_id, instance.content)


def _unmarked(submission: Submission) -> list[Answer]:
    return [answer for answer in submission.answers if answer.handling in MARKED and not answer.marks]
