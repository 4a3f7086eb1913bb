"""A class's marked work, loaded once for a report."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import model_answer, value_read
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Answer, Assignment, Instance, Mark, Submission
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Marked
from gamegrader.grader.grading.rules import Judged


def keys_in_force(
    db: Session, assignment: Assignment, instances: Collection[Instance]
) -> dict[int, dict[str, str]]:
    """The model answers by instance id and part, as staff have corrected them."""
    rulings, cached = loading.rulings(db, assignment.id), answer_keys.cached(db, instances)
    solved: dict[tuple[int, str], dict[str, str]] = {}
    for instance in instances:
        if (name := (instance.question_id, instance.fingerprint)) not in solved:
            solved[name] = cached[instance.fingerprint]
            if key_fields := answer_keys.corrected(rulings, instance):
                problem = instance.load(key_fields)
                solved[name] = {part: model_answer(problem, part) for part in instance.question.weights}
    return {instance.id: solved[instance.question_id, instance.fingerprint] for instance in instances}


class Evidence:
    def __init__(self, db: Session, assignment: Assignment) -> None:
        self.db, self.assignment = db, assignment
        self.members = db.scalars(courses.students(assignment.course)).all()
        self.issued = assignments.instances(db, assignment.questions)
        policy = loading.policy(db, assignment)
        self.grades = {
            one.id: rules.grade(policy, one) for one in loading.students(db, assignment, self.members)
        }

    def code(self, judged: Judged) -> str | None:
        """What the checker called it, unless staff have had the last word."""
        return self._marks[judged.basis.id][0] if isinstance(judged.basis, Marked) else None

    def read_as(self, judged: Judged) -> str | None:
        return self._marks[judged.attempt.marks[0].id][1] if judged.attempt.marks else None

    @cached_property
    def _marks(self) -> dict[int, tuple[str, str | None]]:
        found = select(Mark.id, Mark.code, Answer.read_as).join(Answer).join(Submission).join(Instance)
        found = found.where(Instance.question_id.in_([question.id for question in self.assignment.questions]))
        return {
            mark_id: (code, read_as and value_read(read_as))
            for mark_id, code, read_as in self.db.execute(found)
        }
