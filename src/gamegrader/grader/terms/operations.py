"""Operations on a course as a whole: its history, the end of one term, and the start of the next."""

from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.service import LONGEST_TITLE, CourseView, EventView
from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models import (
    INSTRUCTORS,
    QUEUED,
    RUNNING,
    STAFF,
    Assignment,
    Course,
    Job,
    Member,
    Question,
    Role,
    StoredFile,
)
from gamegrader.grader.grading.facts import DATES
from gamegrader.grader.operations import Context, Listing, reads, writes
from gamegrader.grader.publishing import definition
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.times import now

MOST_DAYS_SHIFTED = 3660


class CourseName(BaseModel, extra="forbid"):
    slug: str
    title: str | None = Field(None, max_length=LONGEST_TITLE, description="The name that students see.")


class NewCourse(CourseName):
    timezone: str = Field("UTC", description="The zone of its dates, as America/Edmonton.")


class CourseDetails(BaseModel, extra="forbid", str_strip_whitespace=True):
    title: str | None = Field(None, min_length=1, max_length=LONGEST_TITLE)
    timezone: str | None = Field(None, description="No deadline moves: each is shown in the new zone.")


class NextTerm(CourseName):
    shift_days: int = Field(364, description="364 keeps the weekdays.")


@reads(STAFF)
def list_events(db: Session, context: Context) -> Listing[EventView]:
    """List who changed the course's people, assignments and tokens."""
    return Listing(courses.events(context.course), EventView.of)


@writes(INSTRUCTORS)
def edit(db: Session, context: Context, given: CourseDetails) -> CourseView:
    """Change a course's title or its time zone."""
    courses.lock(db, course := db.get_one(Course, context.course.id))
    if given.title not in (None, course.title):
        course.title = str(given.title)
        courses.record(db, course, context.actor, "title changed", name=course.title)
    if given.timezone and (zone := times.find_zone(given.timezone)) != course.timezone:
        # So that no process keeps their dates in the old zone.
        assignments.hold_all(db, course)
        course.timezone = zone
        courses.record(db, course, context.actor, courses.ZONE_CHANGED, name=zone)
    return CourseView.model_validate(course)


@writes(INSTRUCTORS)
def freeze(db: Session, context: Context) -> CourseView:
    """End the term: everything can still be read, and no grade can change."""
    courses.lock(db, course := db.get_one(Course, context.course.id))
    assignments.hold_all(db, course)
    grading = select(Job.id).where(Job.course_id == course.id, Job.kind.in_(("mark", "batch", "collect")))
    if db.scalar(grading.where(Job.status.in_((QUEUED, RUNNING))).limit(1)):
        raise Conflict("some answers are still being marked; freeze the term once the workers have finished")
    course.frozen_at = now()
    courses.record(db, course, context.actor, "frozen")
    return CourseView.model_validate(course)


@writes(INSTRUCTORS)
def thaw(db: Session, context: Context) -> CourseView:
    """Let a frozen term change again."""
    if (course := db.get_one(Course, context.course.id)).frozen_at:
        assignments.hold_all(db, course)
        course.frozen_at = None
        courses.record(db, course, context.actor, "thawed")
    return CourseView.model_validate(course)


@writes(INSTRUCTORS)
def copy(db: Session, context: Context, given: NextTerm) -> Course:
    """Start the next term: the same staff and assignments, with later dates and no students."""
    old, days = context.course, given.shift_days
    if abs(days) > MOST_DAYS_SHIFTED:
        raise Refusal(f"dates may be shifted by {MOST_DAYS_SHIFTED:,} days at most")
    new = courses.create(db, context.actor, given.slug, given.title or old.title, old.timezone)
    new.scheme = old.scheme
    staff = select(Member).filter_by(course_id=old.id, withdrawn_at=None).where(Member.role != Role.STUDENT)
    db.add_all([Member(**_columns(member) | {"course_id": new.id}) for member in db.scalars(staff)])
    files = select(StoredFile).filter_by(course_id=old.id, member_id=None).order_by(StoredFile.id)
    db.add_all([StoredFile(**_columns(stored) | {"course_id": new.id}) for stored in db.scalars(files)])

    def shifted(dates: dict[str, Any]) -> dict[str, Any]:
        return dates | {
            name: dates[name] and times.days_later(dates[name], days, old.timezone) for name in DATES
        }

    for assignment in db.scalars(assignments.of_course(old, even_if_withdrawn=True)).all():
        fresh = shifted({name: getattr(assignment, name) for name in DATES}) | {
            "windows": list(map(shifted, assignment.windows)),
            "course_id": new.id,
            "published_at": now(),
            "marks_released_at": None,
            "solutions_released_at": None,
        }
        questions = [Question(**columns) for columns in definition.questions(db, assignment)]
        db.add(Assignment(**_columns(assignment) | fresh, all_questions=questions))
    courses.record(db, new, context.actor, "copied", original=old.slug, days=days)
    return new


def _columns(row: Base) -> dict[str, Any]:
    return {c.name: getattr(row, c.name) for c in row.__table__.columns if c.name != "id"}
