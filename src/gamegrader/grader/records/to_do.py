"""What each of a course's assignments needs from staff."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.appeals.service import appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Appeal, Assignment, Course, Instance, Member, Submission
from gamegrader.grader.hand_marking import queue
from gamegrader.grader.support.times import now

SOON = timedelta(days=7)


class ToDo(NamedTuple):
    assignment: Assignment
    students: int
    started: int
    to_mark: int
    appeals: int

    @property
    def is_due_soon(self) -> bool:
        assignment = self.assignment
        has_opened = not assignment.first_opens or assignment.first_opens <= now()
        is_soon = assignment.due is not None and now() < assignment.due <= now() + SOON
        return has_opened and is_soon and assignment.mode != "paper"

    @property
    def awaits_release(self) -> bool:
        """Whether students have finished, and will see no marks until staff release them."""
        assignment = self.assignment
        is_paper, has_closed = (
            assignment.mode == "paper",
            bool(assignment.last_closes and assignment.last_closes < now()),
        )
        is_held = is_paper or (assignment.feedback == "on-release" and has_closed)
        return is_held and bool(self.started) and not assignment.marks_released_at


def of_course(db: Session, course: Course) -> list[ToDo]:
    """With the withdrawn assignments."""
    return [of_assignment(db, each) for each in db.scalars(assignments.visible(course, to_staff=True)).all()]


def of_assignment(db: Session, assignment: Assignment) -> ToDo:
    enrolled = courses.students(assignment.course).order_by(None).with_only_columns(func.count(Member.id))
    asked = Instance.question_id.in_([question.id for question in assignment.questions])
    started = enrolled.where(Member.id.in_(select(Instance.member_id).join(Submission).where(asked)))
    unanswered = appeals(assignment).order_by(None).where(Appeal.replied_at.is_(None))
    counted = enrolled, started, unanswered.with_only_columns(func.count(Appeal.id))
    students, begun, appealed = db.execute(select(*(query.scalar_subquery() for query in counted))).one()
    return ToDo(assignment, students, begun, len(queue.waiting(db, assignment)), appealed)
