"""What a change to an assignment would do to its students: whose grade it moves, and what it reopens.

It is worked out from the rules, with nothing written, so no submission waits for a preview.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.grader.assignments.allocation import Allocation
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import LARGEST_ID
from gamegrader.grader.db.models import Action, Assignment, Member
from gamegrader.grader.gradebook import grades as gradebook
from gamegrader.grader.gradebook import loading, reopening
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading.facts import Marked, Policy, Ruling, Student, Work

UNSAVED = LARGEST_ID
"""The id of an action that is not stored yet. It comes after all that are."""


class Movement(BaseModel):
    student_id: str
    name: str
    before: AssignmentGrade
    after: AssignmentGrade


@dataclass
class Effects:
    movements: list[Movement]
    warnings: list[str]


@dataclass
class Change:
    """What staff mean to do to an assignment. None of it is stored yet."""

    actions: Sequence[Action] = ()
    undone: Action | None = None
    allocations: Mapping[int, Allocation] = field(default_factory=dict)
    """New instances, by question id."""
    edit: Callable[[], None] | None = None
    """Changes the assignment and its questions."""
    remarked: Collection[int] = ()
    """The ids of the questions whose answers the edit calls to be marked again, as a new `tolerance` does."""

    @property
    def subjects(self) -> Sequence[Action]:
        """The actions that it takes, or takes back."""
        return [self.undone] if self.undone else self.actions

    def rulings(self, standing: Sequence[Ruling]) -> list[Ruling]:
        """Those that would stand after it."""
        kept = [ruling for ruling in standing if not self.undone or ruling.id != self.undone.id]
        return kept + [action.fact()._replace(id=UNSAVED + n) for n, action in enumerate(self.actions)]


def predict(
    db: Session, assignment: Assignment, change: Change, marks: Mapping[int, Sequence[Marked]]
) -> Effects:
    """`marks` are the new ones, by answer id. An edit is made in memory, so `db` must then be a reader."""
    members = _reached(db, assignment, change)
    seen = reopening.keys_seen(db, assignment, members)
    policy, students = loading.policy(db, assignment), loading.students(db, assignment, members)
    before, open_before = gradebook.totals(policy, students), reopening.could_use_key(policy, students, seen)

    if change.edit:
        change.edit()
    if change.edit or change.undone:
        students = loading.students(db, assignment, members, change.undone.id if change.undone else None)
    policy = policy_after(db, assignment, change)
    students = [_student(student, change, marks) for student in students]
    after, open_after = gradebook.totals(policy, students), reopening.could_use_key(policy, students, seen)

    movements = [
        Movement(student_id=member.student_id, name=member.name, before=old, after=new)
        for member, old, new in zip(members, before, after, strict=True)
        if (old.points, old.state) != (new.points, new.state)
    ]
    reopened = reopening.warnings(assignment, members, open_after - open_before)
    return Effects(movements, list(reopened))


def _reached(db: Session, assignment: Assignment, change: Change) -> Sequence[Member]:
    named = {action.member_id for action in change.subjects}
    enrolled = courses.students(assignment.course)
    is_for_few = not change.edit and None not in named and len(named) <= loading.MOST_IDS_IN_A_QUERY
    return db.scalars(enrolled.where(Member.id.in_(named)) if is_for_few else enrolled).all()


def policy_after(db: Session, assignment: Assignment, change: Change) -> Policy:
    by_member = defaultdict(list)
    for ruling in change.rulings(loading.rulings(db, assignment.id)):
        by_member[ruling.member_id].append(ruling)
    return loading.policy(db, assignment)._replace(rulings=dict(by_member))


def _student(student: Student, change: Change, marks: Mapping[int, Sequence[Marked]]) -> Student:
    work = {question_id: _with_marks(old, marks) for question_id, old in student.work.items()}
    for question_id, deal in change.allocations.items():
        if hand := deal.instances.get(student.id):
            work[question_id] = Work(UNSAVED, hand.version, hand.solved.content, {})
    return student._replace(work=work)


def _with_marks(work: Work, marks: Mapping[int, Sequence[Marked]]) -> Work:
    attempts = {
        part: [
            each._replace(marks=[*each.marks, *marks[each.id]]) if each.id in marks else each
            for each in tried
        ]
        for part, tried in work.attempts.items()
    }
    return work._replace(attempts=attempts, earlier=[_with_marks(each, marks) for each in work.earlier])
