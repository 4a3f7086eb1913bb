"""Where each student of a sitting stands, for the staff who watch it."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import timing
from gamegrader.grader.submissions.views import Clock
from gamegrader.grader.support.times import now


class Presence(StrEnum):
    WORKING = "working"
    NOT_STARTED = "not started"
    FINISHED = "finished"
    ABSENT = "absent"
    LATER = "sits later"


class SeatView(BaseModel):
    student_id: str
    name: str
    section: str
    status: Presence
    started_at: datetime | None
    ends_at: datetime | None
    answered: int = Field(description="Questions with something submitted.")
    questions: int = Field(description="How many the student has.")


def seats(db: Session, assignment: Assignment, section: str | None) -> list[SeatView]:
    work = ClassWork(
        db, assignment, courses.in_name_order(courses.in_section(db, assignment.course, section))
    )
    return [_seat(work, member) for member in work.members]


def _seat(work: ClassWork, member: Member) -> SeatView:
    grade, start = work.grades[member.id], work.policy.starts.get(member.id)
    clock = Clock.of("", start, own := grade.student_policy)
    if timing.is_past(own.closes, now()):
        status = Presence.FINISHED if start else Presence.ABSENT
    elif start:
        status = Presence.WORKING
    else:
        status = Presence.NOT_STARTED if timing.has_opened(own, now()) else Presence.LATER
    return SeatView(
        student_id=member.student_id,
        name=member.name,
        section=member.section,
        status=status,
        started_at=clock.started_at,
        ends_at=clock.ends_at,
        answered=len({question_id for (question_id, _), part in grade.parts.items() if part.scored}),
        questions=len(work.policy.questions) - len(own.not_asked),
    )
