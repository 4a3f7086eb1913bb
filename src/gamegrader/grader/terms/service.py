"""The end of one term, and the start of the next."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models import (
    QUEUED,
    RUNNING,
    Assignment,
    Course,
    Job,
    Member,
    Question,
    Role,
    StoredFile,
)
from gamegrader.grader.publishing import definition
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.times import now

MOST_DAYS_SHIFTED = 3660


def freeze(db: Session, course: Course, actor: str) -> None:
    """Everything can still be read and exported."""
    courses.lock(db, course)
    for assignment in db.scalars(assignments.of_course(course, even_if_withdrawn=True)).all():
        assignments.hold(db, assignment.id, shared=False)
    grading = select(Job.id).where(Job.course_id == course.id, Job.kind.in_(("mark", "batch")))
    if db.scalar(grading.where(Job.status.in_((QUEUED, RUNNING))).limit(1)):
        raise Conflict("some answers are still being marked; freeze the term once the workers have finished")
    db.get_one(Course, course.id).frozen_at = now()
    courses.record(db, course, actor, "frozen")


def thaw(db: Session, course: Course, actor: str) -> None:
    if (stored := db.get_one(Course, course.id)).frozen_at:
        for assignment in db.scalars(assignments.of_course(course, even_if_withdrawn=True)).all():
            assignments.hold(db, assignment.id, shared=False)
        stored.frozen_at = None
        courses.record(db, course, actor, "thawed")


def copy(db: Session, old: Course, actor: str, slug: str, title: str | None, days: int) -> Course:
    """The staff, files and assignments, each assignment as it is now defined."""
    if abs(days) > MOST_DAYS_SHIFTED:
        raise Refusal(f"dates may be shifted by {MOST_DAYS_SHIFTED:,} days at most")
    new = courses.create(db, actor, slug, title or old.title, old.timezone)
    staff = select(Member).filter_by(course_id=old.id, withdrawn_at=None).where(Member.role != Role.STUDENT)
    db.add_all([Member(**_columns(member) | {"course_id": new.id}) for member in db.scalars(staff)])
    files = select(StoredFile).filter_by(course_id=old.id, member_id=None).order_by(StoredFile.id)
    db.add_all([StoredFile(**_columns(stored) | {"course_id": new.id}) for stored in db.scalars(files)])
    for assignment in db.scalars(assignments.of_course(old, even_if_withdrawn=True)).all():
        dates = {name: getattr(assignment, name) for name in definition.DATES}
        fresh = {
            name: moment and times.days_later(moment, days, old.timezone) for name, moment in dates.items()
        }
        fresh |= {
            "course_id": new.id,
            "published_at": now(),
            "marks_released_at": None,
            "solutions_released_at": None,
        }
        questions = [Question(**columns) for columns in definition.questions(db, assignment)]
        db.add(Assignment(**_columns(assignment) | fresh, all_questions=questions))
    courses.record(db, new, actor, "copied", original=old.slug, days=days)
    return new


def _columns(row: Base) -> dict[str, Any]:
    return {c.name: getattr(row, c.name) for c in row.__table__.columns if c.name != "id"}
