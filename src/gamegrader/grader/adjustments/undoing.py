"""Undoing an action. It stays on record, and the rules stop reading it."""

from collections.abc import Sequence

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, Desk, Scope
from gamegrader.grader.adjustments.listing import actions
from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.adjustments.regrading import checked_answers, mark_where_missing
from gamegrader.grader.assignments import issuing
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.database import LARGEST_ID, assign, now
from gamegrader.grader.errors import Conflict, NotFound
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.facts import Kind, Ruling


class Undo(Adjustment):
    """Undo an action."""

    kind, is_slow = "undo", True

    action: int = Field(ge=1, le=LARGEST_ID)

    def apply(self, db: Session, assignment: Assignment, desk: Desk) -> Action:
        action = db.scalar(actions(assignment).where(Action.id == self.action))
        if not action:
            raise NotFound(f"{assignment.slug} has no action {self.action}")
        if action.undone_at:
            raise Conflict(f"action {action.id} is already undone")
        action.undone_at, action.undone_by, action.undo_reason = now(), desk.actor, self.reason
        db.flush()
        if action.kind == Kind.CORRECT_KEY:
            # Answers that came after the correction have never met the key that is now back in force.
            answers = checked_answers(db, assignment, Scope(), action.details["content"])
            mark_where_missing(db, desk, assignment.id, answers, loading.rulings(db, assignment.id))
        if action.kind == Kind.REISSUE:
            _restore_content(assignment, action, loading.rulings(db, assignment.id))
            issuing.request(db, assignment.course)
        return action


def _restore_content(assignment: Assignment, action: Action, rulings: Sequence[Ruling]) -> None:
    for slug, content in action.details["before"].items():
        for later in rulings:
            if later.kind == Kind.REISSUE and later.id > action.id and slug in later.details["questions"]:
                raise Conflict(f"action {later.id} reissued {slug} again; undo that first")
        assign(assignments.find_question(assignment, slug), content)
