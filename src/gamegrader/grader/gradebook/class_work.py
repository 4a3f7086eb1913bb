"""A class's work on one assignment, loaded and graded once, for reports, exports and feedback."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from gamegrader.generators.marking import model_answer
from gamegrader.generators.registry import problem_types
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import AnswerKey, Assignment, Instance, Member
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Policy, Student
from gamegrader.grader.grading.rules import Grade

_KEYS = select(AnswerKey.fingerprint, AnswerKey.part, AnswerKey.text).where(
    AnswerKey.fingerprint.in_(select(Instance.fingerprint).filter_by(question_id=bindparam("question"))),
    AnswerKey.problem_version == bindparam("version"),
)


class InstanceRow(NamedTuple):
    """An `Instance` without its data, under the same names."""

    question_id: int
    member_id: int
    id: int
    issue: int
    version: int | None
    content: str
    fingerprint: str
    likeness: str
    difficulty: int


class ClassWork:
    """The work of `members`, by default every student. Each property is loaded when first used."""

    def __init__(self, db: Session, assignment: Assignment, members: Sequence[Member] | None = None) -> None:
        self.db, self.assignment = db, assignment
        self.members = db.scalars(courses.students(assignment.course)).all() if members is None else members

    @cached_property
    def policy(self) -> Policy:
        return loading.policy(self.db, self.assignment)

    @cached_property
    def students(self) -> list[Student]:
        return loading.students(self.db, self.assignment, self.members)

    @cached_property
    def grades(self) -> dict[int, Grade]:
        """By member id, in the order of `members`."""
        return {student.id: rules.grade(self.policy, student) for student in self.students}

    @cached_property
    def instances(self) -> dict[tuple[int, int], Instance]:
        """The current instances, by question id and member id. For many members, it has everyone's."""
        ids = [m.id for m in self.members] if len(self.members) <= loading.MOST_IDS_IN_A_QUERY else None
        return assignments.instances(self.db, self.assignment.questions, ids)

    @cached_property
    def issued(self) -> dict[tuple[int, int], InstanceRow]:
        """The `instances` without their data, which load several times as fast."""
        more = Instance.fingerprint, Instance.likeness, Instance.difficulty
        rows = loading.current_instances(self.db, self.assignment, self.members, *more)
        return {name: InstanceRow._make(row) for name, row in rows.items()}

    @cached_property
    def keys(self) -> dict[int, dict[str, str]]:
        """The model answers by instance id and part, as staff have corrected them."""
        rulings, stored = loading.rulings(self.db, self.assignment.id), self._stored_keys()
        corrected: dict[tuple[int, str], dict[str, str]] = {}
        keys = {}
        for (question_id, _), row in self.issued.items():
            name = question_id, row.fingerprint
            if rulings and name not in corrected and rules.key_in_force(rulings, question_id, row.content):
                instance = self.instances[question_id, row.member_id]
                problem = instance.load(answer_keys.corrected(rulings, instance))
                corrected[name] = {part: model_answer(problem, part) for part in instance.question.weights}
            keys[row.id] = corrected.get(name) or stored[question_id][row.fingerprint]
        return keys

    def _stored_keys(self) -> dict[int, dict[str, dict[str, str]]]:
        """By question id, fingerprint and part, without keys that an older solver made."""
        keys: dict[int, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for question in self.assignment.questions:
            version = getattr(problem_types().get(question.problem), "version", None)
            rows = self.db.connection().execute(_KEYS, {"question": question.id, "version": version})
            by_fingerprint = keys[question.id]
            for fingerprint, part, text in rows.all():
                by_fingerprint[fingerprint][part] = text
        return keys

    def total(self, member: Member) -> AssignmentGrade:
        grade = self.grades[member.id]
        return AssignmentGrade(points=grade.points, max_points=self.assignment.points, state=grade.state)
