"""Merging a roster into a course, all or nothing. No work is ever deleted."""

from collections.abc import Iterator

from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import issuing
from gamegrader.grader.courses import service
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.models import Course, Member, Role
from gamegrader.grader.courses.roster_file import Roster, Student, fault_of
from gamegrader.grader.database import assign
from gamegrader.grader.errors import BadFile, Conflict, Fault, Refusal
from gamegrader.grader.lti.models import Column
from gamegrader.grader.lti.notices import noticing


class RosterChanges(BaseModel):
    added: list[str] = []
    updated: list[str] = []
    withdrawn: list[str] = []
    unchanged: int = 0
    absent: int = 0
    """Students of the course who are not in the file, and stay."""


def merge(
    db: Session,
    course: Course,
    actor: str,
    roster: Roster,
    withdraw_absent: bool,
    dry_run: bool,
) -> RosterChanges:
    service.lock(db, course)
    directory, students = Directory(db, course), roster.students
    if faults := list(_conflicts(directory, students)):
        raise BadFile(faults)
    changes = RosterChanges()
    with db.begin_nested() as trial:
        for student in students.values():
            _merge_one(db, course, directory, student, changes)
        listed = {student.student_id.casefold() for student in students.values()}
        for member in directory.members:
            if member.role == Role.STUDENT and not member.withdrawn_at and member.student_key not in listed:
                if withdraw_absent:
                    service.shut_out(db, member)
                    changes.withdrawn.append(member.student_id)
                else:
                    changes.absent += 1
        if dry_run:
            trial.rollback()
            return changes
    stored = db.get_one(Course, course.id)
    stored.platform_columns = list(dict.fromkeys([*roster.platform_columns, *stored.platform_columns]))
    service.record(db, course, actor, "roster imported", **changes.model_dump())
    issuing.request(db, course)
    db.execute(noticing(Column.link.has(course_id=course.id)))
    return changes


def _merge_one(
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


def _conflicts(directory: Directory, students: dict[int, Student]) -> Iterator[Fault]:
    listed = {student.student_id.casefold(): student for student in students.values()}
    for line, student in students.items():
        member = directory.by("student_id", student.student_id)
        padded = directory.with_more_zeros(student.student_id)
        if not member and padded and padded.student_key not in listed:
            yield Fault(line, f"the course has {padded.student_id}; did {student.student_id} lose its zeros?")
            continue
        for field in ("email", "username"):
            owner = directory.by(field, getattr(student, field))
            if not owner or owner is member:
                continue
            # Two students may swap addresses in one file.
            if not getattr(listed.get(owner.student_key or ""), field, None):
                who = f"the student {owner.student_id}" if owner.student_id else "a member of staff"
                yield Fault(line, f"the {field} {getattr(student, field)} belongs to {who}")


def correct_id(db: Session, course: Course, actor: str, old: str, new: str) -> Member:
    """The student keeps their instances, secret number and work."""
    service.lock(db, course)
    directory = Directory(db, course)
    member = directory.find_student(old)
    if cause := fault_of(Student(new, "", "", "", "")):
        raise Refusal(cause)
    if directory.by("student_id", new) not in (None, member):
        raise Conflict(f"another student already has the id {new}")
    service.record(db, course, actor, "id corrected", member=member.id, old=member.student_id, new=new)
    member.student_id, member.student_key = new, new.casefold()
    return member
