"""Each process keeps what it has worked out from a class's work, until anything that it rests on changes.

Instances, answers and marks are only ever added, or read again from a scan. Any other change gives the
assignment a new revision.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    HandMark,
    Instance,
    Mark,
    Member,
    Start,
    Submission,
)
from gamegrader.grader.grading.facts import Handling

MOST_KEPT = 100

Result = TypeVar("Result")


class _Kept(NamedTuple):
    stamp: object
    result: Any


_cache: dict[tuple[str, int, str], _Kept] = {}


def cached(
    db: Session, assignment: Assignment, members: Sequence[Member], name: str, work_out: Callable[[], Result]
) -> Result:
    """`db` must be a reader, which sees one moment. The result is shared, so it must not be changed."""
    key = assignment.course.secret, assignment.id, name
    people = {each.id: (each.section, each.student_id, each.name, each.email) for each in members}
    stamp = assignment.revision, assignment.course.timezone, _counts(db, assignment), people
    if not (kept := _cache.get(key)) or kept.stamp != stamp:
        if len(_cache) >= MOST_KEPT:
            _cache.clear()
        kept = _cache[key] = _Kept(stamp, work_out())
    result: Result = kept.result
    return result


def _counts(db: Session, assignment: Assignment) -> Sequence[int]:
    questions = [question.id for question in assignment.questions]
    instances = select(func.count()).select_from(Instance).where(Instance.question_id.in_(questions))
    answers = instances.join(Submission).join(Answer).outerjoin(Mark)
    by_hand = select(func.count()).select_from(HandMark).where(HandMark.question_id.in_(questions))
    starts = select(func.count()).select_from(Start).where(Start.assignment_id == assignment.id)
    rows = answers.add_columns(
        func.count(Mark.id),
        func.count().filter(Answer.handling == Handling.READ_AGAIN),
        *(q.correlate(None).scalar_subquery() for q in (instances, by_hand, starts)),
    )
    return tuple(db.execute(rows).one())
