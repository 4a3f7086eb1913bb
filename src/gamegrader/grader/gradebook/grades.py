"""A course's grades, by student and assignment."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Assignment, Course, Member
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Policy, Student
from gamegrader.grader.grading.points import Points, show
from gamegrader.grader.grading.rules import State
from gamegrader.grader.grading.totals import Total


class AssignmentGrade(BaseModel):
    points: Points
    max_points: Points
    state: State

    @property
    def is_final(self) -> bool:
        return self.state in (State.MARKED, State.AWAITING_DECLARATION)

    def __str__(self) -> str:
        return show(self.points) if self.state == State.MARKED else f"{show(self.points)} ({self.state})"


def _is_none(value: object) -> bool:
    return value is None


class StudentGrades(BaseModel):
    student_id: str
    name: str
    email: str
    grades: dict[str, AssignmentGrade]
    total: Points | None = Field(None, exclude_if=_is_none, description="A percentage, once anything counts.")
    letter: str | None = Field(None, exclude_if=_is_none)
    awaits_marks: bool | None = Field(
        None, exclude_if=_is_none, description="Whether the total lacks work that is due."
    )

    @classmethod
    def of(cls, member: Member, grades: dict[str, AssignmentGrade], total: Total | None = None) -> Self:
        row = cls(student_id=member.student_id, name=member.name, email=member.email, grades=grades)
        if total:
            row.total, row.letter, row.awaits_marks = total.percent, total.letter, total.awaits_marks
        return row


def of_assignment(db: Session, assignment: Assignment, members: Sequence[Member]) -> list[AssignmentGrade]:
    return totals(loading.policy(db, assignment), loading.students(db, assignment, members))


def totals(policy: Policy, students: Sequence[Student]) -> list[AssignmentGrade]:
    most = rules.max_points(policy)
    graded = (rules.grade(policy, student) for student in students)
    return [AssignmentGrade(points=grade.points, max_points=most, state=grade.state) for grade in graded]


def grades(db: Session, course: Course, members: Sequence[Member]) -> list[StudentGrades]:
    columns = {a.slug: of_assignment(db, a, members) for a in db.scalars(assignments.of_course(course)).all()}
    return [
        StudentGrades.of(member, {slug: column[row] for slug, column in columns.items()})
        for row, member in enumerate(members)
    ]
