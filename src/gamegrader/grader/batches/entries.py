"""Tying each row to the student's instances as the batch arrives, so that no worker's timing matters."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance
from gamegrader.grader.batches.answers_file import ReadRow
from gamegrader.grader.batches.columns import BY_HAND
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.facts import Kind

Entry = dict[str, Any]

ALREADY_ENTERED = "already entered"


@dataclass
class _Entered:
    """What staff have already entered for one instance."""

    typed: dict[str, str] = field(default_factory=dict)
    """The latest answer to each part that they did not give points for."""
    latest: dict[str, tuple[int, list[object]]] = field(default_factory=dict)
    """By part: the latest batch that has it, and what its rows said."""

    def add(self, batch_id: int, submitted_at: datetime | None, entry: Entry) -> None:
        merged = self.typed | entry["typed"]
        self.typed = {part: text for part, text in merged.items() if part not in entry["points"]}
        for part in entry["typed"].keys() | entry["points"].keys():
            batch, said = self.latest.get(part, (0, []))
            new = entry["typed"].get(part), entry["points"].get(part), submitted_at
            self.latest[part] = batch_id, [*said, new] if batch == batch_id else [new]

    def repeated_by(self, new: "_Entered") -> bool:
        return all(
            part in self.latest and self.latest[part][1] == said for part, (_, said) in new.latest.items()
        )


def pin(db: Session, assignment: Assignment, rows: Sequence[ReadRow]) -> None:
    issued = assignments.instance_ids(db, assignment.questions)
    samples = {question_id: instance_id for (question_id, _), instance_id in issued.items()}
    follows = {question_id: _follows(db.get_one(Instance, one)) for question_id, one in samples.items()}
    before, parts = _entered(db, assignment), {q: list(q.part_points) for q in assignment.questions}
    new: dict[int, _Entered] = defaultdict(_Entered)
    for row, cells in rows:
        row.entries = []
        for question in assignment.questions if row.status == RowStatus.QUEUED else ():
            typed = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}") in cells}
            points = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}{BY_HAND}") in cells}
            if not (typed or points):
                continue
            if not (instance_id := issued.get((question.id, row.member_id or 0))):
                row.status, row.entries = RowStatus.REFUSED, []
                row.reason = "this student's problems are still being made; send the row again"
                break
            new[instance_id].add(0, row.submitted_at, {"typed": typed, "points": points})
            earlier = before[instance_id].typed if follows[question.id] else {}
            # A part that follows a changed one is marked again.
            again = {
                p: earlier[p] for p, on in follows[question.id].items() if p in earlier and on & set(typed)
            }
            row.entries.append(
                {"instance": instance_id, "typed": again | typed, "points": points, "earlier": earlier}
            )
    _skip_repeats([row for row, _ in rows], before, new)


def _skip_repeats(rows: Sequence[BatchRow], before: dict[int, _Entered], new: dict[int, _Entered]) -> None:
    """A student whose rows say just what already counts is left alone."""
    changed = {
        row.member_id
        for row in rows
        if not all(before[e["instance"]].repeated_by(new[e["instance"]]) for e in row.entries)
    }
    for row in rows:
        if row.entries and row.member_id not in changed:
            row.status, row.reason, row.entries = RowStatus.SKIPPED, ALREADY_ENTERED, []


def _follows(instance: Instance) -> dict[str, set[str]]:
    problem = instance.load()
    return {
        part: set(earlier) for part in instance.question.weights if (earlier := problem.ask(part).follows)
    }


def _entered(db: Session, assignment: Assignment) -> dict[int, _Entered]:
    """By instance id."""
    entered: dict[int, _Entered] = defaultdict(_Entered)
    voided = [r.details["batch"] for r in loading.rulings(db, assignment.id) if r.kind == Kind.VOID_BATCH]
    stored = select(Batch.id, BatchRow.submitted_at, BatchRow.entries).join(Batch).order_by(BatchRow.id)
    stored = stored.where(Batch.assignment_id == assignment.id, ~Batch.dry_run, Batch.id.not_in(voided))
    for batch_id, submitted_at, entries in db.execute(stored):
        for entry in entries:
            entered[entry["instance"]].add(batch_id, submitted_at, entry)
    return entered
