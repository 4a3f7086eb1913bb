"""Undoing an action. It stays on record, and the rules stop reading it."""

from collections.abc import Sequence

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.listing import actions
from gamegrader.grader.db.database import LARGEST_ID, assign
from gamegrader.grader.db.models import Action, Assignment
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading.facts import Kind, Ruling
from gamegrader.grader.support.errors import Conflict, NotFound


class Undo(Adjustment):
    """Undo an action, by its id in the list of actions."""

    kind, is_slow = "undo", True

    action: int = Field(ge=1, le=LARGEST_ID)

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        action = db.scalar(actions(assignment).where(Action.id == self.action))
        if not action:
            raise NotFound(f"{assignment.slug} has no action {self.action}")
        if action.undone_at:
            raise Conflict(f"action {action.id} is already undone")
        if action.kind != Kind.REISSUE or not action.details["before"]:
            return Change(undone=action)
        _check_is_latest(action, loading.rulings(db, assignment.id))

        def restore_content() -> None:
            for question in assignment.all_questions:
                assign(question, action.details["before"].get(question.slug, {}))

        return Change(undone=action, edit=restore_content)


def _check_is_latest(reissue: Action, rulings: Sequence[Ruling]) -> None:
    for slug in reissue.details["before"]:
        for later in rulings:
            if later.kind == Kind.REISSUE and later.id > reissue.id and slug in later.details["questions"]:
                raise Conflict(f"action {later.id} reissued {slug} again; undo that first")
