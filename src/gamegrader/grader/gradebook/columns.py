"""A whole class's grades on one assignment."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.gradebook import class_cache, grades
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading.rules import ZERO, State


def of_class(db: Session, assignment: Assignment, members: Sequence[Member]) -> Mapping[int, AssignmentGrade]:
    """By member id. `db` must be a reader."""

    def work_out() -> Mapping[int, AssignmentGrade]:
        graded = zip(members, grades.of_assignment(db, assignment, members) if members else (), strict=True)
        return {member.id: grade for member, grade in graded}

    return class_cache.cached(db, assignment, members, "grades", work_out)


def mean(column: Sequence[AssignmentGrade]) -> Fraction | None:
    """Of those who have handed something in."""
    points = [grade.points for grade in column if grade.state not in (State.MISSING, State.EXCUSED)]
    return sum(points, ZERO) / len(points) if points else None
