"""A class's work on one assignment, loaded and graded once, for reports, exports and feedback."""

from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import model_answer, value_read
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Answer, Assignment, Instance, Mark, Member, Submission
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Marked, Policy
from gamegrader.grader.grading.rules import Grade, ScoredAttempt


class ClassWork:
    """The work of `members`, by default every student. Each property is loaded when first used."""

    def __init__(self, db: Session, assignment: Assignment, members: Sequence[Member] | None = None) -> None:
        self.db, self.assignment = db, assignment
        self.members = db.scalars(courses.students(assignment.course)).all() if members is None else members

    @cached_property
    def policy(self) -> Policy:
        return loading.policy(self.db, self.assignment)

    @cached_property
    def grades(self) -> dict[int, Grade]:
        """By member id, in the order of `members`."""
        students = loading.students(self.db, self.assignment, self.members)
        return {student.id: rules.grade(self.policy, student) for student in students}

    @cached_property
    def instances(self) -> dict[tuple[int, int], Instance]:
        """The current instances, by question id and member id. For many members, it has everyone's."""
        ids = [m.id for m in self.members] if len(self.members) <= loading.MOST_IDS_IN_A_QUERY else None
        return assignments.instances(self.db, self.assignment.questions, ids)

    @cached_property
    def keys(self) -> dict[int, dict[str, str]]:
        """The model answers by instance id and part, as staff have corrected them."""
        rulings, instances = loading.rulings(self.db, self.assignment.id), self.instances.values()
        cached = answer_keys.cached(self.db, instances)
        solved: dict[tuple[int, str], dict[str, str]] = {}
        for instance in instances:
            if (name := (instance.question_id, instance.fingerprint)) not in solved:
                solved[name] = cached[instance.fingerprint]
                if key_fields := answer_keys.corrected(rulings, instance):
                    problem = instance.load(key_fields)
                    solved[name] = {part: model_answer(problem, part) for part in instance.question.weights}
        return {instance.id: solved[instance.question_id, instance.fingerprint] for instance in instances}

    def total(self, member: Member) -> AssignmentGrade:
        grade = self.grades[member.id]
        return AssignmentGrade(points=grade.points, max_points=self.assignment.points, state=grade.state)

    def code(self, scored: ScoredAttempt) -> str | None:
        """The checker's outcome code for an attempt, or None if staff have had the last word."""
        return self._marks[scored.basis.id][0] if isinstance(scored.basis, Marked) else None

    def read_as(self, scored: ScoredAttempt) -> str | None:
        return self._marks[scored.attempt.marks[0].id][1] if scored.attempt.marks else None

    @cached_property
    def _marks(self) -> dict[int, tuple[str, str | None]]:
        query = select(Mark.id, Mark.code, Answer.read_as).join(Answer).join(Submission).join(Instance)
        rows = self.db.execute(loading.of_members(query, self.assignment, self.members))
        return {mark_id: (code, read_as and value_read(read_as)) for mark_id, code, read_as in rows}
