"""A whole class's grades on one assignment. Each process keeps them until anything that they rest on changes.

Instances, answers and marks are only ever added, and any other change gives the assignment a new revision.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Answer, Assignment, HandMark, Instance, Mark, Member, Submission
from gamegrader.grader.gradebook import grades
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading.rules import ZERO, State

MOST_KEPT = 60


class _Kept(NamedTuple):
    stamp: object
    grades: Mapping[int, AssignmentGrade]


_cache: dict[tuple[str, int], _Kept] = {}


def of_class(db: Session, assignment: Assignment, members: Sequence[Member]) -> Mapping[int, AssignmentGrade]:
    """By member id. `db` must be a reader, which sees one moment."""
    key = assignment.course.secret, assignment.id
    stamp = assignment.revision, _counts(db, assignment), {member.id: member.section for member in members}
    if not (kept := _cache.get(key)) or kept.stamp != stamp:
        if len(_cache) >= MOST_KEPT:
            _cache.clear()
        graded = zip(members, grades.of_assignment(db, assignment, members) if members else (), strict=True)
        kept = _cache[key] = _Kept(stamp, {member.id: grade for member, grade in graded})
    return kept.grades


def mean(column: Sequence[AssignmentGrade]) -> Fraction | None:
    """Of those who have handed something in."""
    points = [grade.points for grade in column if grade.state not in (State.MISSING, State.EXCUSED)]
    return sum(points, ZERO) / len(points) if points else None


def _counts(db: Session, assignment: Assignment) -> Sequence[int]:
    questions = [question.id for question in assignment.questions]
    instances = select(func.count()).select_from(Instance).where(Instance.question_id.in_(questions))
    answers = instances.join(Submission).join(Answer).outerjoin(Mark)
    by_hand = select(func.count()).select_from(HandMark).where(HandMark.question_id.in_(questions))
    rows = answers.add_columns(
        func.count(Mark.id), *(q.correlate(None).scalar_subquery() for q in (instances, by_hand))
    )
    return tuple(db.execute(rows).one())
