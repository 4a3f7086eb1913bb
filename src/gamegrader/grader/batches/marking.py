"""The job that marks a few rows of a batch. Each row is stored whole, together with its marks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_text
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import Outcome, Reading, status_of
from gamegrader.generators.problem import EXPLAIN, Problem
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Instance
from gamegrader.grader.batches import service
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.courses.models import Member
from gamegrader.grader.gradebook import explaining, loading, rules
from gamegrader.grader.gradebook.facts import Handling, Marked, Policy, Ruling
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site
from gamegrader.grader.submissions import reading
from gamegrader.grader.submissions.checking import NOT_CHECKED, Checker
from gamegrader.grader.submissions.models import Answer, Mark, Submission, insert_submissions

Entered = dict[int, list[tuple[Instance, list[Answer]]]]
"""By row id."""


def mark_rows(site: Site, payload: Payload, progress: Progress) -> Save:
    checker = Checker()
    with site.read() as db:
        batch, rows, instances = _load(db, payload)
        rulings = loading.rulings(db, batch.assignment_id)
        checker.load_keys(db, instances.values())

    def key_of(instance: Instance) -> Ruling | None:
        return rules.key_in_force(rulings, instance.question_id, instance.content)

    def answers(entry: dict[str, Any]) -> tuple[Instance, list[Answer]]:
        instance = instances[entry["instance"]]
        found = list(_answers(instance, entry, checker.problem(instance)))
        for answer, read in found:
            answer.marks = answer.marks or [checker.mark(instance, answer, key_of(instance), read)]
        return instance, [answer for answer, _ in found]

    entered: Entered = {}
    for row in rows:
        entered[row.id] = list(map(answers, row.entries))
        progress(len(entered), len(rows))

    def save(db: Session) -> None:
        assignments.hold(db, batch.assignment_id)
        # No regrade or correction starts while a batch is unfinished, but one can be undone.
        if (standing := loading.rulings(db, batch.assignment_id)) != rulings:
            rulings[:] = standing
            entered.update((row.id, list(map(answers, row.entries))) for row in rows)
        _store(db, payload, entered)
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
            unread = [
                (instance, [answer for answer, _ in _answers(instance, e, None)]) for instance, e in own
            ]
            _store(db, payload, {row.id: unread})


def _load(db: Session, payload: Payload) -> tuple[Batch, Sequence[BatchRow], dict[int, Instance]]:
    batch = db.get_one(Batch, payload["batch"])
    questions = [question.id for question in batch.assignment.questions]
    rows = db.scalars(service.rows_of(batch.id).where(BatchRow.id.in_(payload["rows"]))).all()
    ids = [entry["instance"] for row in rows for entry in row.entries]
    found = db.scalars(select(Instance).where(Instance.id.in_(ids), Instance.question_id.in_(questions)))
    # Asking for the question now keeps it at hand after the session has closed.
    return batch, rows, {instance.id: instance for instance in found if instance.question}


def _answers(
    instance: Instance, entry: dict[str, Any], problem: Problem | None
) -> Iterator[tuple[Answer, Reading | Outcome | None]]:
    """Without a `problem`, nothing is read and staff get them all."""
    typed, shares = entry["typed"], entry["points"]
    for part in dict.fromkeys([*instance.question.weights, EXPLAIN]):
        if part not in shares and part not in typed:
            continue
        read = None
        if part in shares:
            score = Fraction(shares[part])
            answer = _unread(part, typed.get(part, ""), None, {}, Outcome(status_of(score), "by-hand", score))
        elif problem:
            answer, read = reading.answer(instance, problem, part, typed[part])
            answer.context = reading.context(problem, part, entry["earlier"] | typed)
        else:
            identity = reading.identity(instance, part, f"unread {typed[part]}")
            answer = _unread(part, typed[part], identity, entry["earlier"] | typed, NOT_CHECKED)
        answer.handling = Handling.ENTERED
        yield answer, read


def _unread(part: str, raw: str, identity: str | None, context: dict[str, str], outcome: Outcome) -> Answer:
    given = {"part": part, "raw": raw, "identity": identity, "context": context}
    return Answer(**given, read_as=None, files=[], marks=[Mark.of(outcome)])


def _store(db: Session, payload: Payload, entered: Entered) -> None:
    """Results are read back through the rules. A dry run does the same, and takes it back."""
    batch = db.get_one(Batch, payload["batch"])
    rows = db.scalars(select(BatchRow).where(BatchRow.id.in_(entered)).order_by(BatchRow.id)).all()
    members = db.scalars(select(Member).where(Member.id.in_([row.member_id for row in rows]))).all()
    who = {"batch_id": batch.id, "actor": batch.actor}
    submissions = [
        Submission(instance_id=instance.id, received_at=row.submitted_at, answers=answers, **who)
        for row in rows
        for instance, answers in entered[row.id]
    ]
    with db.begin_nested() as trial:
        insert_submissions(db, submissions)
        policy = loading.policy(db, batch.assignment)
        grades = {one.id: rules.grade(policy, one) for one in loading.students(db, batch.assignment, members)}
        if batch.dry_run:
            trial.rollback()
    for row in rows:
        row.status = RowStatus.GRADED
        row.parts = dict(_results(entered[row.id], policy, grades[row.member_id or 0]))


def _results(
    entries: list[tuple[Instance, list[Answer]]], policy: Policy, grade: rules.Grade
) -> Iterator[tuple[str, Payload]]:
    for instance, answers in entries:
        question = instance.question
        for answer, worth in (
            (answer, policy.questions[question.id].worth[answer.part]) for answer in answers
        ):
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
