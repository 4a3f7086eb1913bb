"""Finding and locking assignments and instances, and releasing marks and solutions."""

from collections.abc import Iterable, Sequence
from secrets import token_hex
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from gamegrader.generators.registry import nearest
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import is_sqlite
from gamegrader.grader.db.grade_notices import noticing
from gamegrader.grader.db.models import Action, Assignment, Column, Course, Instance, Question
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.times import now

AnyQuestion = TypeVar("AnyQuestion", Question, QuestionSnapshot)

# Built once, as building a statement takes longer than running it.
_ROW = select(Assignment.id).where(Assignment.id == bindparam("assignment"))
_SHARE, _TAKE = _ROW.with_for_update(read=True, key_share=True), _ROW.with_for_update()
_NOTICE = noticing(Column.assignment_id == bindparam("assignment"))


def of_course(course: Course, even_if_withdrawn: bool = False) -> Select[Assignment]:
    every = select(Assignment).where(Assignment.course_id == course.id).order_by(Assignment.id)
    return every if even_if_withdrawn else every.where(Assignment.withdrawn_at.is_(None))


def visible(course: Course, to_staff: bool) -> Select[Assignment]:
    every = of_course(course, even_if_withdrawn=True)
    return every if to_staff else every.where(is_shown(now()))


def is_shown(at: object) -> ColumnElement[bool]:
    """Students see an assignment once it opens (on paper, once its marks are out), until it is withdrawn."""
    has_opened = Assignment.opens.is_(None) | (Assignment.opens <= at)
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
    """A question with one part need not have it named."""
    parts = list(question.part_points)
    if name in parts or (name is None and len(parts) == 1):
        return name or parts[0]
    cause = f"has no part “{name}”" if name else "has several parts, so name one"
    raise NotFound(f"{question.slug} {cause}{nearest(name or '', parts)}")


def hold(db: Session, assignment_id: int, shared: bool = True) -> None:
    """Answers and marks arrive side by side. A change by staff waits, and then has the grades alone."""
    asked = {"assignment": assignment_id}
    if not is_sqlite(db):
        db.connection().execute(_SHARE if shared else _TAKE, asked)
    if not shared:
        db.execute(update(Assignment).filter_by(id=assignment_id).values(revision=token_hex()))
    db.connection().execute(_NOTICE, asked)


def lock(db: Session, assignment_id: int, shared: bool = False) -> Assignment:
    """The assignment as it stands once it is held, unless its term is frozen."""
    hold(db, assignment_id, shared)
    assignment = db.get_one(Assignment, assignment_id, populate_existing=True)
    courses.check_not_frozen(db, assignment.course_id)
    return assignment


def not_undone(action_id: InstrumentedAttribute[Any]) -> ColumnElement[bool]:
    return action_id.is_(None) | action_id.not_in(select(Action.id).where(Action.undone_at.is_not(None)))


def instances(
    db: Session, questions: Sequence[Question], member_ids: Sequence[int] | None = None
) -> dict[tuple[int, int], Instance]:
    """The current issue, by question id and member id."""
    found = select(Instance).where(
        Instance.question_id.in_([q.id for q in questions]), not_undone(Instance.issue)
    )
    if member_ids is not None:
        found = found.where(Instance.member_id.in_(member_ids))
    return {(one.question_id, one.member_id): one for one in db.scalars(found.order_by(Instance.issue))}


def instance_ids(db: Session, questions: Sequence[Question]) -> dict[tuple[int, int], int]:
    """As `instances`, without loading them."""
    found = select(Instance.question_id, Instance.member_id, Instance.id).order_by(Instance.issue)
    found = found.where(Instance.question_id.in_([q.id for q in questions]), not_undone(Instance.issue))
    return {(question_id, member_id): own for question_id, member_id, own in db.execute(found)}


def release(db: Session, assignment: Assignment, actor: str, solutions: bool) -> None:
    what = "solutions" if solutions else "marks"
    if not getattr(assignment, f"{what}_released_at"):
        setattr(assignment, f"{what}_released_at", now())
        courses.record(db, assignment.course, actor, f"{what} released", assignment=assignment.slug)
