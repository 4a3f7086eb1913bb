"""One page of a class, as the search box and the section chosen leave it."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import request
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import matching
from gamegrader.grader.db.models import Course, Member

ROWS_A_PAGE = 50


class Paged(NamedTuple):
    number: int
    pages: int
    total: int

    @classmethod
    def of(cls, total: int) -> "Paged":
        pages = max(1, -(-total // ROWS_A_PAGE))
        return cls(min(max(request.args.get("page", 1, type=int), 1), pages), pages, total)

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * ROWS_A_PAGE, self.number * ROWS_A_PAGE)


class Listing(NamedTuple):
    members: Sequence[Member]
    paged: Paged
    sections: list[str]


def students(db: Session, course: Course) -> Listing:
    everyone = courses.in_name_order(db.scalars(courses.students(course)))
    paged = Paged.of(len(found := searched(everyone)))
    return Listing(found[paged.rows], paged, sections(everyone))


def searched(members: Sequence[Member]) -> list[Member]:
    in_section = [member for member in members if request.args.get("section", "") in ("", member.section)]
    return matching(in_section, request.args.get("search", ""))


def sections(members: Sequence[Member]) -> list[str]:
    return sorted({member.section for member in members} - {""})
