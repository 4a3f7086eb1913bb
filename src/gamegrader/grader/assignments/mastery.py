"""Moving a student on to the next round of a mastery question, which a worker has drawn ahead."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import add_job
from gamegrader.grader.db.models import BULK, LIVE, Answer, Instance, NextInstance, Submission
from gamegrader.grader.grading.facts import Handling

DRAW_AHEAD = "rounds"
"""The kind of job."""
STUDENTS_A_JOB = 25


def request(
    db: Session, course_id: int, question_id: int, member_ids: Sequence[int], queue: str = BULK
) -> None:
    for first in range(0, len(member_ids), STUDENTS_A_JOB):
        payload = {"question": question_id, "members": member_ids[first : first + STUDENTS_A_JOB]}
        add_job(db, course_id, DRAW_AHEAD, f"rounds of question {question_id}", payload, queue)


def after_answer(db: Session, course_id: int, instance: InstanceSnapshot) -> None:
    """If no round is ready, the student is waiting, and the job that draws it also issues it."""
    if is_finished(db, instance):
        queue = BULK if issue_next(db, instance) else LIVE
        request(db, course_id, instance.question_id, [instance.member_id], queue)


def is_finished(db: Session, instance: Instance | InstanceSnapshot) -> bool:
    answered = select(func.count(Answer.part.distinct())).join(Submission)
    answered = answered.where(Submission.instance_id == instance.id, Answer.handling == Handling.CHARGED)
    return db.scalar(answered) == len(instance.question.weights)


def issue_next(db: Session, instance: Instance | InstanceSnapshot) -> bool:
    """Whether the round after this one was ready."""
    whose = {"question_id": instance.question_id, "member_id": instance.member_id}
    key = whose | {"issue": instance.issue, "round": instance.round + 1}
    if drawn := db.scalar(delete(NextInstance).filter_by(**key).returning(NextInstance.drawn)):
        same = {"version": instance.version, "secret_number": instance.secret_number}
        insert_if_absent(db, Instance, [drawn | key | same])
    return bool(drawn)
