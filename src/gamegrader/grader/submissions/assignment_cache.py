"""An assignment with its questions and rulings, kept in each process so that no request loads them again.

Whoever changes any of them holds the assignment alone, which gives it a new revision. So one small query says
whether a snapshot is current. Threads share them: they belong to no session, and must never be changed.
"""

from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Action, Assignment, Course
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.support.times import now

MOST_KEPT = 200


class Snapshot(NamedTuple):
    assignment: Assignment
    policy: Policy
    """Without hand marks, which change too often."""
    undone: frozenset[int]


_kept: dict[tuple[int, str, str], Snapshot] = {}

# With the course's secret, since one process may open several databases.
_STAMP = select(Assignment.id, Assignment.revision, Course.secret).join(Course)
_BY_ID = _STAMP.where(Assignment.id == bindparam("id"))
_BY_SLUG = _STAMP.where(Course.id == bindparam("course"), Assignment.slug == bindparam("slug"))
_IF_SHOWN = _BY_SLUG.where(assignments.is_shown(bindparam("at")))


def find(db: Session, course: Course, slug: str, for_staff: bool) -> Assignment:
    """As `assignments.find`, for those who only read it."""
    asked = {"course": course.id, "slug": slug, "at": now()}
    stamp = db.connection().execute(_BY_SLUG if for_staff else _IF_SHOWN, asked).first()
    return _at(db, *stamp).assignment if stamp else assignments.find(db, course, slug, for_staff)


def of(db: Session, assignment_id: int) -> Snapshot:
    if db.info.get(assignments.CHANGING):
        return _read(db, assignment_id)
    known: Snapshot | None = db.info.get(("snapshot", assignment_id))
    return known or _at(db, *db.connection().execute(_BY_ID, {"id": assignment_id}).one())


def held(db: Session, assignment_id: int) -> Snapshot:
    """It cannot change until this transaction ends."""
    assignments.hold(db, assignment_id)
    db.info.pop(("snapshot", assignment_id), None)
    return of(db, assignment_id)


def _at(db: Session, assignment_id: int, revision: str, course: str) -> Snapshot:
    if not (found := _kept.get((assignment_id, revision, course))):
        with Session(db.connection()) as apart:
            found = _read(apart, assignment_id)
        if len(_kept) >= MOST_KEPT:
            _kept.clear()
        _kept[assignment_id, found.assignment.revision, course] = found
    db.info["snapshot", assignment_id] = found
    return found


def _read(db: Session, assignment_id: int) -> Snapshot:
    assignment = db.get_one(Assignment, assignment_id)
    for question in assignment.all_questions:
        set_committed_value(question, "assignment", assignment)
    undone = select(Action.id).filter_by(assignment_id=assignment_id).where(Action.undone_at.is_not(None))
    return Snapshot(assignment, loading.standing_policy(db, assignment), frozenset(db.scalars(undone)))
