"""Creating and finding courses, adding staff, and the course's history."""

import re
import secrets
from typing import Any
from zoneinfo import available_timezones

from sqlalchemy import Select, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gamegrader.generators.registry import nearest
from gamegrader.grader.courses.directory import Directory, is_email
from gamegrader.grader.courses.models import Course, Event, Member, Role
from gamegrader.grader.errors import Conflict, NotFound, Refusal

SLUG = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
SLUG_RULE = "up to 64 letters, digits, - and _, starting with a letter or a digit"


def create(db: Session, actor: str, slug: str, title: str | None, timezone: str) -> Course:
    if not re.fullmatch(SLUG, slug):
        raise Refusal(f"a course's name is {SLUG_RULE}")
    zones = {zone.lower(): zone for zone in available_timezones()}
    if timezone.lower() not in zones:
        cities = [zone for zone in sorted(zones.values()) if zone.lower().endswith(f"/{timezone.lower()}")]
        meant = nearest(timezone, cities or zones.values())
        hint = meant if len(meant) < 100 else "; use a name such as America/Edmonton"
        raise Refusal(f"there is no time zone “{timezone}”{hint}")
    course = Course(
        slug=slug, title=title or slug, timezone=zones[timezone.lower()], secret=secrets.token_hex(32)
    )
    db.add(course)
    try:
        db.flush()
    except IntegrityError:
        raise Conflict(f"the course “{slug}” already exists") from None
    record(db, course, actor, "course created")
    return course


def find(db: Session, slug: str) -> Course:
    if course := db.scalar(select(Course).where(Course.slug == slug)):
        return course
    raise NotFound(f"there is no course “{slug}”{nearest(slug, db.scalars(select(Course.slug)))}")


def lock(db: Session, course: Course) -> None:
    """Changes to a course's people and assignments take turns. Submissions are not held up."""
    db.execute(select(Course.id).where(Course.id == course.id).with_for_update(key_share=True))


def students(course: Course) -> Select[Member]:
    enrolled = Member.course_id == course.id, Member.role == Role.STUDENT, Member.withdrawn_at.is_(None)
    return select(Member).where(*enrolled).order_by(Member.id)


def add_staff(db: Session, course: Course, actor: str, email: str, role: Role, name: str = "") -> Member:
    """Adding someone again changes their role."""
    if not is_email(email):
        raise Refusal(f"“{email}” is not an email address")
    lock(db, course)
    member = Directory(db, course).by("email", email) or Member(course_id=course.id, email=email, name="")
    if member.role == Role.STUDENT:
        raise Conflict(f"{email} is the student {member.student_id} in this course")
    member.role, member.name, member.withdrawn_at = role, name or member.name, None
    db.add(member)
    record(db, course, actor, "staff added", email=email, role=role)
    db.flush()
    return member


def record(db: Session, course: Course, actor: str, action: str, **details: Any) -> None:
    db.add(Event(course_id=course.id, actor=actor, action=action, details=details))
