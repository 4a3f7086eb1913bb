"""Matching a spare paper to the student who wrote on it."""

from collections.abc import Iterator

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.assignments.allocation import Allocation
from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.gradebook.effects import Change
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.paper import spares
from gamegrader.grader.support.errors import Conflict, NotFound


class UseSpare(Adjustment):
    """Give a student the problems of the spare paper that they wrote on, in place of their own."""

    kind = Kind.USE_SPARE

    code: str = Field(max_length=40, description="As printed on the paper.")
    student: str

    def propose(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Change:
        scope, papers = self.scope(db, assignment), spares.Spares(db, assignment)
        assert scope.student
        if not (spare := papers.find(self.code)):
            raise NotFound(f"{assignment.slug} has no spare paper “{self.code}”")
        if holder := papers.holders.get(spare.code):
            raise Conflict(f"{spare.code} is already matched to {db.get_one(Member, holder).student_id}")
        for held in papers.current:
            if papers.holders.get(held.code) == scope.student.id:
                raise Conflict(
                    f"{scope.student.student_id} is already matched to {held.code}; undo that first"
                )
        summary = f"give spare paper {spare.code} to {scope.whom}"
        change = self.change(db, assignment, context, scope, summary, code=spare.code)
        change.allocations = {
            question.id: Allocation({scope.student.id: spares.stored_instance(spare, question.slug)})
            for question in assignment.questions
            if spare.hands.get(question.slug, {}).get("problem") == question.problem
        }
        return change

    def warnings(self, db: Session, assignment: Assignment, context: AdjustmentContext) -> Iterator[str]:
        on_paper = self.propose(db, assignment, context).allocations
        for question in assignment.questions:
            if question.id not in on_paper:
                yield f"{question.heading} is not on that paper, so the student keeps their own."
