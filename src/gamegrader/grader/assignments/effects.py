"""What a change to an assignment does to its students: whose grade it moves, and what it reopens."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import reopening
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.courses import service as courses
from gamegrader.grader.gradebook import service as gradebook
from gamegrader.grader.gradebook.service import AssignmentGrade


class Movement(BaseModel):
    student_id: str
    name: str
    before: AssignmentGrade
    after: AssignmentGrade


@dataclass
class Effects:
    movements: list[Movement] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextmanager
def watch_effects(db: Session, assignment: Assignment, dry_run: bool) -> Iterator[Effects]:
    """The block makes the change, and the effects are filled in once it ends.

    A dry run does the same work and takes it back, so it cannot predict anything else.
    """
    effects = Effects()
    members = db.scalars(courses.students(assignment.course)).all()
    grades_before = gradebook.of_assignment(db, assignment, members)
    with db.begin_nested() as trial:
        open_before = reopening.could_use_key(db, assignment)
        yield effects
        db.flush()
        reopened = reopening.could_use_key(db, assignment) - open_before
        effects.warnings = list(reopening.warnings(assignment, reopened))
        grades_after = gradebook.of_assignment(db, assignment, members)
        effects.movements = [
            Movement(student_id=member.student_id, name=member.name, before=old, after=new)
            for member, old, new in zip(members, grades_before, grades_after, strict=True)
            if (old.points, old.state) != (new.points, new.state)
        ]
        if dry_run:
            trial.rollback()
