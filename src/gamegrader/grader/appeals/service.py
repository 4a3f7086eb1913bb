"""Opening and answering appeals."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field
from sqlalchemy import Select, bindparam, select, update
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import basis
from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.adjustments.base import AdjustmentContext, Report, Words
from gamegrader.grader.adjustments.rulings import Override
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.database import detached
from gamegrader.grader.db.models import Appeal, Assignment, Course, Member, Role
from gamegrader.grader.db.prepared import Among, Prepared
from gamegrader.grader.grading import timing
from gamegrader.grader.submissions.student_work import StudentAssignment
from gamegrader.grader.support.errors import Conflict, Forbidden, NotFound
from gamegrader.grader.support.json_input import AnswerText
from gamegrader.grader.support.times import now

_OF_STUDENT = Prepared(
    select(Appeal.__table__)
    .where(Appeal.member_id == bindparam("member"), Among(Appeal.question_id, "questions"))
    .order_by(Appeal.id)
)


class NewAppeal(BaseModel, extra="forbid"):
    question: str
    part: str | None = None
    text: Words = Field(description="What the student asks.")


class Reply(BaseModel, extra="forbid"):
    reply: Words = Field(description="What the student is told.")
    points: AnswerText | None = Field(
        None, description="An instructor may also set the part's points, as an override."
    )
    dry_run: bool = False
    based_on: str | None = Field(
        None, pattern=basis.PATTERN, description="From a dry run's `override`, to apply only what it showed."
    )


class AppealView(BaseModel):
    id: int
    student_id: str
    question: str
    part: str
    text: str
    opened_at: datetime
    reply: str | None
    replied_by: str | None
    replied_at: datetime | None
    action_id: int | None

    @classmethod
    def of(cls, appeal: Appeal) -> Self:
        columns = {
            name: getattr(appeal, name) for name in cls.model_fields.keys() - {"student_id", "question"}
        }
        return cls(student_id=appeal.member.student_id, question=appeal.question.slug, **columns)


class Answered(BaseModel):
    appeal: AppealView
    override: Report | None


def appeals(assignment: Assignment, student: Member | None = None) -> Select[Appeal]:
    query = select(Appeal).where(
        Appeal.question_id.in_([question.id for question in assignment.all_questions])
    )
    return (query.where(Appeal.member_id == student.id) if student else query).order_by(Appeal.id)


def of_student(db: Session, member_id: int, question_ids: Iterable[int]) -> list[Appeal]:
    """Without their relationships, since every question's page asks."""
    rows = _OF_STUDENT.rows(db, member=member_id, questions=list(question_ids))
    return [detached(Appeal, iter(row)) for row in rows]


def note_replies_seen(db: Session, appeal_ids: Sequence[int]) -> None:
    db.execute(update(Appeal).where(Appeal.id.in_(appeal_ids)).values(reply_seen_at=now()))


def open_appeal(db: Session, assignment: Assignment, student: Member, actor: str, new: NewAppeal) -> Appeal:
    assignment = assignments.lock(db, assignment.id, shared=True)
    db.execute(select(Member.id).filter_by(id=student.id).with_for_update(key_share=True))
    work = StudentAssignment.load(db, assignment, student)
    work.issued.check_may_see_questions(student)
    question = assignments.find_question(assignment, work.issued.find_question(new.question).slug)
    part = assignments.find_part(question, new.part)
    if not timing.marks_are_released(work.policy, work.grade.student_policy, now()):
        raise Conflict("marks have not been released, so there is nothing to appeal yet")
    same = appeals(assignment, student).where(Appeal.question_id == question.id, Appeal.part == part)
    if db.scalar(same.where(Appeal.replied_at.is_(None))):
        raise Conflict("an earlier appeal on this part has not been answered yet")
    appeal = Appeal(member_id=student.id, question_id=question.id, part=part, text=new.text, opened_by=actor)
    db.add(appeal)
    db.flush()
    return appeal


def answer(db: Session, course: Course, appeal_id: int, actor: str, role: Role, reply: Reply) -> Answered:
    if reply.points and role != Role.INSTRUCTOR:
        raise Forbidden(
            "points: only an instructor overrides a score; reply without points, or leave the appeal to one"
        )
    appeal = db.get(Appeal, appeal_id)
    if not appeal or appeal.member.course_id != course.id:
        raise NotFound(f"there is no appeal {appeal_id}")
    assignment = assignments.lock(db, appeal.question.assignment_id, shared=not reply.points)
    db.refresh(appeal, with_for_update={"of": Appeal})
    if appeal.replied_at:
        raise Conflict(f"{appeal.replied_by} has already answered this appeal")
    report = None
    if reply.points:
        scope = {"student": appeal.member.student_id, "question": appeal.question.slug, "part": appeal.part}
        override = Override(**scope, **reply.model_dump(exclude={"reply"}), reason=f"appeal {appeal.id}")
        report = adjustments.apply_unless_dry_run(
            db, adjustments.plan_in_session(db, assignment, override, AdjustmentContext(actor))
        )
    if not reply.dry_run:
        appeal.reply, appeal.replied_by, appeal.replied_at = reply.reply, actor, now()
        appeal.action_id = report.action if report else None
    return Answered(appeal=AppealView.of(appeal), override=report)
