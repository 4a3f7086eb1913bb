"""Each process keeps the assignments that students are working on, so that no request loads them again.

Whoever changes an assignment, its questions or its rulings gives it a new revision. So a query that selects
it says whether the copy in the cache is current.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.db.models import Action, Assignment, Course
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.facts import Policy
from gamegrader.grader.submissions.views import AssignmentSummary, file_addresses

MOST_KEPT = 200

# With the course's secret, since one process may open several databases.
STAMP = Assignment.id, Assignment.revision, Course.secret
_BY_ID = Prepared(select(*STAMP).join(Course).where(Assignment.id == bindparam("id")))


@dataclass(frozen=True, eq=False)
class AssignmentSnapshot:
    """A frozen copy of an assignment, with its questions and the actions that staff have taken."""

    id: int
    course_id: int
    is_frozen: bool
    access_code: str
    shuffle: bool
    summary: AssignmentSummary
    intro: str
    file_addresses: Mapping[str, str]
    questions: Mapping[int, QuestionSnapshot]
    """By id, with any that were removed. The policy has only the others."""
    policy: Policy
    """Without hand marks or starts, which change too often."""
    undone_actions: frozenset[int]

    @classmethod
    def of(cls, db: Session, assignment: Assignment) -> Self:
        """Read afresh, as a transaction that changes the assignment must."""
        undone = select(Action.id).filter_by(assignment_id=assignment.id).where(Action.undone_at.is_not(None))
        return cls(
            id=assignment.id,
            course_id=assignment.course_id,
            is_frozen=bool(assignment.course.frozen_at),
            access_code=assignment.access_code,
            shuffle=assignment.shuffle,
            summary=AssignmentSummary.of(assignment),
            intro=assignment.intro,
            file_addresses=file_addresses(assignment),
            questions={question.id: QuestionSnapshot.of(question) for question in assignment.all_questions},
            policy=loading.policy_without_hand_marks(db, assignment)._replace(starts={}),
            undone_actions=frozenset(db.scalars(undone)),
        )


_cache: dict[tuple[int, str, str], AssignmentSnapshot] = {}


def locked(db: Session, assignment_id: int) -> AssignmentSnapshot:
    """Staff cannot change it until this transaction ends."""
    assignments.hold(db, assignment_id)
    return stamped(db, *_BY_ID.rows(db, id=assignment_id)[0])


def stamped(db: Session, assignment_id: int, revision: str, course_secret: str) -> AssignmentSnapshot:
    """For a query that has selected the columns of `STAMP`."""
    if not (snapshot := _cache.get((assignment_id, revision, course_secret))):
        assignment = db.get_one(Assignment, assignment_id, populate_existing=True)
        snapshot = AssignmentSnapshot.of(db, assignment)
        if len(_cache) >= MOST_KEPT:
            _cache.clear()
        _cache[assignment_id, assignment.revision, course_secret] = snapshot
    return snapshot
