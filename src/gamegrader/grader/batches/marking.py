"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_text
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import Outcome, status_of
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Instance
from gamegrader.grader.batches import service
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.courses.models import Member
from gamegrader.grader.gradebook import explaining, loading, rules
from gamegrader.grader.gradebook.facts import Handling, Marked
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions import reading
from gamegrader.grader.submissions.checking import NOT_CHECKED, Checker
from gamegrader.grader.submissions.models import Answer, Mark, Submission

Entered = dict[int, list[tuple[Instance, list[Answer]]]]
"""By row id."""


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        batch, rows, instances = _load(db, payload)
        rulings = loading.rulings(db, batch.assignment_id)
        checker.load_keys(db, instances.values())

    # No regrade or correction starts while a batch is unfinished, but one can be undone.
    def mark(instance: Instance, answer: Answer) -> Mark:
        return checker.mark(
            instance, answer, rules.key_in_force(rulings, instance.question_id, instance.content)
        )

    entered: Entered = {}
    for row in rows:
        entered[row.id] = [
            (instances[e["instance"]], list(_answers(instances[e["instance"]], e))) for e in row.entries
        ]
        for instance, answer in _unmarked(entered[row.id]):
            mark(instance, answer)
        progress(len(entered), len(rows))

    def save(db: Session) -> None:
        assignments.hold(db, batch.assignment_id)
        rulings[:] = loading.rulings(db, batch.assignment_id)
        _store(db, payload, entered, mark)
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
            own = [(instances[entry["instance"]], entry) for entry in row.entries]
            unread = [(instance, list(_answers(instance, entry, may_read=False))) for instance, entry in own]
            _store(db, payload, {row.id: unread}, lambda *_: Mark.of(NOT_CHECKED))


def _load(db: Session, payload: Payload) -> tuple[Batch, Sequence[BatchRow], dict[int, Instance]]:
    batch = db.get_one(Batch, payload["batch"])
    questions = [question.id for question in batch.assignment.questions]
    rows = db.scalars(service.rows_of(batch.id).where(BatchRow.id.in_(payload["rows"]))).all()
    ids = [entry["instance"] for row in rows for entry in row.entries]
    found = db.scalars(select(Instance).where(Instance.id.in_(ids), Instance.question_id.in_(questions)))
    # Asking for the question now keeps it at hand after the session has closed.
    return batch, rows, {instance.id: instance for instance in found if instance.question}


def _answers(instance: Instance, entry: dict[str, Any], may_read: bool = True) -> Iterator[Answer]:
    typed, shares = entry["typed"], entry["points"]
    problem = instance.load() if may_read else None
    for part in instance.question.part_points:
        if part in shares:
            score = Fraction(shares[part])
            by_hand = Mark.of(Outcome(status_of(score), "by-hand", score))
            yield Answer(part=part, raw=typed.get(part, ""), handling=Handling.ENTERED, marks=[by_hand])
        elif part in typed:
            if problem:
                answer, _ = reading.answer(instance, problem, part, typed[part])
                answer.context = reading.context(problem, part, entry["earlier"] | typed)
            else:
                identity = reading.identity(instance, part, f"unread {typed[part]}")
                answer = Answer(
                    part=part, raw=typed[part], identity=identity, context=entry["earlier"] | typed
                )
            answer.handling = Handling.ENTERED
            yield answer


def _unmarked(entries: list[tuple[Instance, list[Answer]]]) -> list[tuple[Instance, Answer]]:
    return [(instance, answer) for instance, answers in entries for answer in answers if not answer.marks]


def _store(db: Session, payload: Payload, entered: Entered, mark: Callable[[Instance, Answer], Mark]) -> None:
    """Results are read back through the rules. A dry run does the same, and takes it back."""
    batch = db.get_one(Batch, payload["batch"])
    rows = [db.get_one(BatchRow, row_id) for row_id in entered]
    members = db.scalars(select(Member).where(Member.id.in_([row.member_id for row in rows]))).all()
    with db.begin_nested() as trial:
        for row in rows:
            for instance, answer in _unmarked(entered[row.id]):
                answer.marks = [mark(instance, answer)]
            for instance, answers in entered[row.id]:
                who = {"batch_id": batch.id, "actor": batch.actor, "received_at": row.submitted_at}
                db.add(Submission(instance_id=instance.id, answers=answers, **who))
        db.flush()
        policy = loading.policy(db, batch.assignment)
        grades = {one.id: rules.grade(policy, one) for one in loading.students(db, batch.assignment, members)}
        results = {row.id: dict(_results(entered[row.id], grades[row.member_id or 0])) for row in rows}
        if batch.dry_run:
            trial.rollback()
    for row in rows:
        row.status, row.parts = RowStatus.GRADED, results[row.id]


def _results(
    entries: list[tuple[Instance, list[Answer]]], grade: rules.Grade
) -> Iterator[tuple[str, Payload]]:
    for instance, answers in entries:
        question = instance.question
        for answer, worth in ((answer, question.part_points[answer.part]) for answer in answers):
            graded, mark = grade.parts[question.id, answer.part], answer.marks[-1]
            judged = next((one for one in graded.judged if one.attempt.id == answer.id), None)
            notes = (
                list(explaining.of_attempt(judged))
                if judged
                else ["A reissue or a voiding has since set it aside."]
            )
            if graded.ruling:
                notes.append("A score set by staff counts in its place.")
            elif hidden := rules.hidden_attempt(graded):
                notes.append(f"This hides the student's own attempt, which earned {show(worth * hidden)}.")
            is_own_mark = not judged or isinstance(judged.basis, Marked)
            result = {
                "status": judged.status if judged else mark.status,
                "points": str(worth * judged.score if judged else 0),
                "read_as": answer.read_as,
                "feedback": to_text(from_json(mark.feedback)) if is_own_mark else "",
                "code": mark.code,
                "notes": notes,
            }
            yield f"{question.slug}.{answer.part}", result
