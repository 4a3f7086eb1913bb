"""Finding assignments and instances, and releasing marks."""

from collections.abc import Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest
from gamegrader.grader.assignments.models import Assignment, Instance, Question
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.models import Course
from gamegrader.grader.database import now
from gamegrader.grader.errors import NotFound


def of_course(course: Course) -> Select[Assignment]:
    return select(Assignment).where(Assignment.course_id == course.id).order_by(Assignment.id)


def visible(course: Course, to_staff: bool) -> Select[Assignment]:
    """Students do not see an assignment before it opens."""
    return (
        of_course(course)
        if to_staff
        else of_course(course).where(Assignment.opens.is_(None) | (Assignment.opens <= now()))
    )


def find(db: Session, course: Course, slug: str, for_staff: bool = True) -> Assignment:
    if assignment := db.scalar(visible(course, for_staff).where(Assignment.slug == slug)):
        return assignment
    slugs = [assignment.slug for assignment in db.scalars(visible(course, for_staff))]
    raise NotFound(f"there is no assignment “{slug}”{nearest(slug, slugs)}")


def find_question(assignment: Assignment, slug: str) -> Question:
    questions = {question.slug: question for question in assignment.questions}
    if slug not in questions:
        raise NotFound(f"there is no question “{slug}”{nearest(slug, questions)}")
    return questions[slug]


def instances(
    db: Session, questions: Sequence[Question], member_ids: Sequence[int] | None = None
) -> dict[tuple[int, int], Instance]:
    """The latest issue, by question id and member id."""
    found = select(Instance).where(Instance.question_id.in_([question.id for question in questions]))
    if member_ids is not None:
        found = found.where(Instance.member_id.in_(member_ids))
    return {(one.question_id, one.member_id): one for one in db.scalars(found.order_by(Instance.issue))}


def release_marks(db: Session, assignment: Assignment, actor: str) -> None:
    if not assignment.marks_released_at:
        assignment.marks_released_at = now()
        courses.record(db, assignment.course, actor, "marks released", assignment=assignment.slug)
