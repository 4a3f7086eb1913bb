"""Matching a platform's people to the members of the linked course. Staff settle any doubtful match."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import Identity, Link, Member, Role
from gamegrader.grader.lti.messages import Person
from gamegrader.grader.rosters.roster_file import Student


class Match(NamedTuple):
    member: Member | None
    """None for someone new. With a doubt, it is only a guess."""
    doubt: str | None = None


class Matcher:
    """Matches people one at a time. It remembers them, so no member, number or address goes to two."""

    def __init__(self, db: Session, link: Link) -> None:
        self.db, self.link, self.directory = db, link, Directory(db, link.course)
        self.identities = {i.subject: i for i in db.scalars(select(Identity).filter_by(link_id=link.id))}
        self.taken = {identity.member_id for identity in self.identities.values()}
        self.reserved: set[str] = set()
        self.free = [m for m in self.directory.members if m.role == Role.STUDENT and m.id not in self.taken]
        self.namesakes = defaultdict(list)
        for member in self.free:
            self.namesakes[member.name.casefold()].append(member)

    def match(self, person: Person) -> Match:
        if (known := self.identities.get(person.subject)) and known.member:
            return Match(known.member, role_conflict(person, known.member))
        match = self._by_details(person)
        if match.member and not match.doubt:
            self.taken.add(match.member.id)
        return match

    def as_student(self, person: Person, member: Member | None) -> Student:
        """The person as a roster row. An address that is someone else's is left blank."""
        is_theirs = self.directory.by("email", person.email) in (None, member)
        email = person.email if is_theirs and self._reserve(person.email) else ""
        student_id = member.student_id if member else self._new_id(person, email)
        return Student(student_id, person.name, email, family_name=person.family_name)

    def remember(self, person: Person, match: Match) -> Identity:
        known = self.identities.get(person.subject)
        identity = known or Identity(link_id=self.link.id, subject=person.subject)
        if match.doubt:
            guess = match.member.handle if match.member and match.member.id not in self.taken else None
            identity.doubt = {"person": person.model_dump(), "why": match.doubt, "guess": guess}
        else:
            identity.member, identity.doubt = match.member, None
        self.db.add(identity)
        return identity

    def _by_details(self, person: Person) -> Match:
        is_student, by = person.role == Role.STUDENT, self.directory.by
        numbered = by("student_id", person.number) or by("student_id", person.alias) if is_student else None
        mailed = by("email", person.email) or (None if is_student else by("email", staff_email(person)))
        if numbered and mailed and numbered is not mailed:
            return Match(numbered, f"the number is {numbered.handle}'s, but the email is {mailed.handle}'s")
        if not (member := numbered or mailed):
            return self._unmatched(person) if is_student else Match(None)
        if member.id in self.taken:
            return Match(member, f"{member.handle} is already someone else on the platform")
        has_number = member.student_key not in (None, member.email.casefold())
        if is_student and person.number and has_number and not numbered:
            return Match(member, f"the email is {member.handle}'s, but the student number differs")
        return Match(member, role_conflict(person, member))

    def _unmatched(self, person: Person) -> Match:
        namesakes = self.namesakes.get(person.name.casefold(), ()) if person.name else ()
        alike = [member for member in namesakes if member.id not in self.taken]
        if guess := self.directory.with_more_zeros(person.number or "-") or next(iter(alike), None):
            return Match(guess, f"nothing matches exactly, but {guess.handle} is alike")
        unknown = (m for m in self.free if m.id not in self.taken and not m.withdrawn_at)
        if not person.number and any(not (member.email and person.email) for member in unknown):
            return Match(None, "there is no number or email to compare with the roster")
        if person.number and not self._reserve(f"number {person.number}"):
            return Match(None, "someone else on the platform has the same student number")
        return Match(None)

    def _new_id(self, person: Person, email: str) -> str:
        free = (text for text in (person.number, email) if text and not self.directory.by("student_id", text))
        return next(free, person.alias)

    def _reserve(self, value: str) -> bool:
        is_new = value.casefold() not in self.reserved
        self.reserved.add(value.casefold())
        return is_new


def role_conflict(person: Person, member: Member) -> str | None:
    """Why the person cannot be this member, if one is a student and the other is staff."""
    if (person.role == Role.STUDENT) == (member.role == Role.STUDENT):
        return None
    return f"the platform gives the role {person.role}, but {member.handle} has the role {member.role} here"


def staff_email(person: Person) -> str:
    return f"{person.alias}@platform.invalid"
