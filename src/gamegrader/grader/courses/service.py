"""Creating and finding courses, adding and withdrawing members, and the course's log of events."""

import re
import secrets
from collections.abc import Container, Iterable
from datetime import datetime
from itertools import count
from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import Select, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest
from gamegrader.grader.courses.directory import Directory, is_email, without_accents
from gamegrader.grader.db.models import Assignment, Claim, Course, Credential, Event, Member, Question, Role
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, NotFound, Refusal
from gamegrader.grader.support.times import now

LONGEST_TITLE, LONGEST_STEM = 200, 40
ZONE_CHANGED = "time zone changed"
FROZEN = "this term is frozen, so nothing in it can change until it is thawed"
SLUG = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
SLUG_RULE = "up to 64 letters, digits, - and _, starting with a letter or a digit"


class CourseView(BaseModel, from_attributes=True):
    slug: str
    title: str
    timezone: str
    frozen_at: datetime | None


class EventView(BaseModel):
    at: datetime
    actor: str
    action: str
    details: dict[str, Any]

    @classmethod
    def of(cls, event: Event) -> Self:
        details = {name: value for name, value in event.details.items() if name not in ("source", "member")}
        return cls(at=event.at, actor=event.actor, action=event.action, details=details)

    def __str__(self) -> str:
        values = {name: "; ".join(v) if isinstance(v, list) else v for name, v in self.details.items() if v}
        return ", ".join([self.action, *(f"{name} {value}" for name, value in values.items())])


def create(db: Session, actor: str, slug: str, title: str | None, timezone: str) -> Course:
    if not re.fullmatch(SLUG, slug):
        raise Refusal(f"a course's name is {SLUG_RULE}")
    zone = times.find_zone(timezone)
    db.add(course := Course(slug=slug, title=title or slug, timezone=zone, secret=secrets.token_hex(32)))
    try:
        db.flush()
    except IntegrityError:
        raise Conflict(f"the course “{slug}” already exists") from None
    record(db, course, actor, "course created")
    return course


def free_slug(db: Session, title: str) -> str:
    return slug_for(title, set(db.scalars(select(Course.slug))))


def slug_for(title: str, taken: Container[str]) -> str:
    """An id for something whose maker gave only words."""
    stem = "-".join(re.findall(r"[a-z0-9]+", without_accents(title)))[:LONGEST_STEM].rstrip("-") or "new"
    return next(slug for n in count(1) if (slug := f"{stem}-{n}" if n > 1 else stem) not in taken)


def find(db: Session, slug: str) -> Course:
    if course := db.scalar(select(Course).where(Course.slug == slug)):
        return course
    raise NotFound(f"there is no course “{slug}”{nearest(slug, db.scalars(select(Course.slug)))}")


def lock(db: Session, course: Course, even_if_frozen: bool = False) -> None:
    """Locks the course against other changes to its members and assignments. Submissions do not wait."""
    db.execute(select(Course.id).where(Course.id == course.id).with_for_update(key_share=True))
    if not even_if_frozen:
        check_not_frozen(db, course.id)


def check_not_frozen(db: Session, course_id: int) -> None:
    if db.scalar(select(Course.frozen_at).where(Course.id == course_id)):
        raise Conflict(FROZEN)


def find_member(db: Session, course: Course, member_id: int) -> Member:
    member = db.get(Member, member_id)
    if not member or member.course_id != course.id or member.withdrawn_at:
        raise NotFound("there is no such person in this course")
    return member


def students(course: Course) -> Select[Member]:
    enrolled = Member.course_id == course.id, Member.role == Role.STUDENT, Member.withdrawn_at.is_(None)
    return select(Member).where(*enrolled).order_by(Member.id)


def in_section(db: Session, course: Course, section: str | None) -> list[Member]:
    """The students of a section or, with None, the whole class."""
    enrolled = list(db.scalars(students(course)))
    if section is None:
        return enrolled
    sections = {student.section.casefold(): student.section for student in enrolled if student.section}
    if section.casefold() not in sections:
        raise NotFound(f"no student is in a section “{section}”{nearest(section, sections.values())}")
    return [student for student in enrolled if student.section.casefold() == section.casefold()]


def in_paper_order(db: Session, course: Course, section: str | None) -> list[Member]:
    """The students sorted by section, then by family name, ignoring accents."""
    by_name = in_name_order(in_section(db, course, section))
    return sorted(by_name, key=lambda student: without_accents(student.section))


def in_name_order(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda m: list(map(without_accents, (*reversed(m.split_name), m.student_id))))


def staff_names(db: Session, course: Course) -> dict[str, str]:
    """By the email with which the history records them."""
    staff = (
        select(Member.email, Member.name).filter_by(course_id=course.id).where(Member.role != Role.STUDENT)
    )
    return {email: name for email, name in db.execute(staff) if name}


def add_staff(db: Session, course: Course, actor: str, email: str, role: Role, name: str = "") -> Member:
    """Adds a TA or an instructor. Adding someone again changes their role."""
    if not is_email(email):
        raise Refusal(f"“{email}” is not an email address")
    lock(db, course, even_if_frozen=True)
    member = Directory(db, course).by("email", email) or Member(course_id=course.id, email=email, name="")
    if member.role == Role.STUDENT:
        raise Conflict(f"{email} is the student {member.student_id} in this course")
    member.role, member.name, member.withdrawn_at = role, name or member.name, None
    db.add(member)
    record(db, course, actor, "staff added", email=email, role=role)
    db.flush()
    return member


def withdraw(db: Session, course: Course, actor: str, person: str) -> Member:
    """Withdraws a member and logs it. Their sessions, links and tokens stop working; their records stay."""
    member = Directory(db, course).find(person)
    lock(db, course, even_if_frozen=member.role != Role.STUDENT)
    mark_withdrawn(db, member)
    record(db, course, actor, "withdrawn", member=member.id, person=member.handle)
    return member


def mark_withdrawn(db: Session, member: Member) -> None:
    """Marks a member withdrawn and frees what they were marking. Rejoining revives no old token."""
    member.withdrawn_at = now()
    db.execute(update(Credential).filter_by(member_id=member.id, revoked_at=None).values(revoked_at=now()))
    if member.role != Role.STUDENT:
        in_course = select(Question.id).join(Assignment).where(Assignment.course_id == member.course_id)
        held = update(Claim).where(Claim.holder == member.handle, Claim.question_id.in_(in_course))
        db.execute(held.values(until=now()))


def events(course: Course) -> Select[Event]:
    return select(Event).where(Event.course_id == course.id).order_by(Event.id)


def record(db: Session, course: Course, actor: str, action: str, **details: Any) -> None:
    db.add(Event(course_id=course.id, actor=actor, action=action, details=details))
