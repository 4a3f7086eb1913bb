"""Tying each row to the student's instances as the batch arrives, so that no worker's timing matters."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance
from gamegrader.grader.batches.answers_file import BY_HAND, ReadRow
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.facts import Kind


def pin(db: Session, assignment: Assignment, rows: Sequence[ReadRow]) -> None:
    issued = assignments.instances(db, assignment.questions)
    samples = {instance.question_id: instance for instance in issued.values()}
    follows = {question_id: _follows(instance) for question_id, instance in samples.items()}
    earlier = _typed_before(db, assignment) if any(follows.values()) else {}
    parts = {question: list(question.part_points) for question in assignment.questions}
    for row, cells in rows:
        row.entries = []
        for question in assignment.questions if row.status == RowStatus.QUEUED else ():
            typed = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}") in cells}
            points = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}{BY_HAND}") in cells}
            if not (typed or points):
                continue
            if not (instance := issued.get((question.id, row.member_id or 0))):
                row.status, row.entries = RowStatus.REFUSED, []
                row.reason = "this student's problems are still being made; send the row again"
                break
            before = earlier.get(instance.id, {}) if follows[question.id] else {}
            # A part that follows a changed one is marked again.
            again = {
                p: before[p] for p, on in follows[question.id].items() if p in before and on & set(typed)
            }
            row.entries.append(
                {"instance": instance.id, "typed": again | typed, "points": points, "earlier": before}
            )


def _follows(instance: Instance) -> dict[str, set[str]]:
    problem = instance.load()
    return {
        part: set(earlier) for part in instance.question.weights if (earlier := problem.ask(part).follows)
    }


def _typed_before(db: Session, assignment: Assignment) -> dict[int, dict[str, Any]]:
    """By instance id, the latest answer to each part that staff entered and did not give points for."""
    typed: dict[int, dict[str, Any]] = defaultdict(dict)
    stored = select(BatchRow.entries).join(Batch).where(Batch.assignment_id == assignment.id, ~Batch.dry_run)
    voided = [r.details["batch"] for r in loading.rulings(db, assignment.id) if r.kind == Kind.VOID_BATCH]
    for entries in db.scalars(stored.where(Batch.id.not_in(voided)).order_by(BatchRow.id)):
        for entry in entries:
            merged = typed[entry["instance"]] | entry["typed"]
            typed[entry["instance"]] = {
                part: text for part, text in merged.items() if part not in entry["points"]
            }
    return typed
