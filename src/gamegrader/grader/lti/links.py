"""Linking a platform's course to one of ours, which takes an instructor of each."""

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Kind
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Course, Identity, Link, Member, Role
from gamegrader.grader.lti.messages import Launch
from gamegrader.grader.support.errors import Conflict, Refusal


def of_launch(db: Session, launch: Launch) -> Link | None:
    link = db.scalar(select(Link).filter_by(platform_id=launch.platform_id, context=launch.context))
    if link:
        link.title, link.services = launch.title, link.services | launch.services
    return link


def of_course(db: Session, course: Course) -> Link | None:
    return db.scalar(select(Link).filter_by(course_id=course.id))


def to_new_course(db: Session, launch: Launch, slug: str, timezone: str) -> None:
    _join(db, launch, courses.create(db, str(launch.person), slug, launch.title, timezone), None)


def by_code(db: Session, launch: Launch, code: str) -> None:
    """Links to an existing course by its linking code, which also says which instructor this is."""
    maker = credentials.identify(db, Kind.LINKING, code)
    if not (maker and maker.role == Role.INSTRUCTOR and credentials.revoke(db, maker.credential_id)):
        raise Refusal("code: this code is wrong, used or expired; make another")
    _join(db, launch, maker.course, maker.member)


def unlink(db: Session, link: Link, actor: str) -> None:
    courses.record(db, link.course, actor, "unlinked", platform=link.platform.address)
    db.delete(link)


def _join(db: Session, launch: Launch, course: Course, member: Member | None) -> None:
    courses.lock(db, course)
    names = {"platform_id": launch.platform_id, "context": launch.context, "title": launch.title}
    db.add(link := Link(course_id=course.id, services=launch.services, **names))
    try:
        db.flush()
    except IntegrityError:
        raise Conflict("one of the two courses is linked already; unlink it first") from None
    if member:
        db.add(Identity(link_id=link.id, subject=launch.person.subject, member_id=member.id))
    courses.record(db, course, str(launch.person), "linked", platform=link.platform.address, to=launch.title)
