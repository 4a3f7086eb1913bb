"""What staff are told about each row of a batch, worked out from today's grading rules."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_text
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import Status
from gamegrader.grader.assignments.snapshots import InstanceSnapshot, QuestionSnapshot
from gamegrader.grader.db.database import LARGEST_ID, StorableText
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    Batch,
    BatchRow,
    Instance,
    Mark,
    Member,
    NewMark,
    RowStatus,
    Submission,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.grades import AssignmentGrade, totals
from gamegrader.grader.grading import explanations, rules
from gamegrader.grader.grading.facts import Attempt, Handling, Marked, Policy, Student
from gamegrader.grader.grading.points import Points, show
from gamegrader.grader.grading.rules import ZERO, Grade, PartGrade, ScoredAttempt, State

ROWS_AT_ONCE = 1000

_MISSING = PartGrade(ZERO, State.MISSING)
_EVERY_STATUS = frozenset(Status)


class PartResult(BaseModel):
    status: Status
    points: Points
    read_as: str | None
    feedback: str
    code: str
    notes: list[str] = Field(
        description="Penalties, what the entry replaces or hides, and why it does not count if it does not."
    )


class RowResult(BaseModel):
    line: int
    student: str
    status: RowStatus
    reason: str | None
    points: Points | None = Field(
        description="Earned by this row's cells; the gradebook has the student's total."
    )
    parts: dict[str, PartResult]
    before: AssignmentGrade | None = Field(None, description="In a dry run, the student's grade as it is.")
    after: AssignmentGrade | None = Field(None, description="In a dry run, their grade with the file.")


class EnteredAnswer(NamedTuple):
    """The columns of an `Answer` that a batch gives."""

    part: str
    raw: str
    read_as: str | None
    identity: str | None
    context: dict[str, str]
    handling: str = Handling.ENTERED


MarkedAnswer = tuple[EnteredAnswer, NewMark]


class MarkedEntry(NamedTuple):
    """What a row has for one question, marked and not yet stored."""

    instance: InstanceSnapshot
    answers: list[MarkedAnswer]


class _Answer(NamedTuple):
    """An answer that a batch entered, or would."""

    id: int
    question: QuestionSnapshot
    part: str
    read_as: str | None
    marks: Mapping[int, Any]
    """By id, oldest first. Each has a `status`, a `code` and `feedback`."""


def of_rows(
    db: Session, batch: Batch, rows: Sequence[BatchRow], explained: Container[str] = _EVERY_STATUS
) -> Iterator[RowResult]:
    """Each row's result. A dry run keeps what it showed; a real batch follows later marks and adjustments.

    Feedback is slow to put into words, and may be left out for a status that is not `explained`.
    """
    for start in range(0, len(rows), ROWS_AT_ONCE):
        chunk = rows[start : start + ROWS_AT_ONCE]
        graded = [row for row in chunk if row.status == RowStatus.GRADED]
        stored = {row.id: row.parts for row in graded}
        current = stored if batch.dry_run else _live_parts(db, batch, graded, explained)
        for row in chunk:
            parts = {name: PartResult.model_validate(part) for name, part in current.get(row.id, {}).items()}
            yield RowResult(
                line=row.line,
                student=row.student,
                status=RowStatus(row.status),
                reason=row.reason,
                points=sum((part.points for part in parts.values()), ZERO) if parts else None,
                parts=parts,
                **dict(zip(("before", "after"), row.grades or (), strict=False)),
            )


def predicted(
    db: Session, batch: Batch, marked: Mapping[BatchRow, Sequence[MarkedEntry]]
) -> dict[int, dict[str, Any]]:
    """By row id, the columns of a dry run: what the rules would make of these answers, were they stored."""
    students, policy = _students(db, batch.assignment, list(marked)), loading.policy(db, batch.assignment)
    before = dict(zip(students, totals(policy, list(students.values())), strict=True))
    entered: dict[BatchRow, list[_Answer]] = {row: [] for row in marked}
    answers = [(row, e.instance, a) for row, entries in marked.items() for e in entries for a in e.answers]
    for number, (row, instance, (answer, mark)) in enumerate(answers, LARGEST_ID):
        student = students[row.member_id or 0]
        work = student.work.get(instance.question_id)
        if work and work.issue == instance.issue:
            marks = [Marked(number, mark.status, mark.score, None, mark.key_id, mark.checker_version)]
            # Once it is entered it will be the latest batch, whatever the number of its dry run.
            attempt = Attempt(number, answer.handling, LARGEST_ID, row.submitted_at, answer.identity, marks)
            attempts = {**work.attempts, answer.part: [*work.attempts.get(answer.part, ()), attempt]}
            changed = {**student.work, instance.question_id: work._replace(attempts=attempts)}
            students[student.id] = student._replace(work=changed)
        entered[row].append(_Answer(number, instance.question, answer.part, answer.read_as, {number: mark}))
    parts = _results(policy, batch, students, entered, _EVERY_STATUS)
    after = dict(zip(students, totals(policy, list(students.values())), strict=True))
    return {
        row.id: {"parts": parts[row.id], **_movement(before[row.member_id or 0], after[row.member_id or 0])}
        for row in marked
    }


def _movement(before: AssignmentGrade, after: AssignmentGrade) -> dict[str, Any]:
    exact = [{name: str(value) for name, value in vars(grade).items()} for grade in (before, after)]
    return {"grades": exact, "lowers_grade": after.points < before.points}


def _live_parts(
    db: Session, batch: Batch, rows: Sequence[BatchRow], explained: Container[str]
) -> dict[int, dict[str, Any]]:
    if not rows:
        return {}
    stored, dialect = _stored_answers(db, batch, rows), db.get_bind().dialect
    entered: dict[BatchRow, list[_Answer]] = {row: [] for row in rows}
    for row in rows:
        for entry, part in ((e, part) for e in row.entries for part in e["typed"] | e["points"]):
            typed = StorableText().process_bind_param(entry["typed"].get(part, ""), dialect)
            share = Fraction(entry["points"][part]) if part in entry["points"] else None
            if answer := stored.get((entry["instance"], part, row.submitted_at, typed, share)):
                entered[row].append(answer)
        entered[row].sort(key=lambda answer: answer.id)
    policy, students = loading.policy(db, batch.assignment), _students(db, batch.assignment, rows)
    return _results(policy, batch, students, entered, explained)


def _stored_answers(db: Session, batch: Batch, rows: Sequence[BatchRow]) -> dict[tuple[object, ...], _Answer]:
    """These students' answers in the batch, by all that a cell says: instance, part, time, text and share."""
    questions = {question.id: QuestionSnapshot.of(question) for question in batch.assignment.all_questions}
    query = select(
        *(Instance.question_id, Submission.instance_id, Submission.received_at),
        *(Answer.id, Answer.part, Answer.raw, Answer.read_as, Answer.identity),
        *(Mark.id, Mark.status, Mark.score, Mark.code, Mark.feedback),
    )
    query = query.select_from(Instance).join(Submission).join(Answer).join(Mark).order_by(Mark.id)
    theirs = Instance.question_id.in_(questions), Instance.member_id.in_({row.member_id for row in rows})
    marks: dict[int, dict[int, Any]] = defaultdict(dict)
    answers: dict[tuple[object, ...], _Answer] = {}
    found: Iterable[loading.AnyRow] = db.connection().execute(
        query.where(Submission.batch_id == batch.id, *theirs)
    )
    for row in found:
        question_id, instance_id, received_at, answer_id, part, raw, read_as, identity = row[:8]
        mark_id, _, score = row[8:11]
        marks[answer_id][mark_id] = row
        cell = instance_id, part, received_at, raw, None if identity else score
        answers[cell] = _Answer(answer_id, questions[question_id], part, read_as, marks[answer_id])
    return answers


