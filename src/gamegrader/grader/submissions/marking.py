"""The job that marks a student's submission. A worker does several at once, in the same few queries."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.snapshots import INSTANCE_COLUMNS, InstanceSnapshot, instance_from
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    Course,
    Instance,
    Mark,
    NewMark,
    Question,
    Submission,
)
from gamegrader.grader.db.prepared import Among, Prepared, insert_rows
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.checker import NOT_CHECKED, Checker
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import MARKED, Ruling
from gamegrader.grader.submissions import assignment_cache
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot

MARK = "mark"
"""The kind of the job."""


class _Waiting(NamedTuple):
    """An `Answer` that has no mark, under the same names."""

    id: int
    submission_id: int
    part: str
    raw: str
    read_as: str | None
    handling: str
    context: dict[str, str]


UNMARKED = (
    Among(Answer.submission_id, "submissions"),
    Answer.handling.in_(MARKED),
    ~exists().where(Mark.answer_id == Answer.id),
)
_IDS = Prepared(select(Answer.id).where(*UNMARKED))
_ANSWERS = Prepared(
    select(*INSTANCE_COLUMNS, *(getattr(Answer, name) for name in _Waiting._fields), *assignment_cache.STAMP)
    .select_from(Answer)
    .join(Submission)
    .join(Instance)
    .join(Question)
    .join(Assignment)
    .join(Course)
    .where(*UNMARKED)
    .order_by(Answer.id)
)


class Marker:
    """Marks submissions outside any transaction, and then saves the marks in one."""

    def __init__(self, site: Site, payloads: Sequence[Payload]) -> None:
        self._checker = Checker()
        self._answers = defaultdict[int, list[tuple[_Waiting, InstanceSnapshot]]](list)
        self._assignments: dict[int, AssignmentSnapshot] = {}
        self._marks: dict[int, NewMark] = {}
        with site.read() as db:
            for row in _ANSWERS.rows(db, submissions=_submissions(payloads)):
                assignment = assignment_cache.stamped(db, *row[-3:])
                answer = _Waiting._make(row[len(INSTANCE_COLUMNS) : -3])
                self._assignments[assignment.id] = assignment
                self._answers[answer.submission_id].append((answer, instance_from(row, assignment.questions)))
            self._checker.load_keys(db, [answers[0][1] for answers in self._answers.values()])

    def mark(self, payload: Payload) -> None:
        for answer, instance in self._answers[payload["submission"]]:
            correction = _correction(self._assignments[payload["assignment"]], instance)
            self._marks[answer.id] = self._checker.mark(instance, answer, correction)

    def save(self, db: Session, payloads: Sequence[Payload]) -> None:
        # Staff may have corrected the key or regraded meanwhile, so look again.
        for assignment_id in sorted({payload["assignment"] for payload in payloads}):
            assignment = assignment_cache.locked(db, assignment_id)
            if assignment is not self._assignments.get(assignment_id):
                self._assignments[assignment_id] = assignment
                for payload in (payload for payload in payloads if payload["assignment"] == assignment_id):
                    self.mark(payload)
        _store(db, {answer_id: self._marks[answer_id] for answer_id in _unmarked(db, payloads)})
        self._checker.store_keys(db)


def mark_submission(site: Site, payload: Payload, progress: Progress) -> Save:
    marker = Marker(site, [payload])
    marker.mark(payload)
    return lambda db: marker.save(db, [payload])


def hand_to_staff(db: Session, payload: Payload) -> None:
    assignment_cache.locked(db, payload["assignment"])
    _store(db, {answer_id: NewMark.of(NOT_CHECKED) for answer_id in _unmarked(db, [payload])})


def _unmarked(db: Session, payloads: Sequence[Payload]) -> list[int]:
    return sorted(_IDS.column(db, submissions=_submissions(payloads)))


def _submissions(payloads: Sequence[Payload]) -> list[int]:
    return [payload["submission"] for payload in payloads]


def _store(db: Session, marks: dict[int, NewMark]) -> None:
    insert_rows(db, Mark, [mark.row(answer_id) for answer_id, mark in marks.items()])


def _correction(assignment: AssignmentSnapshot, instance: InstanceSnapshot) -> Ruling | None:
    rulings = (ruling for group in assignment.policy.rulings.values() for ruling in group)
    return rules.key_in_force(rulings, instance.question_id, instance.content)
