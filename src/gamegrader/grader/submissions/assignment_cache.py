"""Each process keeps the assignments that students are working on, so that no request loads them again.

Whoever changes an assignment, its questions or its rulings gives it a new revision. So one small query says
whether the copy in the cache is current.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.db.models import Action, Assignment, Course
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.submissions.views import AssignmentSummary, file_addresses
from gamegrader.grader.support.times import now

MOST_KEPT = 200

# With the course's secret, since one process may open several databases.
_STAMP = select(Assignment.id, Assignment.revision, Course.secret).join(Course)
_BY_ID = _STAMP.where(Assignment.id == bindparam("id"))
_BY_SLUG = _STAMP.where(Course.id == bindparam("course"), Assignment.slug == bindparam("slug"))
_IF_SHOWN = _BY_SLUG.where(assignments.is_shown(bindparam("at")))


@dataclass(frozen=True, eq=False)
class AssignmentSnapshot:
    """A frozen copy of an assignment, with its questions and the actions that staff have taken."""

    id: int
    course_id: int
    is_frozen: bool
    summary: AssignmentSummary
    intro: str
    file_addresses: Mapping[str, str]
    questions: Mapping[int, QuestionSnapshot]
    """By id, with any that were removed. The policy has only the others."""
    policy: Policy
    """Without hand marks, which change too often."""
    undone_actions: frozenset[int]

    @classmethod
    def of(cls, db: Session, assignment: Assignment) -> Self:
        """Read afresh, as a transaction that changes the assignment must."""
        undone = select(Action.id).filter_by(assignment_id=assignment.id).where(Action.undone_at.is_not(None))
        return cls(
            id=assignment.id,
            course_id=assignment.course_id,
            is_frozen=bool(assignment.course.frozen_at),
            summary=AssignmentSummary.of(assignment),
            intro=assignment.intro,
            file_addresses=file_addresses(assignment),
            questions={question.id: QuestionSnapshot.of(question) for question in assignment.all_questions},
            policy=loading.policy_without_hand_marks(db, assignment),
            undone_actions=frozenset(db.scalars(undone)),
        )

    def find_question(self, slug: str) -> QuestionSnapshot:
        return assignments.question_named(slug, map(self.questions.__getitem__, self.policy.questions))


_cache: dict[tuple[int, str, str], AssignmentSnapshot] = {}


def find(db: Session, course: Course, slug: str, for_staff: bool) -> AssignmentSnapshot:
    """As `assignments.find`."""
    named = {"course": course.id, "slug": slug, "at": now()}
    stamp = db.connection().execute(_BY_SLUG if for_staff else _IF_SHOWN, named).first()
    return _cached(db, *stamp) if stamp else get(db, assignments.find(db, course, slug, for_staff).id)


def get(db: Session, assignment_id: int) -> AssignmentSnapshot:
    return _cached(db, *db.connection().execute(_BY_ID, {"id": assignment_id}).one())


def locked(db: Session, assignment_id: int) -> AssignmentSnapshot:
    """Staff cannot change it until this transaction ends."""
    assignments.hold(db, assignment_id)
    return get(db, assignment_id)


def _cached(db: Session, assignment_id: int, revision: str, course_secret: str) -> AssignmentSnapshot:
    if not (snapshot := _cache.get((assignment_id, revision, course_secret))):
        assignment = db.get_one(Assignment, assignment_id, populate_existing=True)
        snapshot = AssignmentSnapshot.of(db, assignment)
        if len(_cache) >= MOST_KEPT:
            _cache.clear()
        _cache[assignment_id, assignment.revision, course_secret] = snapshot
    return snapshot
