"""Adjustments that mark stored answers again."""

from typing import Any

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from gamegrader.generators.marking import model_answer
from gamegrader.generators.registry import nearest
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.rulings import instance_in_scope
from gamegrader.grader.adjustments.scope import OnlyPart, OnlyQuestion, OnlyStudent, OnlyVersion, Scope
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Assignment, Instance, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.validation import validate
from gamegrader.solvers import OverBudget

NEVER_LOWER = "Keep each answer's old score as a floor."


class Regrade(Adjustment):
    """Mark the stored answers again with today's checker."""

    kind, is_slow = Kind.REGRADE, True

    question: OnlyQuestion = None
    part: OnlyPart = None
    student: OnlyStudent = None
    never_lower: bool = Field(False, description=NEVER_LOWER)

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope = self.scope(db, assignment)
        summary = f"regrade {scope.what} for {scope.whom}{', never lowering' if self.never_lower else ''}"
        return self.change(db, assignment, context, scope, summary, never_lower=self.never_lower)


class CorrectKey(Adjustment):
    """Correct the key of a question that you wrote, and mark its answers again."""

    kind, is_slow = Kind.CORRECT_KEY, True

    question: str
    version: OnlyVersion = None
    key: dict[str, Any] = Field(min_length=1, description='As in the file, such as {"answer": "B"}.')
    never_lower: bool = Field(False, description=NEVER_LOWER)

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        question, before = (
            assignments.find_question(assignment, self.question),
            loading.rulings(db, assignment.id),
        )
        kind = problem_type(question.problem)
        if not kind.key_fields:
            raise Refusal(
                f"the key of {kind.name} is computed, not written; regrade it, or also accept an answer"
            )
        for name in self.key:
            if name not in kind.key_fields:
                raise Refusal(f"“{name}” is not part of the key{nearest(name, kind.key_fields)}")
        scope = self.scope(db, assignment)
        written = instance_in_scope(db, question, scope)
        in_force = written.data | answer_keys.corrected(before, written)
        corrected = validate(kind, in_force | self.key, "key")
        key = corrected.model_dump(mode="json", include=set(kind.key_fields))
        shown = kind.model_validate(question.reworded(written.content, in_force)).model_dump(mode="json")
        old, new = (
            kind.stored_fields(shown),
            kind.stored_fields(shown | {name: key[name] for name in self.key}),
        )
        differing = [name for name in old | new if old.get(name) != new.get(name)]
        for name in differing:
            if name not in old or name not in new or not new[name].is_key:
                raise Refusal(f"key: “{name}” is not part of the key, so it cannot be changed here")
        changed = "; ".join(
            f"{name} {', '.join(map(str, v)) if isinstance(v := new[name].value, list) else v}"
            for name in new
            if name in self.key or name in differing
        )
        summary = f"correct the key of {scope.what} for {scope.whom}: {changed}"
        details = {"content": written.content, "key": key, "never_lower": self.never_lower}
        if self.never_lower:
            summary += ", never lowering"
        return self.change(db, assignment, context, Scope(question), summary, **details)

    def prepare(self, site: Site, assignment_id: int, context: AdjustmentContext) -> None:
        """Try the key on every instance: code can fail, and so can a formula on one student's numbers."""
        with site.read() as db:
            (action,) = self.propose(db, db.get_one(Assignment, assignment_id), context).actions
            question = db.get_one(Question, action.question_id)
            issued = select(Instance).filter_by(question_id=question.id, content=action.details["content"])
            instances = db.scalars(issued.options(joinedload(Instance.member)))
            distinct = {instance.likeness: instance for instance in instances}
        for done, instance in enumerate(distinct.values(), 1):
            problem = validate(problem_type(question.problem), instance.data | action.details["key"], "key")
            try:
                for part in question.weights:
                    model_answer(problem, part)
            except OverBudget as error:
                raise Refusal(f"that key fails for {instance.member.student_id}: {error}") from None
            context.progress(done, len(distinct))
