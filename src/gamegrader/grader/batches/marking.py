"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import Outcome, status_of
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Instance
from gamegrader.grader.batches import results, service
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.courses.models import Member
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.gradebook.facts import Handling, Ruling
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions import reading
from gamegrader.grader.submissions.checking import NOT_CHECKED, Checker
from gamegrader.grader.submissions.models import Answer, Mark, Submission, insert_submissions

Cells = dict[str, Any]
"""An item of `BatchRow.entries`."""


class Entry(NamedTuple):
    """What a row has for one question."""

    instance: Instance
    answers: list[Answer]


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        batch, rows, instances = _load(db, payload)
        rulings = loading.rulings(db, batch.assignment_id)
        checker.load_keys(db, instances.values())

    def marked(row: BatchRow) -> list[Entry]:
        return [_checked(instances[cells["instance"]], cells, checker, rulings) for cells in row.entries]

    entries: dict[int, list[Entry]] = {}
    for row in rows:
        entries[row.id] = marked(row)
        progress(len(entries), len(rows))

    def save(db: Session) -> None:
        nonlocal rulings, entries
        assignments.hold(db, batch.assignment_id)
        # No regrade or correction starts while a batch is unfinished, but one can be undone.
        if (standing := loading.rulings(db, batch.assignment_id)) != rulings:
            rulings = standing
            entries = {row.id: marked(row) for row in rows}
        _store(db, batch.id, entries)
        checker.store_keys(db)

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
            _store(db, batch.id, {row.id: unchecked})


def _load(db: Session, payload: Payload) -> tuple[Batch, Sequence[BatchRow], dict[int, Instance]]:
    batch = db.get_one(Batch, payload["batch"])
    questions = [question.id for question in batch.assignment.questions]
    rows = db.scalars(service.rows_of(batch.id).where(BatchRow.id.in_(payload["rows"]))).all()
    ids = [entry["instance"] for row in rows for entry in row.entries]
    found = db.scalars(select(Instance).where(Instance.id.in_(ids), Instance.question_id.in_(questions)))
    # Asking for the question now keeps it at hand after the session has closed.
    return batch, rows, {instance.id: instance for instance in found if instance.question}


def _checked(instance: Instance, cells: Cells, checker: Checker, rulings: Sequence[Ruling]) -> Entry:
    problem, typed, answers = checker.problem(instance), cells["typed"], []
    key = rules.key_in_force(rulings, instance.question_id, instance.content)
    for part in _parts(instance, cells):
        if part in cells["points"]:
            answer = _by_hand(part, cells)
        else:
            answer, read = reading.answer(instance, problem, part, typed[part])
            answer.context = reading.context(problem, part, cells["earlier"] | typed)
            answer.handling = Handling.ENTERED
            answer.marks = answer.marks or [checker.mark(instance, answer, key, read)]
        answers.append(answer)
    return Entry(instance, answers)


def _for_staff(instance: Instance, cells: Cells) -> Entry:
    """Nothing is read, since reading may be what hangs."""
    typed, answers = cells["typed"], []
    for part in _parts(instance, cells):
        if part in cells["points"]:
            answers.append(_by_hand(part, cells))
        else:
            identity = reading.identity(instance, part, f"unread {typed[part]}")
            answers.append(_unread(part, typed[part], identity, cells["earlier"] | typed, NOT_CHECKED))
    return Entry(instance, answers)


def _parts(instance: Instance, cells: Cells) -> list[str]:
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


def _store(db: Session, batch_id: int, entries: dict[int, list[Entry]]) -> None:
    """Results are read back through the rules. A dry run does the same, and takes it back."""
    batch = db.get_one(Batch, batch_id)
    rows = db.scalars(select(BatchRow).where(BatchRow.id.in_(entries)).order_by(BatchRow.id)).all()
    members = db.scalars(select(Member).where(Member.id.in_([row.member_id for row in rows]))).all()
    who = {"batch_id": batch.id, "actor": batch.actor}
    submissions = [
        Submission(instance_id=instance.id, received_at=row.submitted_at, answers=answers, **who)
        for row in rows
        for instance, answers in entries[row.id]
    ]
    with db.begin_nested() as trial:
        insert_submissions(db, submissions)
        policy = loading.policy(db, batch.assignment)
        grades = {one.id: rules.grade(policy, one) for one in loading.students(db, batch.assignment, members)}
        if batch.dry_run:
            trial.rollback()
    for row in rows:
        grade = grades[row.member_id or 0]
        row.status = RowStatus.GRADED
        row.parts = {
            f"{instance.question.slug}.{answer.part}": results.of_answer(
                answer, instance.question.id, policy, grade
            )
            for instance, answers in entries[row.id]
            for answer in answers
        }
