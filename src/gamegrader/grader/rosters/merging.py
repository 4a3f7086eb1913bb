"""Merging a roster into a course, all or nothing. No work is ever deleted."""

from collections.abc import Iterator

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service
from gamegrader.grader.courses.class_table import LineNote
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.grade_notices import noticing
from gamegrader.grader.db.models import Column, Course, Member, Role
from gamegrader.grader.publishing import issuing
from gamegrader.grader.rosters.roster_file import Leaver, Roster, Student
from gamegrader.grader.support.errors import BadFile, Fault, Stale
from gamegrader.grader.support.hashing import digest


class RosterChanges(BaseModel):
    added: list[str] = []
    updated: list[str] = []
    withdrawn: list[str] = []
    unchanged: int = 0
    absent: int = 0
    """Students of the course who are not in the file, and stay."""
    not_enrolled: list[LineNote] = Field(
        [], description="Each row that enrols nobody: a total, a repeat, or a student who has dropped."
    )
    based_on: str | None = Field(None, description="Of a dry run. Send it back to apply what was previewed.")


def merge(
    db: Session,
    course: Course,
    actor: str,
    roster: Roster,
    withdraw_absent: bool,
    dry_run: bool,
    based_on: str | None = None,
) -> RosterChanges:
    service.lock(db, course)
    directory, students = Directory(db, course), roster.students
    # Lost zeros also make the student's email seem somebody else's.
    zeros = {fault.line: fault for fault in _lost_zeros(directory, roster)}
    conflicts = [fault for fault in _conflicts(directory, students) if fault.line not in zeros]
    if faults := [*zeros.values(), *conflicts]:
        raise BadFile(faults)
    changes = RosterChanges()
    with db.begin_nested() as trial:
        for student in students.values():
            _add_or_update(db, course, directory, student, changes)
        reasons = {**roster.skipped}
        for line, leaver in roster.leavers.items():
            reasons[line] = _withdraw(db, directory, leaver, changes)
        changes.not_enrolled = [LineNote(line=line, reason=reasons[line]) for line in sorted(reasons)]
        listed = roster.names
        for member in directory.members:
            if member.role == Role.STUDENT and not member.withdrawn_at and member.student_key not in listed:
                if withdraw_absent:
                    service.mark_withdrawn(db, member)
                    changes.withdrawn.append(member.student_id)
                else:
                    changes.absent += 1
        effect = digest(changes.added, changes.updated, changes.withdrawn)[:12]
        if dry_run:
            trial.rollback()
            return changes.model_copy(update={"based_on": effect})
        if based_on not in (None, effect):
            raise Stale("the class has changed since the preview, so nothing was imported")
    stored = db.get_one(Course, course.id)
    stored.platform_columns = list(dict.fromkeys([*roster.platform_columns, *stored.platform_columns]))
    summary = changes.model_dump(exclude={"not_enrolled", "based_on"})
    service.record(db, course, actor, "roster imported", **summary)
    issuing.request(db, course)
    db.execute(noticing(Column.link.has(course_id=course.id)))
    return changes


def _add_or_update(
    db: Session, course: Course, directory: Directory, student: Student, changes: RosterChanges
) -> None:
    member = directory.by("student_id", student.student_id)
    if not member:
        key = student.student_id.casefold()
        db.add(Member(course_id=course.id, role=Role.STUDENT, student_key=key, **student._asdict()))
        changes.added.append(student.student_id)
        return
    # A blank cell, or a column that this file lacks, erases nothing.
    new = {field: value for field, value in student._asdict().items() if value and field != "student_id"}
    differs = {field for field, value in new.items() if getattr(member, field) != value}
    assign(member, new)
    if member.withdrawn_at or differs - {"family_name", "canvas_id"}:
        member.withdrawn_at = None
        changes.updated.append(member.student_id)
    else:
        changes.unchanged += 1


def _withdraw(db: Session, directory: Directory, leaver: Leaver, changes: RosterChanges) -> str:
    """Withdraws the student if they are enrolled, and says what became of their row."""
    member = directory.by("student_id", leaver.student.student_id)
    if not member or member.withdrawn_at:
        return f"{leaver.student.student_id} is not enrolled, since {leaver.why}"
    service.mark_withdrawn(db, member)
    changes.withdrawn.append(member.student_id)
    return f"{member.student_id} is withdrawn, since {leaver.why}"


def _lost_zeros(directory: Directory, roster: Roster) -> Iterator[Fault]:
    listed = roster.names
    for line, student in roster.everyone.items():
        padded = directory.with_more_zeros(student.student_id)
        if padded and padded.student_key not in listed and not directory.by("student_id", student.student_id):
            yield Fault(line, f"the course has {padded.student_id}; did {student.student_id} lose its zeros?")


def _conflicts(directory: Directory, students: dict[int, Student]) -> Iterator[Fault]:
    listed = {student.student_id.casefold(): student for student in students.values()}
    for line, student in students.items():
        member = directory.by("student_id", student.student_id)
        for field in ("email", "username"):
            owner = directory.by(field, getattr(student, field))
            if not owner or owner is member:
                continue
            # Two students may swap addresses in one file.
            if not getattr(listed.get(owner.student_key or ""), field, None):
                who = f"the student {owner.student_id}" if owner.student_id else "a member of staff"
                yield Fault(line, f"the {field} {getattr(student, field)} belongs to {who}")
