"""Adding or changing one person at a time."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.courses import service
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.grade_notices import noticing
from gamegrader.grader.db.models import Column, Course, Member, Role
from gamegrader.grader.rosters import merging
from gamegrader.grader.rosters.roster_file import Roster, Student, fault_of
from gamegrader.grader.support.errors import BadFile, Conflict, Refusal


def add_student(db: Session, course: Course, actor: str, student: Student) -> Member:
    service.lock(db, course)
    directory = Directory(db, course)
    if cause := fault_of(Student(student.student_id)):
        raise Refusal(f"student_id: {cause}")
    if (known := directory.by("student_id", student.student_id)) and not known.withdrawn_at:
        raise Conflict(f"student_id: {known.shown_name} already has this id")
    _check_details(directory, known, {name: getattr(student, name) for name in ("name", "email", "section")})
    try:
        merging.merge(db, course, actor, Roster({1: student}, []), withdraw_absent=False, dry_run=False)
    except BadFile as error:
        raise Refusal(f"student_id: {str(error).removeprefix('line 1: ')}") from None
    return Directory(db, course).find_student(student.student_id)


def edit(db: Session, course: Course, actor: str, person: str, details: Mapping[str, str]) -> Member:
    """An account's login is the person's own, and stays."""
    service.lock(db, course)
    member = (directory := Directory(db, course)).find(person)
    changes = {name: value for name, value in details.items() if value != getattr(member, name)}
    _check_details(directory, member, changes)
    if member.role != Role.STUDENT and changes.get("email") == "":
        raise Refusal("email: staff are known by their email, so it cannot be blank")
    if changes:
        # Erasing a student looks for each `old` name that they had.
        old = {"old": member.email} if "email" in changes else {}
        logged = {"member": member.id, "person": member.handle, "changed": list(changes), **old}
        service.record(db, course, actor, "details changed", **logged)
        assign(member, changes)
        credentials.revoke_misdirected(db, member)
        # A section can have an extension.
        db.execute(noticing(Column.link.has(course_id=course.id)))
    return member


def _check_details(directory: Directory, member: Member | None, details: Mapping[str, str]) -> None:
    for name, value in details.items():
        if cause := fault_of(Student("0", **{name: value})):
            raise Refusal(f"{name}: {cause.replace('a cell', 'it')}")
    if (owner := directory.by("email", details.get("email", ""))) and owner is not member:
        raise Conflict(f"email: {owner.shown_name} already has this address")


def correct_id(db: Session, course: Course, actor: str, old: str, new: str) -> Member:
    """Changes a student's id. They keep their instances, secret number and work."""
    service.lock(db, course)
    directory = Directory(db, course)
    member = directory.find_student(old)
    if cause := fault_of(Student(new)):
        raise Refusal(cause)
    if directory.by("student_id", new) not in (None, member):
        raise Conflict(f"another student already has the id {new}")
    service.record(db, course, actor, "id corrected", member=member.id, old=member.student_id, new=new)
    member.student_id, member.student_key = new, new.casefold()
    return member