def _students(db: Session, assignment: Assignment, rows: Sequence[BatchRow]) -> dict[int, Student]:
    members = db.scalars(select(Member).where(Member.id.in_({row.member_id for row in rows}))).all()
    return {student.id: student for student in loading.students(db, assignment, members)} if members else {}


def _results(
    policy: Policy,
    batch: Batch,
    students: Mapping[int, Student],
    entered: Mapping[BatchRow, list[_Answer]],
    explained: Container[str],
) -> dict[int, dict[str, Any]]:
    """By row id and column, the fields of a `PartResult`."""
    grades = {member_id: rules.grade(policy, student) for member_id, student in students.items()}

    def result(answer: _Answer, grade: Grade) -> dict[str, Any]:
        worth = answer.question.part_points[answer.part]
        graded = grade.parts.get((answer.question.id, answer.part), _MISSING)
        scored = next((other for other in graded.scored if other.attempt.id == answer.id), None)
        basis = scored.basis if scored else None
        mark = answer.marks[basis.id if isinstance(basis, Marked) else min(answer.marks)]
        status = (scored and scored.status) or mark.status
        has_feedback = status in explained and (not basis or isinstance(basis, Marked))
        return {
            "status": status,
            "points": str(worth * scored.score if scored else 0),
            "read_as": answer.read_as,
            "feedback": to_text(from_json(mark.feedback)) if has_feedback else "",
            "code": mark.code,
            "notes": list(_notes(scored, graded, worth))
            if scored
            else [
                explanations.set_aside(
                    grade.student_policy, batch.id, answer.question.id not in policy.questions
                )
            ],
        }

    return {
        row.id: {f"{a.question.slug}.{a.part}": result(a, grades[row.member_id or 0]) for a in answers}
        for row, answers in entered.items()
    }


def _notes(scored: ScoredAttempt, graded: PartGrade, worth: Fraction) -> Iterator[str]:
    yield from explanations.of_attempt(scored)
    if reason := explanations.why_not_counted(graded, scored):
        yield reason
        return
    if hidden := rules.hidden_attempt(graded):
        yield f"This hides the student's own attempt, which earned {show(worth * hidden)}."
    earlier = [j for j in graded.scored if j.attempt.batch_id not in (None, scored.attempt.batch_id)]
    replaced = max(earlier, key=lambda j: (j.attempt.batch_id, j.score), default=None)
    if replaced and replaced.score != scored.score:
        batch_id, points = replaced.attempt.batch_id, show(worth * replaced.score)
        yield f"This replaces the entry of batch {batch_id}, which earned {points}."
