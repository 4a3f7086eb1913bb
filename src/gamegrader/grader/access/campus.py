"""Matching someone for whom the campus vouches to their places on the rosters.

Instructors write the rosters, so a match opens that one place and never leads to a password's account. The
first sign-in ties the place to the provider's lasting name for the person, so that whoever is given their
address later does not inherit their work. The tie holds while the roster keeps the value that matched.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts
from gamegrader.grader.access.accounts import Key
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import without_accents
from gamegrader.grader.db.database import assign, insert_if_absent
from gamegrader.grader.db.models import Account, Member, Role
from gamegrader.grader.support.errors import Forbidden
from gamegrader.grader.support.settings import Settings

RETURN_PATH = "/signin/campus/return"
# The provider does not tell us when it closes an account.
SESSION = timedelta(days=1)
LONGEST_VALUE = 255

_ASK = "Ask that course's instructor to check the roster"
_TAKEN = f"a course lists you, but another campus account has signed in to your place there. {_ASK}"
_TWICE = f"a course lists two people who could both be you. {_ASK}"
_ANOTHER = f"a course has your id under another name and email address. {_ASK}"


@dataclass(frozen=True)
class Person:
    """What the provider says of someone. A value that it does not vouch for is blank."""

    subject: str
    """The issuer, a space, and its name for them, which is never given to anyone else."""
    student_value: str
    """What is looked for in the students' column that the settings name."""
    email: str
    """What is looked for among the staff."""
    name: str

    @classmethod
    def of(cls, settings: Settings, *sources: Mapping[str, Any]) -> Self:
        # The token and the user info have different claims, so what one doubts is doubted in both.
        doubted = [_text(claims.get("email")) for claims in sources if _verified(claims) == "false"]

        def first(claim: str) -> str:
            given = filter(None, (_vouched_for(claims, claim) for claims in sources))
            return next((text for text in given if not any(_same(text, each) for each in doubted)), "")

        if not (isinstance(subject := sources[0]["sub"], str) and subject and subject.isprintable()):
            raise ValueError("the subject is not text")
        name = first("name") or f"{first('given_name')} {first('family_name')}".strip()
        values = first(settings.oidc_claim), first(settings.staff_claim)
        return cls(f"{settings.oidc_issuer} {subject}", *values, name)

    @property
    def login(self) -> str:
        return (self.email or self.student_value).casefold()


class Admission(NamedTuple):
    session: str
    doubts: list[str]
    """Why some course that seems to list them stays shut."""


def admit(db: Session, settings: Settings, person: Person, setup_secret: str = "") -> Admission:
    """Ties the person to their places and starts a session. Nothing is stored of someone who has none."""
    if not person.login:
        claim = settings.oidc_claim
        lacking = "a verified email address" if claim == "email" else f"a usable “{claim}”"
        raise Forbidden(f"the provider did not give {lacking} for you, so no roster can be searched")
    has_place, doubts = _tie_places(db, settings, person)
    account = _account(db, person)
    if setup_secret:
        accounts.spend_setup_link(db, setup_secret)
        account.is_admin = True
    if not (has_place or account.is_admin):
        known_as = " or ".join(dict.fromkeys(filter(None, (person.student_value, person.email))))
        unlisted = f"no course here has {known_as} on its roster. Ask your instructor to add you"
        raise Forbidden(doubts[0] if doubts else unlisted)
    return Admission(accounts.issue(db, Key.SESSION, account, SESSION), doubts)


def untie(db: Session, member: Member) -> None:
    """Frees a place for the next campus account that matches it."""
    former = db.scalar(select(Account.id).where(_has_subject(member.campus_subject or "")))
    member.campus_subject = member.campus_match = None
    db.flush()
    accounts.delete_if_unused(db, former)


