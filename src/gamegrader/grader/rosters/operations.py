"""Operations on a course's students and staff."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.access.operations import Person
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Member, Role
from gamegrader.grader.operations import Commit, Context, Listing, TableInput, plans, reads, writes
from gamegrader.grader.rosters import editing, merging, roster_file


class MemberView(BaseModel, from_attributes=True):
    role: Role
    student_id: str
    name: str
    email: str
    username: str
    section: str
    withdrawn_at: datetime | None


class RosterImport(TableInput):
    withdraw_absent: bool = Field(False, description="Withdraw students who are not in the file.")
    based_on: str | None = Field(None, description="From a dry run. If it would now differ, nothing is done.")


class NewStaff(BaseModel, extra="forbid"):
    email: str
    role: Literal["ta", "instructor"]
    name: str = Field("", max_length=200)


class NewStudent(BaseModel, extra="forbid", str_strip_whitespace=True):
    student_id: str
    name: str = ""
    email: str = ""
    section: str = ""


class Details(Person, str_strip_whitespace=True):
    name: str | None = Field(None, description="What is left out stays as it is.")
    email: str | None = None
    section: str | None = None


class IdCorrection(BaseModel, extra="forbid"):
    old: str
    new: str


@reads(STAFF)
def list_members(db: Session, context: Context) -> Listing[MemberView]:
    """List students and staff."""
    members = select(Member).filter_by(course_id=context.course.id).order_by(Member.id)
    return Listing(members, MemberView.model_validate)


@plans(INSTRUCTORS)
def import_roster(
    db: Session, context: Context, data: bytes, given: RosterImport
) -> Commit[merging.RosterChanges]:
    """Merge a roster into a course, by student id."""
    roster = roster_file.read(data, given.mapping)
    return lambda db: merging.merge(
        db, context.course, context.actor, roster, given.withdraw_absent, given.dry_run, given.based_on
    )


@writes(INSTRUCTORS)
def add_staff(db: Session, context: Context, given: NewStaff) -> MemberView:
    """Add a TA or an instructor, or change their role."""
    member = courses.add_staff(db, context.course, context.actor, given.email, Role(given.role), given.name)
    return MemberView.model_validate(member)


@writes(INSTRUCTORS)
def add_student(db: Session, context: Context, given: NewStudent) -> MemberView:
    """Add one student, or bring back one who was withdrawn."""
    student = roster_file.Student(**given.model_dump())
    return MemberView.model_validate(editing.add_student(db, context.course, context.actor, student))


@writes(INSTRUCTORS)
def edit_member(db: Session, context: Context, given: Details) -> MemberView:
    """Change a person's name, email or section."""
    changes = given.model_dump(exclude={"person"}, exclude_none=True)
    return MemberView.model_validate(editing.edit(db, context.course, context.actor, given.person, changes))


@writes(INSTRUCTORS)
def correct_id(db: Session, context: Context, given: IdCorrection) -> MemberView:
    """Correct a student's id. They keep their instances and their work."""
    member = editing.correct_id(db, context.course, context.actor, given.old, given.new)
    return MemberView.model_validate(member)


@writes(INSTRUCTORS)
def withdraw(db: Session, context: Context, given: Person) -> MemberView:
    """Withdraw a student or a member of staff. Their access ends, and their records stay."""
    return MemberView.model_validate(courses.withdraw(db, context.course, context.actor, given.person))
