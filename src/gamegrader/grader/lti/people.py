"""Letting a platform's people into the linked course, one by one as they launch, or as a roster."""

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
from gamegrader.grader.lti.connection import Connector, Failed, calling
from gamegrader.grader.lti.matching import Match, Matcher, other_side, staff_email
from gamegrader.grader.lti.messages import Person
from gamegrader.grader.rosters import merging
from gamegrader.grader.rosters.roster_file import Roster
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.times import now

MOST_PAGES = 5_000


def admit(db: Session, link: Link, person: Person) -> Member | None:
    """None if staff must first say who they are."""
    known = db.scalar(select(Identity).filter_by(link_id=link.id, subject=person.subject, doubt=None))
    if known and known.member and not other_side(person, known.member):
        return known.member
    courses.lock(db, link.course, even_if_frozen=True)
    matcher = Matcher(db, link)
    found = matcher.match(person)
    if not (found.member or found.doubt):
        found = Match(_add(db, matcher, person, "the platform"))
    matcher.remember(person, found)
    columns.look_again(db, link)
    return None if found.doubt else found.member


def doubts(db: Session, link: Link) -> Sequence[Identity]:
    held = select(Identity).filter_by(link_id=link.id).where(Identity.doubt.is_not(None))
    return db.scalars(held.order_by(Identity.id)).all()


def settle(db: Session, link: Link, actor: str, identity: Identity, handle: str | None) -> None:
    """With no handle, they are someone new. A row that was someone else's becomes theirs."""
    courses.lock(db, link.course, even_if_frozen=True)
    person, matcher = Person.model_validate((identity.doubt or {})["person"]), Matcher(db, link)
    member = matcher.directory.find(handle) if handle else _add(db, matcher, person, actor)
    if cause := other_side(person, member):
        raise Refusal(cause)
    for earlier in matcher.known.values():
        if earlier.member_id == member.id and earlier is not identity:
            # The row stays, so that the grades that were sent to them are cleared.
            earlier.member = None
            sessions = update(Credential).filter_by(member_id=member.id, kind=Kind.SESSION, revoked_at=None)
            db.execute(sessions.values(revoked_at=now()))
    db.flush()
    matcher.remember(person, Match(member))
    courses.record(db, link.course, actor, "matched to the platform", member=member.id, person=member.handle)
    columns.look_again(db, link)


def request_roster(db: Session, link: Link) -> Job:
    if "members" not in link.services:
        raise Conflict(
            "the platform has offered no roster; allow that there, and open gamegrader from it again"
        )
    return enqueue(db, link.course_id, "members", f"members of link {link.id}", {"link": link.id}, OUTSIDE)


def roster_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        if not (link := db.get(Link, payload["link"])):
            raise Conflict("the course is no longer linked")
    url, people, seen = link.services["members"], dict[str, Payload](), set[str]()
    service = NamesRolesProvisioningService(Connector(site, link.platform), {"context_memberships_url": url})
    while url:
        if url in seen or len(seen) == MOST_PAGES:
            raise Failed("the platform's pages of people never end")
        seen.add(url)
        with calling():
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
    """As a roster file. Also gives the names by id, and those whom it leaves to staff."""
    courses.lock(db, link.course)
    matcher = Matcher(db, link)
    # Those with a number go first, so that the rows left over are the ones really in doubt.
    matches = [(one, matcher.match(one)) for one in sorted(people, key=lambda one: not one.number)]
    # Moodle lists its non-editing teachers as learners.
    matches = [
        (one, found) for one, found in matches if not found.member or found.member.role == Role.STUDENT
    ]
    rows = {one.subject: matcher.as_student(one, found.member) for one, found in matches if not found.doubt}
    held = [person for person, found in matches if found.doubt]
    if held and withdraw_absent:
        raise Conflict("settle who everyone is before you withdraw those who seem absent")
    listed = Roster(dict(enumerate(rows.values(), 1)), [])
    changes = merging.merge(db, link.course, actor, listed, withdraw_absent, dry_run, based_on)
    if not dry_run:
        directory = Directory(db, link.course)
        for person, found in matches:
            row = rows.get(person.subject)
            matcher.remember(person, Match(directory.by("student_id", row.student_id)) if row else found)
        columns.look_again(db, link)
    return changes, listed.names, held


def _students(members: Iterable[Any]) -> list[Person]:
    active = (one for one in members if one.get("status", "Active") == "Active")
    people = (Person.of(one["user_id"], one["roles"], one.get("lis_person_sourcedid"), one) for one in active)
    return [person for person in people if person.role == Role.STUDENT]


def _add(db: Session, matcher: Matcher, person: Person, actor: str) -> Member:
    course = matcher.link.course
    if person.role and person.role != Role.STUDENT:
        is_free = person.email and not matcher.directory.by("email", person.email)
        email = person.email if is_free else staff_email(person)
        return courses.add_staff(db, course, actor, email, person.role, person.name)
    student = matcher.as_student(person, None)
    merging.merge(db, course, actor, Roster({1: student}, []), withdraw_absent=False, dry_run=False)
    own = select(Member).filter_by(course_id=course.id, student_key=student.student_id.casefold())
    return db.scalars(own).one()
