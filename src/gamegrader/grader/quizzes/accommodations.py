"""Setting students' accommodations, and saying whose grades that moves."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel, Field
from sqlalchemy import Select, delete
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Accommodation, Assignment, Course, Member
from gamegrader.grader.gradebook import grades, loading, reopening
from gamegrader.grader.grading.facts import ExtraTime
from gamegrader.grader.grading.points import Points


class AccommodationView(BaseModel):
    student_id: str
    name: str
    time_factor: Points
    extra_days: int

    @classmethod
    def of(cls, student: Member, extra: ExtraTime) -> "AccommodationView":
        return cls(student_id=student.student_id, name=student.name, **extra._asdict())


class AccommodationsReport(BaseModel):
    dry_run: bool
    changed: list[AccommodationView]
    warnings: list[str] = Field(description="Each grade that moves, and anything that is opened again.")


def of_course(db: Session, course: Course) -> dict[Member, ExtraTime]:
    held: Select[Member, Accommodation] = (
        courses.students(course).add_columns(Accommodation).join(Accommodation)
    )
    return {student: ExtraTime(row.time_factor, row.extra_days) for student, row in db.execute(held)}


def preview(db: Session, course: Course, wanted: Mapping[Member, ExtraTime]) -> AccommodationsReport:
    courses.check_not_frozen(db, course.id)
    held = {student.id: extra for student, extra in of_course(db, course).items()}
    changes = {
        student: extra for student, extra in wanted.items() if extra != held.get(student.id, ExtraTime())
    }
    published = db.scalars(assignments.of_course(course)).all() if changes else ()
    return AccommodationsReport(
        dry_run=True,
        changed=[AccommodationView.of(student, extra) for student, extra in changes.items()],
        warnings=[warning for each in published for warning in _effects(db, each, changes)],
    )


def store(db: Session, course: Course, actor: str, wanted: Mapping[Member, ExtraTime]) -> None:
    courses.lock(db, course)
    assignments.hold_all(db, course)
    db.execute(delete(Accommodation).where(Accommodation.member_id.in_([student.id for student in wanted])))
    db.add_all(
        Accommodation(member_id=student.id, **extra._asdict())
        for student, extra in wanted.items()
        if extra != ExtraTime()
    )
    # TAs can read the log, so it names nobody.
    courses.record(db, course, actor, "accommodations changed")


def _effects(db: Session, assignment: Assignment, changes: Mapping[Member, ExtraTime]) -> Iterator[str]:
    members: Sequence[Member] = list(changes)
    old, students = loading.policy(db, assignment), loading.students(db, assignment, members)
    new = old._replace(accommodations={**old.accommodations, **{m.id: extra for m, extra in changes.items()}})
    for member, before, after in zip(
        members, grades.totals(old, students), grades.totals(new, students), strict=True
    ):
        if before != after:
            yield f"{assignment.title}: the grade of {member.student_id} goes from {before} to {after}."
    seen = reopening.keys_seen(db, assignment, members)
    reopened = reopening.could_use_key(new, students, seen) - reopening.could_use_key(old, students, seen)
    yield from (f"{assignment.title}, {words}" for words in reopening.warnings(assignment, members, reopened))