def count_unmatchable(db: Session, settings: Settings) -> int:
    """How many people have nothing on their roster by which the provider could know them."""
    value = _looked_up(settings)
    lacking = (value == "") | value.endswith("@accounts.invalid")
    is_untied = Member.campus_subject.is_(None) & Member.withdrawn_at.is_(None)
    in_open_course = Member.course.has(frozen_at=None)
    return db.scalars(select(func.count(Member.id)).where(lacking, is_untied, in_open_course)).one()


def _looked_up(settings: Settings) -> ColumnElement[str]:
    return case((Member.role == Role.STUDENT, getattr(Member, settings.oidc_match)), else_=Member.email)


def _tie_places(db: Session, settings: Settings, person: Person) -> tuple[bool, list[str]]:
    """Whether they now have a place, and what kept them from any other."""
    tied = db.scalars(select(Member).filter_by(campus_subject=person.subject, withdrawn_at=None))
    entered = {member.course_id for member in tied if member.campus_holder}
    listed, doubts = defaultdict[int, list[tuple[Member, str]]](list), []
    searches: list[tuple[ColumnElement[bool], str, str]] = [
        (Member.role == Role.STUDENT, settings.oidc_match, person.student_value),
        (Member.role != Role.STUDENT, "email", person.email),
    ]
    for is_of_kind, field, value in searches:
        has_value = func.lower(getattr(Member, field)) == func.lower(value)
        found = select(Member).where(is_of_kind, has_value, Member.withdrawn_at.is_(None))
        for member in db.scalars(found.order_by(Member.id).with_for_update(key_share=True)) if value else ():
            if _same(getattr(member, field), value) and member.course_id not in entered:
                listed[member.course_id].append((member, field))
    for (member, field), *others in listed.values():
        # A tie made by another provider says nothing of this one's people.
        holder = member.campus_holder or ""
        if others:
            doubts.append(_TWICE)
        elif holder.startswith(f"{settings.oidc_issuer} ") and holder != person.subject:
            doubts.append(_TAKEN)
        elif field != "email" and _is_someone_else(member, person):
            doubts.append(_ANOTHER)
        else:
            if member.campus_subject not in (None, person.subject):
                untie(db, member)
            member.tie_to_campus(person.subject, field)
            courses.record(db, member.course, member.handle, "first campus sign-in")
            entered.add(member.course_id)
    return bool(entered), list(dict.fromkeys(doubts))


def _is_someone_else(member: Member, person: Person) -> bool:
    """A course may number its students in its own way, so an id is doubted if nothing else agrees."""
    ours, theirs = (set(re.findall(r"\w\w+", without_accents(name))) for name in (member.name, person.name))
    agreements = [bool(ours & theirs)] if ours and theirs else []
    if member.email and person.email:
        agreements.append(_same(member.email, person.email))
    return bool(agreements) and not any(agreements)


def _account(db: Session, person: Person) -> Account:
    named = {"login": person.login, "number": accounts.next_number(db, person.login)}
    insert_if_absent(db, Account, [{"campus_subject": person.subject, "password_hash": "", **named}])
    account = db.scalars(select(Account).where(_has_subject(person.subject))).one()
    if account.login != person.login:
        assign(account, named)
    return account


def _has_subject(subject: str) -> ColumnElement[bool]:
    return Account.campus_subject == subject


def _vouched_for(claims: Mapping[str, Any], claim: str) -> str:
    """A claim as text, or nothing if it is `email` and the provider has not verified it."""
    return "" if claim == "email" and _verified(claims) != "true" else _text(claims.get(claim))


def _verified(claims: Mapping[str, Any]) -> str:
    return str(claims.get("email_verified")).lower()


def _text(value: object) -> str:
    # Providers that draw on a directory send a list, even of one value.
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    text = str(value) if type(value) in (str, int) else ""
    return text if text.isprintable() and len(text) <= LONGEST_VALUE else ""


def _same(one: str, other: str) -> bool:
    """Only the case of ASCII is ignored: Unicode's rules would make “K”, the kelvin sign, a “k”."""
    return one.encode().lower() == other.encode().lower()
