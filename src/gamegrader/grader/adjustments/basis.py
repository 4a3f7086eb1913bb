"""What a preview was based on, so that what is applied is what was previewed, and is applied once."""

from typing import NamedTuple

from sqlalchemy import Select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.listing import actions
from gamegrader.grader.db.models import Action, Assignment, Member
from gamegrader.grader.gradebook import grades as gradebook
from gamegrader.grader.support.errors import Stale
from gamegrader.grader.support.hashing import digest

PATTERN = r"^\d{1,9}(-[0-9a-f]{12}){4}$"


class Basis(NamedTuple):
    """Digests of what a preview depends on. Classmates' submissions are left out, as they never stop."""

    last_action: str
    request: str
    definition: str
    actions: str
    grade: str
    """Of the student, where the action is for one."""

    def __str__(self) -> str:
        return "-".join(self)


def of(db: Session, assignment: Assignment, request: object, action: Action) -> Basis:
    taken = _overlapping(assignment, action).with_only_columns(Action.id, Action.undone_at.is_(None))
    states = [tuple(row) for row in db.execute(taken)]
    member = [db.get_one(Member, action.member_id)] if action.member_id else []
    grades = [str(grade) for grade in gradebook.of_assignment(db, assignment, member)] if member else []
    definition = assignment.source, [(question.id, question.issue) for question in assignment.questions]
    digests = (digest(value)[:12] for value in (request, definition, states, grades))
    return Basis(str(states[-1][0] if states else 0), *digests)


def check(db: Session, assignment: Assignment, action: Action, old: Basis, new: Basis) -> None:
    """Refuse if the basis has changed since the preview, and say how."""
    if old.request != new.request:
        raise Stale("this is not what was previewed, so nothing was applied")
    if old.definition != new.definition:
        cause = f"{assignment.slug} was published or reissued again"
    elif old.actions != new.actions:
        later = db.scalars(_overlapping(assignment, action).where(Action.id > int(old.last_action)))
        cause = "; ".join(f"{other.actor} took action {other.id}, “{other.summary}”" for other in later)
        cause = cause or "an action was undone"
    elif old.grade != new.grade:
        cause = "the student's grade has changed"
    else:
        return
    raise Stale(f"since the preview, {cause}, so nothing was applied")


def _overlapping(assignment: Assignment, action: Action) -> Select[Action]:
    """The actions for the whole class or the same student, and on the same question."""
    query = actions(assignment).where(Action.member_id.is_(None) | (Action.member_id == action.member_id))
    if action.question_id:
        return query.where(Action.question_id.is_(None) | (Action.question_id == action.question_id))
    return query
