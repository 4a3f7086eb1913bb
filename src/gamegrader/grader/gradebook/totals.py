"""The course totals of a class, as staff see them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Assignment, Course, Member
from gamegrader.grader.gradebook import loading
from gamegrader.grader.gradebook.grades import AssignmentGrade
from gamegrader.grader.grading import timing, totals
from gamegrader.grader.grading.facts import Student
from gamegrader.grader.grading.totals import Item, Scheme, Total
from gamegrader.grader.support.times import now


class ClassTotals:
    """`grades` has every assignment of the course, with its grades by member id."""

    def __init__(
        self, db: Session, course: Course, grades: Mapping[Assignment, Mapping[int, AssignmentGrade]]
    ) -> None:
        self._scheme, self._grades, self._at = Scheme.of(course.scheme), grades, now()
        self._policies = {each: loading.policy_without_hand_marks(db, each) for each in grades}

    def of(self, member: Member) -> Total:
        return totals.total(self._scheme, self._items(Student(member.id, member.section, {})))

    def _items(self, student: Student) -> Iterator[Item]:
        for assignment, policy in self._policies.items():
            grade = self._grades[assignment][student.id]
            left_out = totals.why_left_out(policy, timing.policy_for(policy, student), grade.state, self._at)
            names = assignment.slug, assignment.title, assignment.category
            yield Item(*names, grade.points, grade.max_points, left_out)


def without_weight(course: Course, published: Iterable[Assignment]) -> Sequence[str]:
    """A warning for each assignment that has points, and counts in no total."""
    scheme = Scheme.of(course.scheme)
    return [
        no_weight(each.title, each.category)
        for each in published
        if any(question.total_points for question in each.questions) and not scheme.category(each.category)
    ]


def no_weight(title: str, category: str) -> str:
    why = f"the course has no weight for its category “{category}”" if category else "it has no category"
    return f"{title} counts in no total, since {why}"
