"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from gamegrader.generators.marking import FOR_STAFF, Outcome, status_of
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import (
    INSTANCE_COLUMNS,
    InstanceSnapshot,
    QuestionSnapshot,
    instance_from,
)
from gamegrader.grader.batches import results, service
from gamegrader.grader.batches.entries import Entry
from gamegrader.grader.batches.results import EnteredAnswer, MarkedAnswer, MarkedEntry
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import (
    Answer,
    Batch,
    BatchRow,
    Instance,
    Mark,
    NewMark,
    RowStatus,
    Submission,
)
from gamegrader.grader.db.prepared import insert_rows
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.checker import NOT_CHECKED, Checker
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Kind, Ruling
from gamegrader.grader.submissions import parsing

_MarkTyped = Callable[[InstanceSnapshot, Entry, str], MarkedAnswer]


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        batch, rows, instances = _load(db, payload)
        corrections = _corrections(db, batch)
        checker.load_keys(db, instances.values())

    def check(instance: InstanceSnapshot, entry: Entry, part: str) -> MarkedAnswer:
        problem = checker.problem(instance)
        key = rules.key_in_force(corrections, instance.question_id, instance.content)
        raw, context = entry["typed"][part], parsing.context(problem, part, entry["earlier"] | entry["typed"])
        reading, identity = parsing.read(instance, problem, part, raw)
        answer = EnteredAnswer(part, raw, reading.read_as, identity, context)
        if part in instance.question.rubrics and not parsing.is_unreadable(reading):
            return answer, NewMark.of(FOR_STAFF)
        return answer, checker.mark(instance, answer, key, reading)

    marked = {}
    for row in rows:
        marked[row] = _mark_row(row, instances, check)
        progress(len(marked), len(rows))
    with site.read() as db:
        store = _prepare(db, batch.id, marked)

    def save(db: Session) -> None:
        assignments.hold(db, batch.assignment_id)
        checker.store_keys(db)
        # Rows that were marked against a key which has since changed are marked again.
        if _corrections(db, batch) == corrections:
            store(db)
        else:
            service.queue_rows(db, batch.assignment.course_id, batch.id, payload["rows"])

    return save


def split_or_hand_to_staff(db: Session, payload: Payload) -> None:
    """After a job has failed, try its rows one by one, and hand one that fails alone to staff."""
    batch, rows, instances = _load(db, payload)
    assignments.hold(db, batch.assignment_id)
    for row in rows:
        if len(rows) > 1:
            service.queue_rows(db, batch.assignment.course_id, batch.id, [row.id])
        else:
            _prepare(db, batch.id, {row: _mark_row(row, instances, _unchecked)})(db)


def _corrections(db: Session, batch: Batch) -> list[Ruling]:
    return [ruling for ruling in loading.rulings(db, batch.assignment_id) if ruling.kind == Kind.CORRECT_KEY]


def _load(db: Session, payload: Payload) -> tuple[Batch, Sequence[BatchRow], dict[int, InstanceSnapshot]]:
    batch = db.get_one(Batch, payload["batch"])
    questions = {question.id: QuestionSnapshot.of(question) for question in batch.assignment.questions}
    rows = db.scalars(service.rows_of(batch.id).where(BatchRow.id.in_(payload["rows"]))).all()
    ids = [entry["instance"] for row in rows for entry in row.entries]
    issued = select(*INSTANCE_COLUMNS).where(Instance.id.in_(ids), Instance.question_id.in_(questions))
    return batch, rows, {row.id: instance_from(row, questions) for row in db.execute(issued)}


def _mark_row(
    row: BatchRow, instances: Mapping[int, InstanceSnapshot], mark: _MarkTyped
) -> list[MarkedEntry]:
    """A row's answers, in each question's order. Points that staff gave go before what was typed."""
    marked = []
    for entry in row.entries:
        instance, points = instances[entry["instance"]], entry["points"]
        parts = (
            p for p in dict.fromkeys([*instance.question.weights, EXPLAIN]) if p in entry["typed"] | points
        )
        answers = [_by_hand(entry, part) if part in points else mark(instance, entry, part) for part in parts]
        marked.append(MarkedEntry(instance, answers))
    return marked


def _unchecked(instance: InstanceSnapshot, entry: Entry, part: str) -> MarkedAnswer:
    """An answer for staff to mark. It is not even parsed, since that may be what hangs."""
    identity = parsing.identity(instance, part, f"unread {entry['typed'][part]}")
    context = entry["earlier"] | entry["typed"]
    return EnteredAnswer(part, entry["typed"][part], None, identity, context), NewMark.of(NOT_CHECKED)


def _by_hand(entry: Entry, part: str) -> MarkedAnswer:
    score = Fraction(entry["points"][part])
    answer = EnteredAnswer(part, entry["typed"].get(part, ""), None, None, {})
    return answer, NewMark.of(Outcome(status_of(score), "by-hand", score))


def _prepare(db: Session, batch_id: int, marked: dict[BatchRow, list[MarkedEntry]]) -> Save:
    """The function that stores marked rows: their answers, or for a dry run only their results."""
    batch = db.get_one(Batch, batch_id)
    predicted = results.predicted(db, batch, marked) if batch.dry_run else {}
    done = [{"id": row.id, "status": RowStatus.GRADED, **predicted.get(row.id, {})} for row in marked]
    sender = {"batch_id": batch.id, "actor": batch.actor}
    entered = [(row, entry) for row, entries in marked.items() for entry in entries if not batch.dry_run]
    submissions = [
        {"instance_id": entry.instance.id, "received_at": row.submitted_at, **sender}
        for row, entry in entered
    ]

    def store(db: Session) -> None:
        _insert_answers(db, insert_rows(db, Submission, submissions), [entry for _, entry in entered])
        db.execute(update(BatchRow), done)

    return store


def _insert_answers(db: Session, submission_ids: Sequence[int], entries: Sequence[MarkedEntry]) -> None:
    """With their marks. Plain rows will do, and cost a fraction of what mapped objects do."""
    answers, marks = [], []
    for submission_id, entry in zip(submission_ids, entries, strict=True):
        for answer, mark in entry.answers:
            answers.append({"submission_id": submission_id, "files": [], **answer._asdict()})
            marks.append(mark)
    insert_rows(db, Mark, list(map(NewMark.row, marks, insert_rows(db, Answer, answers))))
