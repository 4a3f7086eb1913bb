"""The job that marks a student's submission."""

from sqlalchemy.orm import Session

from gamegrader.generators.marking import Outcome, Status, mark
from gamegrader.grader.assignments import keys
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions.models import MARKED, Answer, Mark, Submission

_NOTICE = ["The automatic check did not finish. Staff will mark this."]
NOT_CHECKED = Outcome(Status.REVIEW, "not-checked", hint=_NOTICE, feedback=_NOTICE)


def mark_submission(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        submission = db.get_one(Submission, payload["submission"])
        instance = submission.instance
        solved = keys.cached(db, [instance])[instance.fingerprint]
    problem, precision = instance.load(), instance.question.precision
    outcomes = {
        answer.id: mark(
            problem,
            answer.part,
            answer.context | {answer.part: answer.raw},
            precision,
            solved.get(answer.part),
        )
        for answer in _to_mark(submission)
    }

    def save(db: Session) -> None:
        for answer in _to_mark(db.get_one(Submission, submission.id)):
            answer.marks.append(Mark.of(outcomes[answer.id], problem.version))

    return save


def hand_to_staff(db: Session, payload: Payload) -> None:
    for answer in _to_mark(db.get_one(Submission, payload["submission"])):
        answer.marks.append(Mark.of(NOT_CHECKED, None))


def _to_mark(submission: Submission) -> list[Answer]:
    return [answer for answer in submission.answers if answer.handling in MARKED]
