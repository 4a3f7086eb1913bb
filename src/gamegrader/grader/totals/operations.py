"""Operations on a course's scheme, and on one student's total."""

from collections.abc import Iterator

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, Course
from gamegrader.grader.grading.points import Points, exactly
from gamegrader.grader.grading.totals import LeftOut, Scheme
from gamegrader.grader.operations import Context, reads, writes
from gamegrader.grader.submissions import showing
from gamegrader.grader.support.errors import Stale
from gamegrader.grader.totals.scheme_input import SchemeChanges, SchemeView


class Whose(BaseModel, extra="forbid"):
    student: str | None = Field(None, description="Staff name the student. A student gets their own.")


class CountedAssignment(BaseModel, from_attributes=True):
    slug: str
    title: str
    points: Points
    max_points: Points
    left_out: LeftOut | None = Field(description="Why it does not count, if it does not.")
    hides_points: bool = Field(description="Whether some points are hidden while attempts remain.")


class CategoryTotal(BaseModel, from_attributes=True):
    name: str
    weight: Points
    drop_lowest: int
    items: list[CountedAssignment]
    points: Points
    max_points: Points
    percent: Points | None


class CourseTotal(BaseModel, from_attributes=True):
    percent: Points | None = Field(description="None while nothing counts.")
    letter: str | None
    awaits_marks: bool
    categories: list[CategoryTotal]
    counted_weight: Points = Field(description="Of the categories in which something counts so far.")
    without_weight: list[CountedAssignment]


@reads(EVERYONE)
def read_scheme(db: Session, context: Context) -> SchemeView:
    """Show the categories' weights, the lowest grades that are dropped, and the letters."""
    return SchemeView.of(Scheme.of(context.course.scheme))


@writes(INSTRUCTORS)
def change_scheme(db: Session, context: Context, given: SchemeChanges) -> SchemeView:
    """Set the categories' weights, the lowest grades that are dropped, or the letters."""
    courses.lock(db, context.course)
    course = db.get_one(Course, context.course.id)
    old = Scheme.of(course.scheme)
    if given.based_on not in (None, SchemeView.of(old).revision):
        now_is = "; ".join(described(old)) or "no weights or letters"
        raise Stale(f"nothing was saved, since a colleague has just changed this to: {now_is}")
    if (new := given.applied_to(old)) != old:
        course.scheme = new.stored()
        courses.record(db, course, context.actor, "totals changed", scheme=list(described(new)))
    return SchemeView.of(new)


@reads(EVERYONE)
def read_total(db: Session, context: Context, given: Whose) -> CourseTotal:
    """Show a student's total for the course, and how it was reached."""
    who = Caller(0, context.course, context.member, context.role)
    work = showing.of_course(db, who.course, who.student(db, given.student), who.is_staff)
    return CourseTotal.model_validate(showing.course_total(who.course, work))


def described(scheme: Scheme) -> Iterator[str]:
    for name, weight, drop_lowest in scheme.categories:
        yield f"{name} {exactly(weight)}%" + (f", without the lowest {drop_lowest}" if drop_lowest else "")
    if scheme.letters:
        yield ", ".join(f"{letter} from {exactly(least)}%" for letter, least in scheme.letters.items())
