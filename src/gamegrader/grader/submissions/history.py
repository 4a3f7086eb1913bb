"""What a student has submitted, with its marks, as plain values that one query loads."""

import json
from collections.abc import Container, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Text, bindparam, cast, select
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Document
from gamegrader.generators.documents.blocks import from_json
from gamegrader.grader.db.models import Answer, Assignment, HandMark, Instance, Mark, Question, Submission
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading.facts import MARKED, Attempt, Marked


class StoredMark(NamedTuple):
    fact: Marked
    code: str
    hint_json: str
    feedback_json: str
    """Left as text, since few are shown."""

    @property
    def hint(self) -> Document:
        return from_json(json.loads(self.hint_json))

    @property
    def feedback(self) -> Document:
        return from_json(json.loads(self.feedback_json))


class StoredAnswer(NamedTuple):
    """An `Answer`, under the same names, with the time and the batch of its submission."""

    id: int
    part: str
    raw: str
    read_as: str | None
    identity: str | None
    files: list[str]
    handling: str
    context: dict[str, str]
    submission_id: int
    batch_id: int | None
    received_at: datetime | None
    marks: list[StoredMark]

    @property
    def awaits_worker(self) -> bool:
        return self.handling in MARKED and not self.marks

    def fact(self, undone_actions: Container[int | None]) -> Attempt:
        marks = [mark.fact for mark in self.marks if mark.fact.action_id not in undone_actions]
        return Attempt(self.id, self.handling, self.batch_id, self.received_at, self.identity, marks)


class StoredSubmission(NamedTuple):
    id: int
    batch_id: int | None
    received_at: datetime | None
    instance_id: int
    answers: list[StoredAnswer]


class History(NamedTuple):
    submissions: Sequence[StoredSubmission]
    """Oldest first."""
    hand_marks: Sequence[Sequence[Any]]
    """As rows of `loading.HAND_MARKS`."""
    revision: str | None
    """The assignment's, at the same moment. None if the student has no instances."""


_SUBMISSION = [getattr(Submission, name) for name in StoredSubmission._fields[:-1]]
_ANSWER = [getattr(Answer, name) for name in StoredAnswer._fields[:-4]]
_FACT = [getattr(Mark, name) for name in Marked._fields]
_WORDS = [Mark.code, cast(Mark.hint, Text), cast(Mark.feedback, Text)]
_BY_HAND = list(loading.HAND_MARKS.selected_columns)
_ANSWER_AT = len(_SUBMISSION)
_FACT_AT = _ANSWER_AT + len(_ANSWER)
_WORDS_AT = _FACT_AT + len(_FACT)
_BY_HAND_AT = _WORDS_AT + len(_WORDS)
_HAND_MARK_ID_AT = [column.name for column in _BY_HAND].index("id")

_ROWS = (
    select(*_SUBMISSION, *_ANSWER, *_FACT, *_WORDS, *_BY_HAND, Assignment.revision)
    .select_from(Assignment)
    .join(Question)
    .join(Instance)
    .outerjoin(Submission)
    .outerjoin(Answer)
    .outerjoin(Mark)
    .outerjoin(HandMark, (HandMark.identity == Answer.identity) & (HandMark.question_id == Question.id))
    .order_by(Submission.id, Answer.id, Mark.id)
)
_OF_STUDENT = Prepared(
    _ROWS.where(Instance.member_id == bindparam("member"), Assignment.id == bindparam("assignment"))
)
_OF_INSTANCE = Prepared(_ROWS.where(Instance.id == bindparam("instance")))


def of_student(db: Session, assignment_id: int, member_id: int) -> History:
    return _history(_OF_STUDENT.rows(db, member=member_id, assignment=assignment_id))


def of_instance(db: Session, instance_id: int) -> History:
    return _history(_OF_INSTANCE.rows(db, instance=instance_id))


def _history(rows: Sequence[Sequence[Any]]) -> History:
    """An answer has a row for each of its marks and hand marks, and at least one."""
    submissions: list[StoredSubmission] = []
    hand_marks = {}
    for row in rows:
        if not row[0]:
            continue
        if not submissions or submissions[-1].id != row[0]:
            submissions.append(StoredSubmission._make([*row[:_ANSWER_AT], []]))
        answers = submissions[-1].answers
        if row[_ANSWER_AT] and (not answers or answers[-1].id != row[_ANSWER_AT]):
            answers.append(StoredAnswer._make([*row[_ANSWER_AT:_FACT_AT], *row[:3], []]))
        if row[_FACT_AT] and not ((marks := answers[-1].marks) and marks[-1].fact.id == row[_FACT_AT]):
            marks.append(StoredMark(Marked._make(row[_FACT_AT:_WORDS_AT]), *row[_WORDS_AT:_BY_HAND_AT]))
        if (by_hand := row[_BY_HAND_AT : _BY_HAND_AT + len(_BY_HAND)])[0]:
            hand_marks[by_hand[_HAND_MARK_ID_AT]] = by_hand
    return History(
        submissions, [hand_marks[name] for name in sorted(hand_marks)], rows[0][-1] if rows else None
    )
