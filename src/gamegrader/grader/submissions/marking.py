"""The job that marks a student's submission."""

from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.gradebook.facts import MARKED, Ruling
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions.checking import NOT_CHECKED, Checker
from gamegrader.grader.submissions.models import Answer, Mark, Submission


def mark_submission(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        submission = db.get_one(Submission, payload["submission"])
        correction = _correction(db, submission)
        checker.load_keys(db, [submission.instance])
    for answer in _unmarked(submission):
        checker.mark(submission.instance, answer, correction)

    def save(db: Session) -> None:
        # Staff may have corrected the key or regraded meanwhile, so look again.
        fresh = _locked(db, payload)
        correction = _correction(db, fresh)
        for answer in _unmarked(fresh):
            answer.marks.append(checker.mark(fresh.instance, answer, correction))
        checker.store_keys(db)

    return save


def hand_to_staff(db: Session, payload: Payload) -> None:
    for answer in _unmarked(_locked(db, payload)):
        answer.marks.append(Mark.of(NOT_CHECKED))


def _locked(db: Session, payload: Payload) -> Submission:
    assignments.hold(db, payload["assignment"])
    return db.get_one(Submission, payload["submission"])


def _correction(db: Session, submission: Submission) -> Ruling | None:
    instance = submission.instance
    rulings = loading.rulings(db, instance.question.assignment_id)
    return rules.key_in_force(rulings, instance.question_id, instance.content)


def _unmarked(submission: Submission) -> list[Answer]:
    return [answer for answer in submission.answers if answer.handling in MARKED and not answer.marks]
