"""Operations on a course as a whole."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.service import LONGEST_TITLE, CourseView, EventView
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Course
from gamegrader.grader.operations import Context, Listing, reads, writes
from gamegrader.grader.terms import service


class CourseName(BaseModel, extra="forbid"):
    slug: str
    title: str | None = Field(None, max_length=LONGEST_TITLE, description="The name that students see.")


class NewCourse(CourseName):
    timezone: str = Field("UTC", description="The zone of its dates, as America/Edmonton.")


class NextTerm(CourseName):
    shift_days: int = Field(364, description="364 keeps the weekdays.")


@reads(STAFF)
def list_events(db: Session, context: Context) -> Listing[EventView]:
    """List who changed the course's people, assignments and tokens."""
    return Listing(courses.events(context.course), EventView.of)


@writes(INSTRUCTORS)
def freeze(db: Session, context: Context) -> CourseView:
    """End the term: everything can still be read, and no grade can change."""
    service.freeze(db, context.course, context.actor)
    return CourseView.model_validate(db.get_one(Course, context.course.id))


@writes(INSTRUCTORS)
def thaw(db: Session, context: Context) -> CourseView:
    """Let a frozen term change again."""
    service.thaw(db, context.course, context.actor)
    return CourseView.model_validate(db.get_one(Course, context.course.id))


@writes(INSTRUCTORS)
def copy(db: Session, context: Context, given: NextTerm) -> Course:
    """Start the next term: the same staff and assignments, with later dates and no students."""
    return service.copy(db, context.course, context.actor, given.slug, given.title, given.shift_days)
