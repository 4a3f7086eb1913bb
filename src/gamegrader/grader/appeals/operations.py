"""Operations on appeals."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.appeals import service
from gamegrader.grader.appeals.service import Answered, AppealView, NewAppeal, Reply
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF, STUDENTS, Appeal, Assignment, Role
from gamegrader.grader.operations import Context, Listing, reads, writes


class AppealFilter(BaseModel, extra="forbid"):
    open: bool = Field(False, description="Only those that have no answer yet.")


class AppealInPerson(NewAppeal):
    student: str


@reads(EVERYONE)
def list_appeals(
    db: Session, context: Context, assignment: Assignment, given: AppealFilter
) -> Listing[AppealView]:
    """List appeals: a student's own, or all of them for staff."""
    appeals = service.appeals(assignment, context.member if context.role == Role.STUDENT else None)
    return Listing(appeals.where(Appeal.replied_at.is_(None)) if given.open else appeals, AppealView.of)


@writes(STUDENTS)
def open_appeal(db: Session, context: Context, assignment: Assignment, given: NewAppeal) -> AppealView:
    """Ask about the mark of one part."""
    assert context.member
    return AppealView.of(service.open_appeal(db, assignment, context.member, context.actor, given))


@writes(INSTRUCTORS)
def record_appeal(db: Session, context: Context, assignment: Assignment, given: AppealInPerson) -> AppealView:
    """Record an appeal that a student made in person."""
    student = Directory(db, context.course).find_student(given.student)
    return AppealView.of(service.open_appeal(db, assignment, student, context.actor, given))


@writes(STAFF)
def answer_appeal(db: Session, context: Context, appeal_id: int, given: Reply) -> Answered:
    """Answer an appeal."""
    return service.answer(db, context.course, appeal_id, context.actor, context.role, given)
