"""What practice must not reveal: a key to work in progress, or any sign of an assignment that is hidden."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import Problem, registry
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.generation import likeness
from gamegrader.grader.db.models import Assignment, Course, Instance, Question, SparePaper
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import timing
from gamegrader.grader.support.times import now


def switched_off(db: Session, course: Course) -> set[str]:
    """The types with so few instances that practice would soon give a student their own, with its key."""
    few = {name for name, kind in registry.problem_types().items() if kind.has_few_instances}
    return {
        name
        for assignment in db.scalars(assignments.of_course(course))
        if (asked := few.intersection(question.problem for question in assignment.questions))
        and _is_in_progress(db, assignment)
        for name in asked
    }


def positions_in_progress(db: Session, course: Course, kind: type[Problem]) -> list[dict[str, Any]]:
    """The fields of each position that students are working on, in this type or a related one."""
    questions = _related_questions(db, course, kind, only_in_progress=True)
    issued = select(Instance.data).where(Instance.question_id.in_([q.id for q in questions]))
    written = (version for question in questions for version in question.versions or ())
    return [*db.scalars(issued), *written, *(drawn["data"] for drawn in _spares(db, questions))]


class Graded:
    """The positions that a practice problem must not be on."""

    def __init__(self, db: Session, course: Course, kind: type[Problem]) -> None:
        # Among few instances, those that never came up would give a hidden exam away.
        questions = _related_questions(db, course, kind, only_in_progress=kind.has_few_instances)
        types = registry.problem_types()
        self.kinds = {types[question.problem] for question in questions}
        issued = select(Instance.likeness).where(Instance.question_id.in_([q.id for q in questions]))
        self.likenesses = set(db.scalars(issued))
        self.likenesses |= {
            likeness(types[q.problem].model_validate(v)) for q in questions for v in q.versions or ()
        }
        self.likenesses |= {drawn["likeness"] for drawn in _spares(db, questions)}

    def has(self, problem: Problem) -> bool:
        return not self.likenesses.isdisjoint(map(likeness, self._forms(problem)))

    def _forms(self, problem: Problem) -> Sequence[Problem]:
        forms = [problem]
        for kind in self.kinds - {type(problem)}:
            with suppress(ValidationError):
                forms.append(kind.sharing(problem.model_dump(mode="json")))
        return forms


def _is_in_progress(db: Session, assignment: Assignment) -> bool:
    """Whether students have it, and its solutions are not out. One on paper is theirs once it `opens`."""
    policy, at = loading.policy(db, assignment), now()
    has_begun = assignment.first_opens <= at if assignment.first_opens else not policy.is_paper
    is_marked_on_paper = policy.is_paper and policy.marks_released_at is not None
    is_over = is_marked_on_paper or timing.class_has_finished(policy, at)
    return has_begun and not is_over


def _related_questions(
    db: Session, course: Course, kind: type[Problem], only_in_progress: bool
) -> list[Question]:
    types = registry.problem_types()
    return [
        question
        for assignment in db.scalars(assignments.of_course(course, even_if_withdrawn=not only_in_progress))
        if (related := [q for q in assignment.questions if _are_related(types.get(q.problem), kind)])
        and (not only_in_progress or _is_in_progress(db, assignment))
        for question in related
    ]


def _spares(db: Session, questions: Sequence[Question]) -> Iterator[dict[str, Any]]:
    """What was drawn for these questions on the papers that are nobody's yet."""
    for question in questions:
        for hands in db.scalars(select(SparePaper.hands).filter_by(assignment_id=question.assignment_id)):
            if hand := hands.get(question.slug):
                yield hand["drawn"]


def _are_related(kind: type[Problem] | None, other: type[Problem]) -> bool:
    return kind is other or bool(kind and kind.position_kind and kind.position_kind == other.position_kind)
