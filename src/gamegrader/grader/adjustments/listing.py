"""The actions that have been taken on an assignment."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.descriptions import describe
from gamegrader.grader.db.models import Action, Assignment, Member


class ActionView(BaseModel, from_attributes=True):
    id: int
    kind: str
    summary: str
    actor: str
    reason: str
    at: datetime
    undone_at: datetime | None
    undone_by: str | None
    undo_reason: str | None


def actions(assignment: Assignment) -> Select[Action]:
    return select(Action).filter_by(assignment_id=assignment.id).order_by(Action.id)


def described(db: Session, assignment: Assignment) -> dict[int, tuple[Action, str]]:
    """By id, each action with its description."""
    rows = db.execute(
        actions(assignment).add_columns(Member).outerjoin(Member, Member.id == Action.member_id)
    )
    return {action.id: (action, describe(action, assignment, student)) for action, student in rows}
