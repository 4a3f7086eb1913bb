"""A student's instances of an assignment. The query that loads them also checks the cached assignment."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import (
    INSTANCE_COLUMNS,
    InstanceSnapshot,
    QuestionSnapshot,
    instance_from,
)
from gamegrader.grader.db.models import Assignment, Course, Instance, KeySeen, Member, Question, Start
from gamegrader.grader.db.prepared import Prepared, Row
from gamegrader.grader.grading import timing
from gamegrader.grader.grading.facts import Policy, Started, Student
from gamegrader.grader.grading.timing import StudentPolicy
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.support.errors import Forbidden, still_being_made
from gamegrader.grader.support.times import local, now

_other = aliased(Instance)
_IS_SHARED = exists().where(
    _other.question_id == Instance.question_id,
    _other.likeness == Instance.likeness,
    _other.member_id != Instance.member_id,
)
_KEY_WAS_SEEN = exists().where(KeySeen.instance_id == Instance.id)
_ROWS = (
    select(*INSTANCE_COLUMNS, _IS_SHARED.label("is_shared"), _KEY_WAS_SEEN.label("key_was_seen"))
    .add_columns(Start.at, Start.section, *assignment_cache.STAMP)
    .select_from(Course)
    .join(Assignment)
    .join(Question)
    .outerjoin(Instance, (Instance.question_id == Question.id) & (Instance.member_id == bindparam("member")))
    .outerjoin(Start, (Start.assignment_id == Assignment.id) & (Start.member_id == bindparam("member")))
    .order_by(*assignments.OLDEST_FIRST)
)
_IS_SHARED_AT, _KEY_WAS_SEEN_AT, _START_AT = range(len(INSTANCE_COLUMNS), len(INSTANCE_COLUMNS) + 3)
_REVISION_AT = -2
_NAMED = _ROWS.where(Course.id == bindparam("course"), Assignment.slug == bindparam("slug"))
_BY_ID = Prepared(_ROWS.where(Assignment.id == bindparam("assignment")))
_BY_SLUG, _IF_SHOWN = Prepared(_NAMED), Prepared(_NAMED.where(assignments.is_shown(bindparam("at"))))


class Issued(NamedTuple):
    assignment: AssignmentSnapshot
    revision: str
    """The assignment's, when the instances were read."""
    instances: Mapping[int, InstanceSnapshot]
    """By id, with any that were replaced."""
    current: Mapping[int, InstanceSnapshot]
    """By question id."""
    shared: frozenset[int]
    """The ids of those that a classmate was issued too, in this form or another."""
    keys_seen: frozenset[int]
    """The ids of those whose keys the student is known to have seen."""
    start: Started | None

    def policy(self, student: Member) -> Policy:
        """The assignment's, with the student's own start."""
        policy = self.assignment.policy
        return policy._replace(starts={student.id: self.start}) if self.start else policy

    def student_policy(self, student: Member) -> StudentPolicy:
        return timing.policy_for(self.policy(student), Student(student.id, student.section, {}))

    def check_may_see_questions(self, student: Member) -> None:
        own, zone = self.student_policy(student), self.assignment.policy.timezone
        if own.sitting.opens and not timing.has_opened(own, now()):
            raise Forbidden(f"your sitting opens on {local(own.sitting.opens, zone)}")
        if not own.has_started:
            raise Forbidden("you have not started this assignment; its questions are shown once you do")

    def find_question(self, slug: str) -> QuestionSnapshot:
        """The questions of a pool that went to others do not exist for this student."""
        policy, questions = self.assignment.policy, self.assignment.questions
        not_asked = policy.not_asked(self.current)
        return assignments.question_named(
            slug, (questions[n] for n in policy.questions if n not in not_asked)
        )

    def instance_of(self, slug: str) -> InstanceSnapshot:
        if not (instance := self.current.get(self.find_question(slug).id)):
            raise still_being_made("your problems")
        return instance

    def rounds_before(self, instance: InstanceSnapshot) -> list[InstanceSnapshot]:
        same = instance.question_id, instance.issue
        return [
            e
            for e in self.instances.values()
            if e.round < instance.round and (e.question_id, e.issue) == same
        ]


def find(db: Session, course: Course, slug: str, member_id: int, for_staff: bool = False) -> Issued:
    """It refuses as `assignments.find` does."""
    named = {"course": course.id, "slug": slug, "member": member_id, "at": now()}
    if not (rows := (_BY_SLUG if for_staff else _IF_SHOWN).rows(db, **named)):
        return get(db, assignments.find(db, course, slug, for_staff).id, member_id)
    return _issued(assignment_cache.stamped(db, *rows[0][-3:]), rows)


def get(db: Session, assignment_id: int, member_id: int, fresh: AssignmentSnapshot | None = None) -> Issued:
    """With `fresh`, it does without the cache."""
    rows = _BY_ID.rows(db, assignment=assignment_id, member=member_id)
    return _issued(fresh or assignment_cache.stamped(db, *rows[0][-3:]), rows)


def _issued(assignment: AssignmentSnapshot, rows: Sequence[Row]) -> Issued:
    instances = {row[0]: instance_from(row, assignment.questions) for row in rows if row[0]}
    standing = (each for each in instances.values() if each.issue not in assignment.undone_actions)
    return Issued(
        assignment,
        rows[0][_REVISION_AT],
        instances,
        current={each.question_id: each for each in standing},
        shared=frozenset(row[0] for row in rows if row[_IS_SHARED_AT]),
        keys_seen=frozenset(row[0] for row in rows if row[_KEY_WAS_SEEN_AT]),
        start=rows[0][_START_AT] and Started(*rows[0][_START_AT : _START_AT + 2]),
    )
