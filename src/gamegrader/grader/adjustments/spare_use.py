"""Matching a spare paper to the student who wrote on it."""

from collections.abc import Iterator

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.base import Adjustment, Desk
from gamegrader.grader.assignments.dealing import Deal
from gamegrader.grader.assignments.effects import Change
from gamegrader.grader.assignments.models import Assignment
from gamegrader.grader.courses.models import Member
from gamegrader.grader.errors import Conflict, NotFound
from gamegrader.grader.gradebook.facts import Kind
from gamegrader.grader.paper import spares


class UseSpare(Adjustment):
    """Give a student the problems of the spare paper that they wrote on, in place of their own."""

    kind = Kind.USE_SPARE

    code: str = Field(max_length=40, description="As printed on the paper.")
    student: str

    def propose(self, db: Session, assignment: Assignment, desk: Desk) -> Change:
        scope, made = self.scope(db, assignment), spares.Spares(db, assignment)
        assert scope.student
        if not (spare := made.find(self.code)):
            raise NotFound(f"{assignment.slug} has no spare paper “{self.code}”")
        if holder := made.holders.get(spare.code):
            raise Conflict(f"{spare.code} is already matched to {db.get_one(Member, holder).student_id}")
        for held in made.current:
            if made.holders.get(held.code) == scope.student.id:
                raise Conflict(
                    f"{scope.student.student_id} is already matched to {held.code}; undo that first"
                )
        summary = f"give spare paper {spare.code} to {scope.whom}"
        change = self.change(db, assignment, desk, scope, summary, code=spare.code)
        change.deals = {
            question.id: Deal({scope.student.id: spares.hand(spare, question.slug)})
            for question in assignment.questions
            if spare.hands.get(question.slug, {}).get("problem") == question.problem
        }
        return change

    def warnings(self, db: Session, assignment: Assignment, desk: Desk) -> Iterator[str]:
        on_paper = self.propose(db, assignment, desk).deals
        for question in assignment.questions:
            if question.id not in on_paper:
                yield f"{question.slug} is not on that paper, so the student keeps their own."
