"""Tying each row to the student's instances as the batch arrives, so that no worker's timing matters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches.answers_file import ReadRow
from gamegrader.grader.batches.columns import BY_HAND
from gamegrader.grader.db.models import Assignment, Batch, BatchRow, Instance, RowStatus
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.points import show

Entry = dict[str, Any]

ALREADY_ENTERED = "already entered"
WOULD_REVERT = "this would undo a correction"


class _Cell(NamedTuple):
    """What one row says about one part."""

    typed: str | None
    share: str | None
    submitted_at: datetime | None


@dataclass
class _Entered:
    """What staff have entered for one instance."""

    typed: dict[str, str] = field(default_factory=dict)
    """The latest answer to each part that they did not give points for."""
    cells: dict[str, dict[int, list[_Cell]]] = field(default_factory=dict)
    """By part and then by batch, oldest first."""

    def add(self, batch_id: int, submitted_at: datetime | None, entry: Entry) -> None:
        merged = self.typed | entry["typed"]
        self.typed = {part: text for part, text in merged.items() if part not in entry["points"]}
        for part in entry["typed"] | entry["points"]:
            cell = _Cell(entry["typed"].get(part), entry["points"].get(part), submitted_at)
            self.cells.setdefault(part, {}).setdefault(batch_id, []).append(cell)

    def latest(self, part: str) -> tuple[int, list[_Cell]]:
        return next(reversed(self.cells.get(part, {}).items()), (0, []))

    def repeated_by(self, new: "_Entered") -> bool:
        return all(self.latest(part)[1] == new.latest(part)[1] for part in new.cells)

    def reverted_to(self, part: str, new: Iterable[_Cell]) -> int | None:
        """The earlier batch whose cells `new` would bring back in place of those that replaced them."""
        sent, latest = set(new), set(self.latest(part)[1])
        for batch_id, cells in self.cells.get(part, {}).items() if sent != latest else ():
            # A later export of a quiz has all the earlier attempts and more, which is no going back.
            if sent == set(cells) or (sent > set(cells) and not sent > latest):
                return batch_id
        return None


def pin(db: Session, assignment: Assignment, rows: Sequence[ReadRow], revert: bool) -> None:
    """Fill in each row's `entries`. Only with `revert` may a row bring back what a later batch changed."""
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
            entry = {"instance": instance_id, "typed": again | typed, "points": points, "earlier": earlier}
            replaces = {part: before[instance_id].latest(part)[0] for part in again | typed | points}
            row.entries.append(entry | {"replaces": replaces})
    _skip_repeats([row for row, _ in rows], before, new)
    if not revert:
        _refuse_reverts([row for row, _ in rows], _reverts(assignment, issued, before, new))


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


def _reverts(
    assignment: Assignment,
    issued: dict[tuple[int, int], int],
    before: dict[int, _Entered],
    new: dict[int, _Entered],
) -> dict[int | None, list[str]]:
    """By member id, both versions of each part that would go back to an earlier batch."""
    questions = {question.id: question for question in assignment.questions}
    found: dict[int | None, list[str]] = defaultdict(list)
    for (question_id, member_id), instance_id in issued.items():
        for part in new[instance_id].cells if instance_id in new else ():
            entered, question = before[instance_id], questions[question_id]
            if earlier := entered.reverted_to(part, new[instance_id].latest(part)[1]):
                (later, cells), worth = entered.latest(part), question.part_points[part]
                found[member_id].append(
                    f"{question.slug}.{part} is {_described(entered.cells[part][earlier], worth)} here, "
                    f"as in batch {earlier}, but batch {later} made it {_described(cells, worth)}"
                )
    return found


def _refuse_reverts(rows: Sequence[BatchRow], reverts: dict[int | None, list[str]]) -> None:
    """All of a student's rows are refused together, since the best of them would count."""
    for row in rows:
        if row.entries and row.member_id in reverts:
            row.status, row.entries = RowStatus.REFUSED, []
            row.reason = (
                f"{WOULD_REVERT}: {'; '.join(reverts[row.member_id])}. "
                "Empty the cell, or send the file with the option “revert”"
            )


def _described(cells: Sequence[_Cell], worth: Fraction) -> str:
    def one(cell: _Cell) -> str:
        said = (
            f"{show(worth * Fraction(cell.share))} of {show(worth)}" if cell.share else f"“{cell.typed:.60}”"
        )
        return f"{said} at {cell.submitted_at:%Y-%m-%d %H:%M} UTC" if cell.submitted_at else said

    return " or ".join(map(one, cells[:3]))


def _follows(instance: Instance) -> dict[str, set[str]]:
    problem = instance.load()
    return {
        part: set(earlier) for part in instance.question.weights if (earlier := problem.ask(part).follows)
    }


def _entered(db: Session, assignment: Assignment) -> dict[int, _Entered]:
    """By instance id."""
    entered: dict[int, _Entered] = defaultdict(_Entered)
    voided = rules.voided(loading.rulings(db, assignment.id))
    stored = select(Batch.id, BatchRow.submitted_at, BatchRow.entries).join(Batch)
    stored = stored.where(Batch.assignment_id == assignment.id, ~Batch.dry_run, Batch.id.not_in(voided))
    for batch_id, submitted_at, entries in db.execute(stored.order_by(Batch.id, BatchRow.id)):
        for entry in entries:
            entered[entry["instance"]].add(batch_id, submitted_at, entry)
    return entered
