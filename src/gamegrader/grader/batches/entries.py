"""Turning a batch's rows into entries on instances. It is done on receipt, so no worker's timing matters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches.answers_file import ParsedRow
from gamegrader.grader.batches.columns import BY_HAND
from gamegrader.grader.db.models import (
    Answer,
    Assignment,
    Batch,
    BatchRow,
    Instance,
    Question,
    RowStatus,
    Submission,
)
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.grading.points import show
from gamegrader.grader.paper import scan_batches

Entry = dict[str, Any]
"""What a row says about one instance: an item of `BatchRow.entries`."""

ALREADY_ENTERED = "already entered"
WOULD_REVERT = "this would undo a correction"
HOW_TO_REVERT = "Empty the cell, or send the file with the option “revert”"
NOT_ISSUED_YET = "this student's problems are still being made; send the row again"


class _Cell(NamedTuple):
    """What one row says about one part."""

    typed: str | None
    share: str | None
    submitted_at: datetime | None

    def describe(self, worth: Fraction) -> str:
        text = (
            f"{show(worth * Fraction(self.share))} of {show(worth)}" if self.share else f"“{self.typed:.60}”"
        )
        return f"{text} at {self.submitted_at:%Y-%m-%d %H:%M} UTC" if self.submitted_at else text


@dataclass
class _History:
    """What staff have entered for one instance, batch by batch."""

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
        """The latest batch that has the part, and its cells."""
        return next(reversed(self.cells.get(part, {}).items()), (0, []))

    def is_repeated_by(self, new: "_History") -> bool:
        return all(self.latest(part)[1] == new.latest(part)[1] for part in new.cells)

    def reverts(self, new: "_History", question: Question) -> Iterator[str]:
        """Describe each part in which `new` would bring back cells that a later batch replaced."""
        for part in new.cells:
            later, counting = self.latest(part)
            sent, latest = set(new.latest(part)[1]), set(counting)
            for earlier, cells in self.cells.get(part, {}).items() if sent != latest else ():
                # A later export of a quiz has all the earlier attempts and more, which is no going back.
                if sent == set(cells) or (sent > set(cells) and not sent > latest):
                    worth = question.part_points[part]
                    yield (
                        f"{question.slug}.{part} is {_describe(cells, worth)} here, as in batch {earlier}, "
                        f"but batch {later} made it {_describe(counting, worth)}"
                    )
                    break


def build(db: Session, assignment: Assignment, rows: Sequence[ParsedRow], revert: bool) -> None:
    """Fill in each row's `entries`. Only with `revert` may a row bring back what a later batch changed."""
    issued = assignments.instance_ids(db, assignment.questions)
    samples = {question_id: instance_id for (question_id, _), instance_id in issued.items()}
    follows = {question_id: _follows(db.get_one(Instance, sample)) for question_id, sample in samples.items()}
    before, parts = _histories(db, assignment), {q: list(q.part_points) for q in assignment.questions}
    new: dict[int, _History] = defaultdict(_History)
    for row, cells in rows:
        row.entries = []
        for question in assignment.questions if row.status == RowStatus.QUEUED else ():
            typed = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}") in cells}
            points = {p: cells[c] for p in parts[question] if (c := f"{question.slug}.{p}{BY_HAND}") in cells}
            if not (typed or points):
                continue
            if question.mastery or not (instance_id := issued.get((question.id, row.member_id or 0))):
                _reject(row, RowStatus.REFUSED, _why_not_taken(question))
                break
            new[instance_id].add(0, row.submitted_at, {"typed": typed, "points": points})
            history, followed = before[instance_id], follows[question.id]
            earlier = history.typed if followed else {}
            # A part that follows a changed one is marked again.
            again = {p: earlier[p] for p, on in followed.items() if p in earlier and on & set(typed)}
            entry = {"instance": instance_id, "typed": again | typed, "points": points, "earlier": earlier}
            replaces = {part: history.latest(part)[0] for part in again | typed | points}
            row.entries.append(entry | {"replaces": replaces})
    questions, reverts = {q.id: q for q in assignment.questions}, defaultdict[int | None, list[str]](list)
    for (question_id, member_id), instance_id in issued.items():
        if instance_id in new and not revert:
            reverts[member_id] += before[instance_id].reverts(new[instance_id], questions[question_id])
    repeats = {instance_id for instance_id in new if before[instance_id].is_repeated_by(new[instance_id])}
    _reject_students([row for row, _ in rows if row.entries], repeats, reverts)


def _why_not_taken(question: Question) -> str:
    if question.mastery:
        return f"{question.slug} is a mastery question, so only an override sets its points; leave it empty"
    if question.pool:
        return f"this student was not given {question.slug}, but other questions of its pool; leave it empty"
    return NOT_ISSUED_YET


def _reject_students(rows: list[BatchRow], repeats: set[int], reverts: dict[int | None, list[str]]) -> None:
    """Skip a student whose rows only repeat what counts, and refuse one whose rows would undo a correction.

    A student's rows go together, since the best of them would count.
    """
    changed = {row.member_id for row in rows for entry in row.entries if entry["instance"] not in repeats}
    for row in rows:
        if row.member_id not in changed:
            _reject(row, RowStatus.SKIPPED, ALREADY_ENTERED)
        elif causes := reverts.get(row.member_id):
            _reject(row, RowStatus.REFUSED, f"{WOULD_REVERT}: {'; '.join(causes)}. {HOW_TO_REVERT}")


def _reject(row: BatchRow, status: RowStatus, reason: str) -> None:
    row.status, row.reason, row.entries = status, reason, []


def _describe(cells: Sequence[_Cell], worth: Fraction) -> str:
    return " or ".join(cell.describe(worth) for cell in cells[:3])


def _follows(instance: Instance) -> dict[str, set[str]]:
    """For each part that depends on earlier answers, the parts that it follows."""
    problem, parts = instance.load(), instance.question.weights
    return {part: set(earlier) for part in parts if (earlier := problem.ask(part).follows)}


def _histories(db: Session, assignment: Assignment) -> dict[int, _History]:
    """By instance id, what the batches that count have entered."""
    histories: dict[int, _History] = defaultdict(_History)
    voided = rules.voided(loading.rulings(db, assignment.id))
    stored = select(Batch.id, BatchRow.submitted_at, BatchRow.entries).join(Batch)
    stored = stored.where(Batch.assignment_id == assignment.id, ~Batch.dry_run, Batch.id.not_in(voided))
    rows: list[Sequence[Any]] = [*db.execute(stored.order_by(BatchRow.id)), *_scanned(db, assignment)]
    for batch_id, submitted_at, entries in sorted(rows, key=lambda row: row[0]):
        for entry in entries:
            histories[entry["instance"]].add(batch_id, submitted_at, entry)
    return histories


def _scanned(db: Session, assignment: Assignment) -> Iterator[tuple[int, None, list[Entry]]]:
    """What scans have entered, as if each answer were a row of a file."""
    for batch in scan_batches.standing(db, assignment.id).values():
        read = select(Submission.instance_id, Answer.part, Answer.raw).join(Answer)
        read = read.where(
            Submission.batch_id == batch.id, Answer.handling == Handling.ENTERED, Answer.raw != ""
        )
        for instance_id, part, text in db.execute(read):
            yield batch.id, None, [{"instance": instance_id, "typed": {part: text}, "points": {}}]
