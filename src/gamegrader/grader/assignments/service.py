"""Finding and locking assignments and instances, and releasing marks and solutions."""

from collections.abc import Iterable, Sequence
from secrets import token_hex
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from gamegrader.generators import Problem
from gamegrader.generators.registry import nearest
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import is_sqlite
from gamegrader.grader.db.grade_notices import noticing
from gamegrader.grader.db.models import Action, Assignment, Column, Course, Instance, Member, Question, Start
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.times import now

AnyQuestion = TypeVar("AnyQuestion", Question, QuestionSnapshot)

OLDEST_FIRST = Instance.issue, Instance.round
"""Of a student's instances of a question that were not undone, the last in this order is current."""

# Built once, as building a statement takes longer than running it.
_ROW = select(Assignment.id).where(Assignment.id == bindparam("assignment"))
_SHARED_LOCK = Prepared(_ROW.with_for_update(read=True, key_share=True))
_EXCLUSIVE_LOCK = Prepared(_ROW.with_for_update())
_NOTICE = Prepared(noticing(Column.assignment_id == bindparam("assignment")))


def of_course(course: Course, even_if_withdrawn: bool = False) -> Select[Assignment]:
    query = select(Assignment).where(Assignment.course_id == course.id).order_by(Assignment.id)
    return query if even_if_withdrawn else query.where(Assignment.withdrawn_at.is_(None))


def visible(course: Course, to_staff: bool) -> Select[Assignment]:
    query = of_course(course, even_if_withdrawn=True)
    return query if to_staff else query.where(is_shown(now()))


def is_shown(at: object) -> ColumnElement[bool]:
    """Students see that it exists from its first sitting (on paper, its release) until it is withdrawn."""
    has_opened = Assignment.opens.is_(None) | (Assignment.opens <= at) | (Assignment.first_window_opens <= at)
    is_handed_back = (Assignment.mode != "paper") | Assignment.marks_released_at.is_not(None)
    return has_opened & is_handed_back & Assignment.withdrawn_at.is_(None)


def find(db: Session, course: Course, slug: str, for_staff: bool = True) -> Assignment:
    if assignment := db.scalar(visible(course, for_staff).where(Assignment.slug == slug)):
        return assignment
    slugs = [assignment.slug for assignment in db.scalars(visible(course, for_staff))]
    raise NotFound(f"there is no assignment “{slug}”{nearest(slug, slugs)}")


def find_question(assignment: Assignment, slug: str) -> Question:
    return question_named(slug, assignment.questions)


def question_named(slug: str, questions: Iterable[AnyQuestion]) -> AnyQuestion:
    by_slug = {question.slug: question for question in questions}
    if slug not in by_slug:
        raise NotFound(f"there is no question “{slug}”{nearest(slug, by_slug)}")
    return by_slug[slug]


def find_part(question: Question | QuestionSnapshot, name: str | None) -> str:
    """The part of that name. A question with one part need not have it named."""
    parts = list(question.part_points)
    if name in parts or (name is None and len(parts) == 1):
        return name or parts[0]
    cause = f"has no part “{name}”" if name else "has several parts, so name one"
    raise NotFound(f"{question.slug} {cause}{nearest(name or '', parts)}")


def hold(db: Session, assignment_id: int, shared: bool = True) -> None:
    """Lock an assignment's row: shared for answers and marks, and exclusively for a change by staff."""
    if not is_sqlite(db):
        (_SHARED_LOCK if shared else _EXCLUSIVE_LOCK).rows(db, assignment=assignment_id)
    if not shared:
        db.execute(update(Assignment).filter_by(id=assignment_id).values(revision=token_hex()))
        db.execute(update(Start).filter_by(assignment_id=assignment_id).values(is_collected=False))
    note_change_of_grades(db, assignment_id)


def hold_all(db: Session, course: Course) -> None:
    """For a change that bears on every assignment of a course."""
    for assignment in db.scalars(of_course(course, even_if_withdrawn=True)).all():
        hold(db, assignment.id, shared=False)


def has_begun(db: Session, assignment: Assignment, student: Member) -> bool:
    """Whether a student who sees the assignment may see its questions."""
    if db.get(Start, (assignment.id, student.id)):
        return True
    own = (
        each["opens"]
        for each in assignment.windows
        if each["section"].casefold() == student.section.casefold()
    )
    opens = next(own, assignment.opens)
    return not assignment.needs_start and (opens is None or opens <= now())


def note_change_of_grades(db: Session, assignment_id: int) -> None:
    """Have its grades compared with those that a learning platform was sent."""
    _NOTICE.rows(db, assignment=assignment_id)


def lock(db: Session, assignment_id: int, shared: bool = False) -> Assignment:
    """Lock an assignment and read it afresh. It is refused if its term is frozen."""
    hold(db, assignment_id, shared)
    assignment = db.get_one(Assignment, assignment_id, populate_existing=True)
    courses.check_not_frozen(db, assignment.course_id)
    return assignment


def not_undone(action_id: InstrumentedAttribute[Any]) -> ColumnElement[bool]:
    return action_id.is_(None) | action_id.not_in(select(Action.id).where(Action.undone_at.is_not(None)))


def instances(
    db: Session, questions: Sequence[Question], member_ids: Sequence[int] | None = None
) -> dict[tuple[int, int], Instance]:
    """Each student's current instance, by question id and member id."""
    query = select(Instance).where(_is_issued_for(questions)).order_by(*OLDEST_FIRST)
    if member_ids is not None:
        query = query.where(Instance.member_id.in_(member_ids))
    return {(instance.question_id, instance.member_id): instance for instance in db.scalars(query)}


def instance_ids(db: Session, questions: Sequence[Question]) -> dict[tuple[int, int], int]:
    """The ids of `instances`, without loading them."""
    query = select(Instance.question_id, Instance.member_id, Instance.id).where(_is_issued_for(questions))
    return {(row.question_id, row.member_id): row.id for row in db.execute(query.order_by(*OLDEST_FIRST))}


def sample_problem(db: Session, question: Question) -> Problem | None:
    """Any one student's instance of a question, if one has been issued."""
    instance = db.scalar(select(Instance).filter_by(question_id=question.id).limit(1))
    return instance.load() if instance else None


def _is_issued_for(questions: Sequence[Question]) -> ColumnElement[bool]:
    return Instance.question_id.in_([question.id for question in questions]) & not_undone(Instance.issue)


def release(db: Session, assignment: Assignment, actor: str, solutions: bool) -> None:
    what = "solutions" if solutions else "marks"
    if not getattr(assignment, f"{what}_released_at"):
        setattr(assignment, f"{what}_released_at", now())
        courses.record(db, assignment.course, actor, f"{what} released", assignment=assignment.slug)
