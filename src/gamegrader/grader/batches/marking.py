"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_text
from gamegrader.generators.marking import Outcome, Status, mark, status_of
from gamegrader.grader.assignments import keys
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Instance
from gamegrader.grader.batches import service
from gamegrader.grader.batches.answers_file import BY_HAND
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions.marking import NOT_CHECKED
from gamegrader.grader.submissions.models import Answer, Handling, Mark, Submission

Checker = Callable[[Instance, dict[str, str]], dict[str, tuple[Outcome, int | None]]]
"""Gives each answered part its outcome and the version of the checker."""
Entered = list[tuple[Instance, list[Answer], dict[str, Outcome]]]


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        rows = _rows(db, payload)
        solved = keys.cached(db, [instance for _, instances in rows for instance in instances or ()])
    marked = {}
    for row, instances in rows:
        marked[row.id] = _enter(row, instances, partial(_check, solved))
        progress(len(marked), len(rows))

    def save(db: Session) -> None:
        for row_id, entered in marked.items():
            _store(db, db.get_one(BatchRow, row_id), entered)

    return save


def split_or_hand_to_staff(db: Session, payload: Payload) -> None:
    """One row that hangs a checker should not take its neighbours to staff with it."""
    rows = _rows(db, payload)
    for row, instances in rows:
        if len(rows) > 1:
            service.queue_rows(db, row.batch.assignment.course_id, row.batch_id, [row.id])
        else:
            _store(
                db,
                row,
                _enter(row, instances, lambda _, answers: dict.fromkeys(answers, (NOT_CHECKED, None))),
            )


def _rows(db: Session, payload: Payload) -> list[tuple[BatchRow, list[Instance] | None]]:
    """Each row with its student's instances, or None if they have not all been made."""
    questions = db.get_one(Batch, payload["batch"]).assignment.questions
    rows = db.scalars(service.rows_of(payload["batch"]).where(BatchRow.id.in_(payload["rows"]))).all()
    issued = assignments.instances(db, questions, [row.member_id or 0 for row in rows])
    wanted = [(row, [(question.id, row.member_id or 0) for question in questions]) for row in rows]
    return [(row, [issued[key] for key in own] if issued.keys() >= set(own) else None) for row, own in wanted]


def _check(
    solved: Mapping[str, dict[str, str]], instance: Instance, answers: dict[str, str]
) -> dict[str, tuple[Outcome, int | None]]:
    problem, precision, own_keys = instance.load(), instance.question.precision, solved[instance.fingerprint]
    return {
        part: (mark(problem, part, answers, precision, own_keys.get(part)), problem.version)
        for part in answers
    }


def _enter(row: BatchRow, instances: list[Instance] | None, check: Checker) -> Entered | None:
    if instances is None:
        return None
    entered = []
    for instance in instances:
        columns = {part: f"{instance.question.slug}.{part}" for part in instance.question.weights}
        typed = {part: row.cells[column] for part, column in columns.items() if column in row.cells}
        checked = check(instance, typed) if typed else {}
        answers, outcomes = [], {}
        for part, column in columns.items():
            outcome, version = checked.get(part, (None, None))
            if share := row.cells.get(column + BY_HAND):
                score, read_as = Fraction(share), outcome.read_as if outcome else None
                outcome, version = Outcome(status_of(score), "by-hand", score, read_as), None
            elif outcome and outcome.status == Status.UNREADABLE:
                # The typist may be at fault, not the student.
                outcome = replace(outcome, status=Status.REVIEW)
            if outcome:
                outcomes[part] = outcome
                answer = Answer(
                    part=part, raw=typed.get(part, ""), read_as=outcome.read_as, handling=Handling.ENTERED
                )
                answer.context = {other: text for other, text in typed.items() if other != part}
                answer.marks = [Mark.of(outcome, version)]
                answers.append(answer)
        if answers:
            entered.append((instance, answers, outcomes))
    return entered


def _store(db: Session, row: BatchRow, entered: Entered | None) -> None:
    if entered is None:
        row.status, row.reason = (
            RowStatus.REFUSED,
            "this student's problems are still being made; send the row again",
        )
        return
    batch, parts = row.batch, {}
    for instance, answers, outcomes in entered:
        question = instance.question
        for part, outcome in outcomes.items():
            parts[f"{question.slug}.{part}"] = {
                "status": outcome.status,
                "points": str(outcome.score * question.part_points[part]),
                "read_as": outcome.read_as,
                "feedback": to_text(outcome.feedback),
                "code": outcome.code,
            }
        if not batch.dry_run:
            who = {"batch_id": batch.id, "actor": batch.actor, "received_at": row.submitted_at}
            db.add(Submission(instance_id=instance.id, answers=answers, **who))
    row.status, row.parts = RowStatus.GRADED, parts
