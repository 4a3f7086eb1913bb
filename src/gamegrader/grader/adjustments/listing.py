"""The actions that have been taken on an assignment."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import Select, select

from gamegrader.grader.db.models import Action, Assignment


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
