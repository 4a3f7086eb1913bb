"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Outcome, status_of
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import (
    INSTANCE_COLUMNS,
    InstanceSnapshot,
    QuestionSnapshot,
    instance_from,
)
from gamegrader.grader.batches import results, service
from gamegrader.grader.batches.results import Entry
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import (
    Answer,
    Batch,
    BatchRow,
    Instance,
    Mark,
    RowStatus,
    Submission,
    insert_submissions,
)
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.checker import NOT_CHECKED, Checker
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Handling, Kind, Ruling
from gamegrader.grader.submissions import parsing

Cells = dict[str, Any]
"""An item of `BatchRow.entries`."""


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        batch, rows, instances = _load(db, payload)
        corrections = _corrections(db, batch)
        checker.load_keys(db, instances.values())
    marked: dict[BatchRow, list[Entry]] = {}
    for row in rows:
        marked[row] = [_checked(instances[e["instance"]], e, checker, corrections) for e in row.entries]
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
    """One row that hangs a checker should not take its neighbours to staff with it."""
    batch, rows, instances = _load(db, payload)
    assignments.hold(db, batch.assignment_id)
    for row in rows:
        if len(rows) > 1:
            service.queue_rows(db, batch.assignment.course_id, batch.id, [row.id])
        else:
            unchecked = [_for_staff(instances[cells["instance"]], cells) for cells in row.entries]
            _prepare(db, batch.id, {row: unchecked})(db)


def _corrections(db: Session, batch: Batch) -> list[Ruling]:
    return [ruling for ruling in loading.rulings(db, batch.assignment_id) if ruling.kind == Kind.CORRECT_KEY]


def _load(db: Session, payload: Payload) -> tuple[Batch, Sequence[BatchRow], dict[int, InstanceSnapshot]]:
    batch = db.get_one(Batch, payload["batch"])
    questions = {question.id: QuestionSnapshot.of(question) for question in batch.assignment.questions}
    rows = db.scalars(service.rows_of(batch.id).where(BatchRow.id.in_(payload["rows"]))).all()
    ids = [entry["instance"] for row in rows for entry in row.entries]
    issued = select(*INSTANCE_COLUMNS).where(Instance.id.in_(ids), Instance.question_id.in_(questions))
    return batch, rows, {row.id: instance_from(row, questions) for row in db.execute(issued)}


def _checked(instance: InstanceSnapshot, cells: Cells, checker: Checker, rulings: Sequence[Ruling]) -> Entry:
    problem, typed, answers = checker.problem(instance), cells["typed"], []
    key = rules.key_in_force(rulings, instance.question_id, instance.content)
    for part in _parts(instance, cells):
        if part in cells["points"]:
            answer = _by_hand(part, cells)
        else:
            answer, read = parsing.answer(instance, problem, part, typed[part])
            answer.context = parsing.context(problem, part, cells["earlier"] | typed)
            answer.handling = Handling.ENTERED
            answer.marks = answer.marks or [checker.mark(instance, answer, key, read)]
        answers.append(answer)
    return Entry(instance, answers)


def _for_staff(instance: InstanceSnapshot, cells: Cells) -> Entry:
    """Nothing is read, since reading may be what hangs."""
    typed, answers = cells["typed"], []
    for part in _parts(instance, cells):
        if part in cells["points"]:
            answers.append(_by_hand(part, cells))
        else:
            identity = parsing.identity(instance, part, f"unread {typed[part]}")
            answers.append(_unread(part, typed[part], identity, cells["earlier"] | typed, NOT_CHECKED))
    return Entry(instance, answers)


def _parts(instance: InstanceSnapshot, cells: Cells) -> list[str]:
    """Those that the row fills in, in the question's order."""
    asked = dict.fromkeys([*instance.question.weights, EXPLAIN])
    return [part for part in asked if part in cells["points"] or part in cells["typed"]]


def _by_hand(part: str, cells: Cells) -> Answer:
    score = Fraction(cells["points"][part])
    return _unread(part, cells["typed"].get(part, ""), None, {}, Outcome(status_of(score), "by-hand", score))


def _unread(part: str, raw: str, identity: str | None, context: dict[str, str], outcome: Outcome) -> Answer:
    return Answer(
        part=part,
        raw=raw,
        identity=identity,
        context=context,
        handling=Handling.ENTERED,
        read_as=None,
        files=[],
        marks=[Mark.of(outcome)],
    )


def _prepare(db: Session, batch_id: int, marked: dict[BatchRow, list[Entry]]) -> Callable[[Session], None]:
    """Returns what stores the marked rows: their answers, or for a dry run only their results."""
    batch = db.get_one(Batch, batch_id)
    parts = results.predicted(db, batch, marked) if batch.dry_run else {}
    done = [{"id": row.id, "status": RowStatus.GRADED, "parts": parts.get(row.id, {})} for row in marked]
    who = {"batch_id": batch.id, "actor": batch.actor}
    submissions = [
        Submission(instance_id=instance.id, received_at=row.submitted_at, answers=answers, **who)
        for row, entries in marked.items()
        for instance, answers in (() if batch.dry_run else entries)
    ]

    def store(db: Session) -> None:
        insert_submissions(db, submissions)
        db.execute(update(BatchRow), done)

    return store
