"""One page of a class, as the search box and the section chosen leave it."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import request
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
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
    # Neither database ignores case beyond ASCII in the same way, so the search is done here.
    columns = Member.id, Member.section, Member.name, Member.student_id, Member.email
    rows = db.execute(courses.students(course).with_only_columns(*columns)).all()
    words, section = request.args.get("search", "").casefold().split(), request.args.get("section", "")
    ids = [
        row.id
        for row in rows
        if section in ("", row.section) and all(word in " ".join(row[2:]).casefold() for word in words)
    ]
    paged = Paged.of(len(ids))
    members = db.scalars(courses.students(course).where(Member.id.in_(ids[paged.rows]))).all()
    return Listing(members, paged, sorted({row.section for row in rows} - {""}))
