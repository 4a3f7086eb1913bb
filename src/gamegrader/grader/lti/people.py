"""Enrolling a platform's people in the linked course, one by one as they launch, or as a roster."""

from collections.abc import Iterable, Sequence
from typing import Any

from pylti1p3.names_roles import NamesRolesProvisioningService
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Kind
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue
from gamegrader.grader.db.models import OUTSIDE, Credential, Identity, Job, Link, Member, Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.lti import columns
from gamegrader.grader.lti.connection import Connector, PlatformError, platform_errors
from gamegrader.grader.lti.matching import Match, Matcher, role_conflict, staff_email
from gamegrader.grader.lti.messages import Person
from gamegrader.grader.rosters import merging
from gamegrader.grader.rosters.roster_file import Roster
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.times import now

MOST_PAGES = 5_000


def admit(db: Session, link: Link, person: Person) -> Member | None:
    """The member who is launching, enrolled now if new. None if staff must first say who they are."""
    known = db.scalar(select(Identity).filter_by(link_id=link.id, subject=person.subject, doubt=None))
    if known and known.member and not role_conflict(person, known.member):
        return known.member
    courses.lock(db, link.course, even_if_frozen=True)
    matcher = Matcher(db, link)
    match = matcher.match(person)
    if not (match.member or match.doubt):
        match = Match(_add(db, matcher, person, "the platform"))
    matcher.remember(person, match)
    columns.request_sync(db, link)
    return None if match.doubt else match.member


def doubts(db: Session, link: Link) -> Sequence[Identity]:
    held = select(Identity).filter_by(link_id=link.id).where(Identity.doubt.is_not(None))
    return db.scalars(held.order_by(Identity.id)).all()


def settle(db: Session, link: Link, actor: str, identity: Identity, handle: str | None) -> None:
    """Settles a doubtful match: they are the member `handle`, whoever had it before, or with None are new."""
    courses.lock(db, link.course, even_if_frozen=True)
    person, matcher = Person.model_validate((identity.doubt or {})["person"]), Matcher(db, link)
    member = matcher.directory.find(handle) if handle else _add(db, matcher, person, actor)
    if cause := role_conflict(person, member):
        raise Refusal(cause)
    for earlier in matcher.identities.values():
        if earlier.member_id == member.id and earlier is not identity:
            # The row stays, so that the grades that were sent to them are cleared.
            earlier.member = None
            sessions = update(Credential).filter_by(member_id=member.id, kind=Kind.SESSION, revoked_at=None)
            db.execute(sessions.values(revoked_at=now()))
    db.flush()
    matcher.remember(person, Match(member))
    courses.record(db, link.course, actor, "matched to the platform", member=member.id, person=member.handle)
    columns.request_sync(db, link)


def request_roster(db: Session, link: Link) -> Job:
    if "members" not in link.services:
        remedy = "allow that there, and open gamegrader from it again"
        raise Conflict(f"the platform has offered no roster; {remedy}")
    return enqueue(db, link.course_id, "members", f"members of link {link.id}", {"link": link.id}, OUTSIDE)


def roster_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        if not (link := db.get(Link, payload["link"])):
            raise Conflict("the course is no longer linked")
    url, people, seen = link.services["members"], dict[str, Payload](), set[str]()
    service = NamesRolesProvisioningService(Connector(site, link.platform), {"context_memberships_url": url})
    while url:
        if url in seen or len(seen) == MOST_PAGES:
            raise PlatformError("the platform's pages of people never end")
        seen.add(url)
        with platform_errors():
            members, url = service.get_members_page(url)
            people |= {person.subject: person.model_dump() for person in _students(members)}
        progress(len(seen), 0)
    if not people:
        raise Refusal("the platform lists no active student in this course")
    return lambda _: {"people": list(people.values())}


def merge(
    db: Session,
    link: Link,
    actor: str,
    people: Sequence[Person],
    withdraw_absent: bool,
    dry_run: bool,
    based_on: str | None = None,
) -> tuple[merging.RosterChanges, dict[str, str], list[Person]]:
    """Merges people as a roster file would be. Also returns the names by id, and those left to staff."""
    courses.lock(db, link.course)
    matcher = Matcher(db, link)
    # Those with a number go first, so that the rows left over are the ones really in doubt.
    matches = [(person, matcher.match(person)) for person in sorted(people, key=lambda p: not p.number)]
    # Moodle lists its non-editing teachers as learners.
    matches = [(p, match) for p, match in matches if not match.member or match.member.role == Role.STUDENT]
    rows = {p.subject: matcher.as_student(p, match.member) for p, match in matches if not match.doubt}
    held = [person for person, match in matches if match.doubt]
    if held and withdraw_absent:
        raise Conflict("settle who everyone is before you withdraw those who seem absent")
    listed = Roster(dict(enumerate(rows.values(), 1)), [])
    changes = merging.merge(db, link.course, actor, listed, withdraw_absent, dry_run, based_on)
    if not dry_run:
        directory = Directory(db, link.course)
        for person, match in matches:
            row = rows.get(person.subject)
            matcher.remember(person, Match(directory.by("student_id", row.student_id)) if row else match)
        columns.request_sync(db, link)
    return changes, listed.names, held


def _students(members: Iterable[Any]) -> list[Person]:
    active = (m for m in members if m.get("status", "Active") == "Active")
    people = (Person.of(m["user_id"], m["roles"], m.get("lis_person_sourcedid"), m) for m in active)
    return [person for person in people if person.role == Role.STUDENT]


def _add(db: Session, matcher: Matcher, person: Person, actor: str) -> Member:
    course = matcher.link.course
    if person.role and person.role != Role.STUDENT:
        is_free = person.email and not matcher.directory.by("email", person.email)
        email = person.email if is_free else staff_email(person)
        return courses.add_staff(db, course, actor, email, person.role, person.name)
    student = matcher.as_student(person, None)
    merging.merge(db, course, actor, Roster({1: student}, []), withdraw_absent=False, dry_run=False)
    added = select(Member).filter_by(course_id=course.id, student_key=student.student_id.casefold())
    return db.scalars(added).one()
