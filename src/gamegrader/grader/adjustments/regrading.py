"""Adjustments that mark stored answers again."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, lazyload

from gamegrader.generators.marking import model_answer
from gamegrader.generators.registry import nearest
from gamegrader.grader import lines
from gamegrader.grader.adjustments.base import Adjustment, Desk, Scope
from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.adjustments.rulings import instance_meant
from gamegrader.grader.assignments import keys
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance, Question
from gamegrader.grader.batches.models import Batch, BatchRow, RowStatus
from gamegrader.grader.errors import Conflict, Refusal
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.gradebook.facts import MARKED, Kind, Ruling
from gamegrader.grader.site import Site
from gamegrader.grader.submissions.models import Answer, Submission
from gamegrader.grader.validation import validate
from gamegrader.solvers import OverBudget

NEVER_LOWER = "Keep each answer's old score as a floor."


class Regrade(Adjustment):
    """Mark the stored answers again with today's checker."""

    kind, is_slow = Kind.REGRADE, True

    question: str | None = None
    part: str | None = None
    student: str | None = None
    never_lower: bool = Field(False, description=NEVER_LOWER)

    def prepare(self, site: Site, assignment_id: int, desk: Desk) -> None:
        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            answers, rulings = (
                checked_answers(db, assignment, self.scope(db, assignment)),
                loading.rulings(db, assignment_id),
            )
            desk.checker.load_keys(db, [answer.submission.instance for answer in answers])
        for done, answer in enumerate(answers, 1):
            desk.checker.mark(answer.submission.instance, answer, _key_of(rulings, answer))
            desk.progress(done, len(answers))

    def apply(self, db: Session, assignment: Assignment, desk: Desk) -> Action:
        scope, before = self.scope(db, assignment), loading.rulings(db, assignment.id)
        summary = f"regrade {scope.what} for {scope.whom}{', never lowering' if self.never_lower else ''}"
        action = self.record(db, assignment, desk, scope, summary, never_lower=self.never_lower)
        _mark_again(db, desk, action, checked_answers(db, assignment, scope), before)
        return action


class CorrectKey(Adjustment):
    """Correct the key of a question that you wrote, and mark its answers again."""

    kind, is_slow = Kind.CORRECT_KEY, True

    question: str
    version: int | None = Field(None, ge=0, description="Counted from 0.")
    key: dict[str, Any] = Field(min_length=1, description='As in the file, such as {"answer": "B"}.')
    never_lower: bool = Field(False, description=NEVER_LOWER)

    def apply(self, db: Session, assignment: Assignment, desk: Desk) -> Action:
        question, before = (
            assignments.find_question(assignment, self.question),
            loading.rulings(db, assignment.id),
        )
        kind = lines.problem_type(question.problem)
        if not kind.key_fields:
            raise Refusal(
                f"the key of {kind.name} is computed, not written; regrade it, or also accept an answer"
            )
        for name in self.key:
            if name not in kind.key_fields:
                raise Refusal(f"“{name}” is not part of the key{nearest(name, kind.key_fields)}")
        scope = self.scope(db, assignment)
        written = instance_meant(db, question, scope)
        corrected = validate(kind, written.data | keys.corrected(before, written) | self.key, "key")
        key = corrected.model_dump(mode="json", include=set(kind.key_fields))
        _check_solvable(db, question, written.content, key)
        changed = "; ".join(
            f"{name} {', '.join(map(str, v)) if isinstance(v := key[name], list) else v}" for name in self.key
        )
        summary = f"correct the key of {scope.what} for {scope.whom}: {changed}"
        details = {"content": written.content, "key": key, "never_lower": self.never_lower}
        if self.never_lower:
            summary += ", never lowering"
        action = self.record(db, assignment, desk, Scope(question), summary, **details)
        answers = checked_answers(db, assignment, Scope(question), written.content)
        _mark_again(db, desk, action, answers, before)
        return action


def _check_solvable(db: Session, question: Question, content: str, key: dict[str, Any]) -> None:
    """A key can be well formed and still fail, as code can, or a formula on one student's numbers."""
    issued = db.scalars(select(Instance).filter_by(question_id=question.id, content=content))
    for instance in {one.likeness: one for one in issued}.values():
        problem = validate(lines.problem_type(question.problem), instance.data | key, "key")
        try:
            for part in question.weights:
                model_answer(problem, part)
        except OverBudget as error:
            raise Refusal(f"that key fails for {instance.member.student_id}: {error}") from None


def checked_answers(
    db: Session, assignment: Assignment, scope: Scope, content: str | None = None
) -> list[Answer]:
    """Those on replaced instances too, since a reissue can be undone."""
    questions = {
        question.id: question for question in assignment.questions if scope.question in (None, question)
    }
    found = select(Answer).join(Submission).join(Instance).order_by(Answer.id)
    found = found.where(
        Instance.question_id.in_(questions), Answer.handling.in_(MARKED), Answer.identity.is_not(None)
    )
    wanted = {
        Answer.part: scope.part,
        Instance.member_id: scope.student and scope.student.id,
        Instance.content: content,
    }
    found = found.where(*(column == value for column, value in wanted.items() if value is not None))
    eager = contains_eager(Answer.submission).options(
        lazyload(Submission.answers), contains_eager(Submission.instance)
    )
    answers = db.scalars(found.options(eager))
    return [answer for answer in answers if answer.part not in answer.submission.instance.question.rubrics]


def mark_where_missing(
    db: Session, desk: Desk, assignment_id: int, answers: Sequence[Answer], rulings: Sequence[Ruling]
) -> None:
    """Give a mark to each answer that has none standing under these rulings."""
    undone = select(Action.id).where(Action.assignment_id == assignment_id, Action.undone_at.is_not(None))
    void = set(db.scalars(undone))
    for answer in answers:
        key = _key_of(rulings, answer)
        if not rules.standing_mark([mark.fact() for mark in answer.marks if mark.action_id not in void], key):
            answer.marks.append(desk.checker.mark(answer.submission.instance, answer, key))


def _mark_again(
    db: Session,
    desk: Desk,
    action: Action,
    answers: Sequence[Answer],
    before: Sequence[Ruling],
) -> None:
    waiting = (
        select(Batch.id).join(BatchRow).where(Batch.assignment_id == action.assignment_id, ~Batch.dry_run)
    )
    if batch_id := db.scalar(waiting.where(BatchRow.status == RowStatus.QUEUED).limit(1)):
        raise Conflict(f"batch {batch_id} is still being marked; try again when it is done")
    desk.checker.load_keys(db, [answer.submission.instance for answer in answers])
    # A floor needs the old score, even of an answer that no worker has reached yet.
    mark_where_missing(db, desk, action.assignment_id, answers, before)
    after = loading.rulings(db, action.assignment_id)
    for answer in answers:
        mark = desk.checker.mark(answer.submission.instance, answer, _key_of(after, answer))
        mark.action_id = action.id
        answer.marks.append(mark)
    desk.checker.store_keys(db)


def _key_of(rulings: Sequence[Ruling], answer: Answer) -> Ruling | None:
    instance = answer.submission.instance
    return rules.key_in_force(rulings, instance.question_id, instance.content)
