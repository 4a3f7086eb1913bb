"""Operations that decide what students may see."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import INSTRUCTORS, Assignment
from gamegrader.grader.operations import Context, writes
from gamegrader.grader.submissions.views import AssignmentSummary


class Release(BaseModel, extra="forbid"):
    solutions: bool = Field(False, description="Release the worked solutions, not the marks.")


@writes(INSTRUCTORS)
def release(db: Session, context: Context, assignment: Assignment, given: Release) -> AssignmentSummary:
    """Let students see their marks, or the worked solutions."""
    assignment = assignments.lock(db, assignment.id)
    assignments.release(db, assignment, context.actor, given.solutions)
    return AssignmentSummary.of(assignment)
