"""Operations on the queue of answers that staff mark by hand."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import STAFF
from gamegrader.grader.hand_marking import marks, queue, views
from gamegrader.grader.operations import Context, reads, writes


class Anonymity(BaseModel, extra="forbid"):
    hide_names: bool = Field(
        False, description="Do not say whose answer it is. The assignment's own `hide_names` always holds."
    )


@reads(STAFF)
def read_item(db: Session, context: Context, item_id: int, given: Anonymity) -> views.Item:
    """Show an item, marked or not."""
    return views.item(db, queue.find(db, context.course, item_id), given.hide_names)


@writes(STAFF)
def mark(db: Session, context: Context, item_id: int, given: marks.Marking) -> marks.GivenMark:
    """Mark an item, and with it every identical answer. A mark that you have not seen comes back in a 409."""
    return marks.mark(db, queue.find(db, context.course, item_id), context.actor, given)


@writes(STAFF)
def release(db: Session, context: Context, item_id: int) -> None:
    """Put an item back in the queue."""
    queue.release(db, queue.find(db, context.course, item_id))
