"""Taking an assignment away from students and out of the gradebook, and bringing it back."""

from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Course
from gamegrader.grader.support.times import now


def withdraw(db: Session, course: Course, slug: str, actor: str) -> Assignment:
    assignment = assignments.lock(db, assignments.find(db, course, slug).id)
    if not assignment.withdrawn_at:
        assignment.withdrawn_at = now()
        courses.record(db, course, actor, "withdrawn", assignment=slug)
    return assignment


def restore(db: Session, course: Course, slug: str, actor: str) -> Assignment:
    assignment = assignments.lock(db, assignments.find(db, course, slug).id)
    if assignment.withdrawn_at:
        assignment.withdrawn_at = None
        courses.record(db, course, actor, "restored", assignment=slug)
    return assignment
