"""Which row of the linked course a platform's person is. Where that is not certain, staff decide."""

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
    """It remembers its matches, so no row, number or address goes to two people."""

    def __init__(self, db: Session, link: Link) -> None:
        self.db, self.link, self.directory = db, link, Directory(db, link.course)
        self.known = {one.subject: one for one in db.scalars(select(Identity).filter_by(link_id=link.id))}
        self.taken = {one.member_id for one in self.known.values()}
        self.promised: set[str] = set()
        self.free = [m for m in self.directory.members if m.role == Role.STUDENT and m.id not in self.taken]
        self.namesakes = defaultdict(list)
        for member in self.free:
            self.namesakes[member.name.casefold()].append(member)

    def match(self, person: Person) -> Match:
        if (known := self.known.get(person.subject)) and known.member:
            return Match(known.member, other_side(person, known.member))
        found = self._by_details(person)
        if found.member and not found.doubt:
            self.taken.add(found.member.id)
        return found

    def as_student(self, person: Person, member: Member | None) -> Student:
        """An address that is someone else's is left out, as a blank erases nothing."""
        is_own = self.directory.by("email", person.email) in (None, member)
        email = person.email if is_own and self._promise(person.email) else ""
        student_id = member.student_id if member else self._new_id(person, email)
        return Student(student_id, person.name, email, "", "", person.family_name)

    def remember(self, person: Person, found: Match) -> Identity:
        identity = self.known.get(person.subject) or Identity(link_id=self.link.id, subject=person.subject)
        if found.doubt:
            guess = found.member.handle if found.member and found.member.id not in self.taken else None
            identity.doubt = {"person": person.model_dump(), "why": found.doubt, "guess": guess}
        else:
            identity.member, identity.doubt = found.member, None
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
        return Match(member, other_side(person, member))

    def _unmatched(self, person: Person) -> Match:
        namesakes = self.namesakes.get(person.name.casefold(), ()) if person.name else ()
        like = [one for one in namesakes if one.id not in self.taken]
        if guess := self.directory.with_more_zeros(person.number or "-") or next(iter(like), None):
            return Match(guess, f"nothing matches exactly, but {guess.handle} is alike")
        unknown = (m for m in self.free if m.id not in self.taken and not m.withdrawn_at)
        if not person.number and any(not (member.email and person.email) for member in unknown):
            return Match(None, "there is no number or email to compare with the roster")
        if person.number and not self._promise(f"number {person.number}"):
            return Match(None, "someone else on the platform has the same student number")
        return Match(None)

    def _new_id(self, person: Person, email: str) -> str:
        free = (one for one in (person.number, email) if one and not self.directory.by("student_id", one))
        return next(free, person.alias)

    def _promise(self, value: str) -> bool:
        is_new = value.casefold() not in self.promised
        self.promised.add(value.casefold())
        return is_new


def other_side(person: Person, member: Member) -> str | None:
    if (person.role == Role.STUDENT) == (member.role == Role.STUDENT):
        return None
    return f"the platform gives the role {person.role}, but {member.handle} has the role {member.role} here"


def staff_email(person: Person) -> str:
    return f"{person.alias}@platform.invalid"
