"""What practice must not reveal."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import Problem, registry
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.drawing import likeness
from gamegrader.grader.assignments.models import Assignment, Instance
from gamegrader.grader.courses.models import Course
from gamegrader.grader.database import now
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.paper.models import SparePaper


def switched_off(db: Session, course: Course) -> set[str]:
    """The types with so few instances that practice would show which are missing, while they are graded."""
    few = {name for name, kind in registry.problem_types().items() if kind.has_few_instances}
    return {
        name
        for assignment in db.scalars(assignments.of_course(course))
        if (asked := few.intersection(question.problem for question in assignment.questions))
        and not _is_over(db, assignment)
        for name in asked
    }


def _is_over(db: Session, assignment: Assignment) -> bool:
    policy = loading.policy(db, assignment)
    is_marked_on_paper = policy.is_paper and policy.marks_released_at is not None
    return is_marked_on_paper or rules.solutions_are_open(policy, can_still_submit=False, at=now())


class Graded:
    """Every position that the course asks anyone about, to compare a practice problem with."""

    def __init__(self, db: Session, course: Course, kind: type[Problem]) -> None:
        published = db.scalars(assignments.of_course(course, even_if_withdrawn=True)).all()
        types = registry.problem_types()
        questions = [
            q for one in published for q in one.questions if _are_related(types.get(q.problem), kind)
        ]
        self.kinds = {types[question.problem] for question in questions}
        issued = select(Instance.likeness).where(Instance.question_id.in_([q.id for q in questions]))
        self.likenesses = set(db.scalars(issued))
        self.likenesses |= {
            likeness(types[q.problem].model_validate(v)) for q in questions for v in q.versions or ()
        }
        spares = select(SparePaper.hands).where(SparePaper.assignment_id.in_([one.id for one in published]))
        self.likenesses |= {
            hand["drawn"]["likeness"] for hands in db.scalars(spares) for hand in hands.values()
        }

    def has(self, problem: Problem) -> bool:
        return not self.likenesses.isdisjoint(map(likeness, self._forms(problem)))

    def _forms(self, problem: Problem) -> Sequence[Problem]:
        forms = [problem]
        for kind in self.kinds - {type(problem)}:
            with suppress(ValidationError):
                forms.append(kind.sharing(problem.model_dump(mode="json")))
        return forms


def _are_related(one: type[Problem] | None, other: type[Problem]) -> bool:
    return one is other or bool(one and one.position_kind and one.position_kind == other.position_kind)
