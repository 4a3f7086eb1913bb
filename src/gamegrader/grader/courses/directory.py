"""Looking up a course's members by student id, email or username. Ids are text, and case never matters."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, TypeVar
from unicodedata import normalize

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import Course, Member, Role
from gamegrader.grader.support.errors import NotFound

Person = TypeVar("Person", bound=Any)

# These have no decomposition in Unicode.
_STRUCK = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def without_accents(text: str) -> str:
    """In lower case too, for sorting and searching names."""
    return re.sub(r"[\u0300-\u036f]", "", normalize("NFKD", text.casefold())).translate(_STRUCK)


def matching(people: Sequence[Person], search: str) -> list[Person]:
    """Those whose name, id or email is just what was typed, or else those who have all of its words."""
    if not (words := without_accents(search).replace(",", " ").split()):
        return list(people)
    known = [[without_accents(text) for text in (p.name, p.student_id, p.email)] for p in people]
    exact = [any(sorted(text.replace(",", " ").split()) == sorted(words) for text in own) for own in known]
    loose = (all(word in " ".join(own) for word in words) for own in known)
    return list(compress(people, exact if any(exact) else loose))


def is_email(text: str) -> bool:
    return len(text) <= 254 and text.isprintable() and bool(re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", text))


def lost_digits(student_id: str) -> str | None:
    """The error message for an id that a spreadsheet has turned into, say, `1.23E+11`."""
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", student_id):
        return f"a spreadsheet made the id {student_id}, and its digits are gone; format the column as text"
    return None


class Directory:
    def __init__(self, db: Session, course: Course, *only: ColumnElement[bool]) -> None:
        members = select(Member).where(Member.course_id == course.id, *only)
        self.members = list(db.scalars(members.order_by(Member.id)))
        self._index = {
            field: {value.casefold(): member for member in self.members if (value := getattr(member, field))}
            for field in IDENTIFIERS
        }
        self._padded = {m.student_id.lstrip("0"): m for m in self.members if m.student_id.startswith("0")}

    def by(self, field: str, value: str) -> Member | None:
        return self._index[field].get(value.casefold())

    def with_more_zeros(self, student_id: str) -> Member | None:
        """The member whose id this is, if a spreadsheet dropped its leading zeros."""
        member = self._padded.get(student_id.lstrip("0"))
        return member if member and len(member.student_id) > len(student_id) else None

    def find(self, person: str, even_if_withdrawn: bool = False) -> Member:
        member = next(filter(None, (self.by(field, person.strip()) for field in IDENTIFIERS)), None)
        if not member:
            raise NotFound(self.not_found(person))
        if member.withdrawn_at and not even_if_withdrawn:
            raise NotFound(f"{person} has been withdrawn from this course")
        return member

    def find_student(self, person: str, even_if_withdrawn: bool = False) -> Member:
        if (member := self.find(person, even_if_withdrawn)).role != Role.STUDENT:
            raise NotFound(f"{person} is not a student")
        return member

    def is_classmate(self, person: str, student: Member) -> bool:
        try:
            return self.find_student(person).id != student.id
        except NotFound:
            return False

    def not_found(self, person: str) -> str:
        padded = self.with_more_zeros(person)
        hint = f"; did you mean {padded.student_id}?" if padded else ""
        return lost_digits(person) or f"“{person}” is not in this course{hint}"


def find_student(db: Session, course: Course, person: str) -> Member:
    """As `Directory.find_student`, but loads the whole class only if a narrow query finds nobody."""
    with suppress(NotFound):
        return _narrow_directory(db, course, [person]).find_student(person)
    return Directory(db, course).find_student(person)


def non_classmates(db: Session, student: Member, people: Sequence[str]) -> list[str]:
    """Those of `people` who are not the student's classmates. It tries a narrow query first."""
    course = db.get_one(Course, student.course_id)
    named = _narrow_directory(db, course, people)
    if not (unmatched := [person for person in people if not named.is_classmate(person, student)]):
        return []
    everyone = Directory(db, course)
    return [person for person in unmatched if not everyone.is_classmate(person, student)]


def _narrow_directory(db: Session, course: Course, people: Sequence[str]) -> Directory:
    """A directory of only these people. It can miss someone, since SQLite lowers only ASCII."""
    lowered = [person.strip().lower() for person in people]
    matches = (func.lower(getattr(Member, field)).in_(lowered) for field in IDENTIFIERS)
    return Directory(db, course, or_(*matches))
