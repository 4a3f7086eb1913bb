"""One student's work on an assignment: the stored answers, beside what the rules make of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from sqlalchemy.orm import Session

from gamegrader.generators import Part, Problem
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.grading.facts import MARKED, Handling, QuestionPolicy, Student, Work
from gamegrader.grader.submissions import history, issued
from gamegrader.grader.submissions.assignment_cache import AssignmentSnapshot
from gamegrader.grader.submissions.history import History, StoredAnswer, StoredSubmission
from gamegrader.grader.submissions.issued import Issued
from gamegrader.grader.submissions.problem_cache import CachedProblem, cached_problem
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.hashing import digest


class StudentAssignment:
    """One student's questions on an assignment, and their grade."""

    def __init__(self, theirs: Issued, member: Member, so_far: History) -> None:
        self.issued, self.assignment, self.member = theirs, theirs.assignment, member
        self.submissions, policy = so_far.submissions, theirs.policy(member)
        self.questions = {
            question_id: self.on(instance)
            for question_id in _in_order(theirs.assignment, member)
            if (instance := theirs.current.get(question_id))
        }
        """By id and in their own order, each question that the student has been issued."""
        self.policy = loading.with_hand_marks(policy, so_far.hand_marks) if so_far.hand_marks else policy
        work = {
            question_id: question.facts([each.facts() for each in question.earlier])
            for question_id, question in self.questions.items()
        }
        self.student = Student(member.id, member.section, work)

    @classmethod
    def of(cls, db: Session, theirs: Issued, member: Member) -> Self:
        return cls(theirs, member, history.of_student(db, theirs.assignment.id, member.id))

    @classmethod
    def load(cls, db: Session, assignment: Assignment, member: Member) -> Self:
        """Without the cache."""
        return cls.of(
            db, issued.get(db, assignment.id, member.id, AssignmentSnapshot.of(db, assignment)), member
        )

    @cached_property
    def student_policy(self) -> timing.StudentPolicy:
        return timing.policy_for(self.policy, self.student)

    @cached_property
    def grade(self) -> rules.Grade:
        return rules.grade(self.policy, self.student)

    def on(self, instance: InstanceSnapshot) -> "StudentQuestion":
        return StudentQuestion(self, instance, [s for s in self.submissions if s.instance_id == instance.id])

    def find_question(self, slug: str, round_number: int | None = None) -> "StudentQuestion":
        """By default, its current round."""
        question = self.questions[self.issued.instance_of(slug).question_id]
        if round_number in (None, question.instance.round):
            return question
        if not (earlier := [each for each in question.earlier if each.instance.round == round_number]):
            raise NotFound(f"{slug} has had no round {round_number}")
        return earlier[0]

    def solutions_are_open(self, at: datetime) -> bool:
        """Once the class has finished, and this student can submit nothing more."""
        has_all = self.student_policy.has_started and self.policy.has_all(self.questions)
        if not (has_all and timing.class_has_finished(self.policy, at)):
            return False
        return not any(question.can_submit(at) for question in self.questions.values())


def _in_order(assignment: AssignmentSnapshot, member: Member) -> Iterable[int]:
    """Adding or removing a question leaves the others in the order that they had."""
    ids = assignment.policy.questions
    return sorted(ids, key=lambda its_id: digest(member.id, its_id)) if assignment.shuffle else ids


@dataclass
class StudentQuestion:
    """One student's instance of a question, and what has been submitted for it, oldest first."""

    work: StudentAssignment
    instance: InstanceSnapshot
    submissions: Sequence[StoredSubmission]

    @property
    def policy(self) -> QuestionPolicy:
        return self.work.policy.questions[self.instance.question_id]

    @property
    def number(self) -> int:
        """Its place in the student's own order, from 1."""
        return list(self.work.questions).index(self.instance.question_id) + 1

    @cached_property
    def earlier(self) -> list["StudentQuestion"]:
        """The rounds of a mastery question before this one."""
        return list(
            map(
                self.work.on, self.work.issued.rounds_before(self.instance) if self.instance.round > 1 else ()
            )
        )

    @property
    def is_finished_round(self) -> bool:
        return bool(self.policy.mastery) and all(map(self.attempts, self.policy.worth))

    @cached_property
    def cached(self) -> CachedProblem:
        return cached_problem(self.work.assignment, self.instance)

    @property
    def problem(self) -> Problem:
        return self.cached.problem

    @property
    def parts(self) -> dict[str, Part[Any]]:
        return self.cached.parts

    @property
    def latest(self) -> StoredSubmission | None:
        """The student's own last submission, and not an entry by staff."""
        return next((each for each in reversed(self.submissions) if not each.batch_id), None)

    def facts(self, earlier: Sequence[Work] = ()) -> Work:
        """What the rules read."""
        instance, undone = self.instance, self.work.assignment.undone_actions
        attempts = {
            part: [answer.fact(undone) for answer in self.answers(part, *MARKED)]
            for part in instance.question.part_points
        }
        return Work(instance.issue, instance.version, instance.content, attempts, earlier)

    def is_shared(self) -> bool:
        """Whether a classmate was issued the same problem, in this form or another."""
        return self.instance.id in self.work.issued.shared

    def keeps_only_latest(self, part: str) -> bool:
        """Whether a new answer replaces the last one, and is not just one more attempt."""
        return self.policy.is_declaration or part in self.policy.rubrics

    def graded(self, part: str) -> rules.PartGrade:
        """On this instance alone."""
        return self._this_round[part] if self.policy.mastery else self.overall(part)

    @cached_property
    def _this_round(self) -> dict[str, rules.PartGrade]:
        policies = self.work.policy, self.work.student_policy
        return {
            part: rules.grade_part(*policies, self._student, self.policy, part) for part in self.policy.worth
        }

    def overall(self, part: str) -> rules.PartGrade:
        """What goes into the total, which for a mastery question comes from all its rounds."""
        return self.work.grade.parts[self.policy.id, part]

    @cached_property
    def _student(self) -> Student:
        """As the rules would see them if this were their current round."""
        student = self.work.student
        return student._replace(work={self.policy.id: self.facts()}) if self.policy.mastery else student

    def answers(self, part: str, *handlings: Handling) -> list[StoredAnswer]:
        every = (answer for submission in self.submissions for answer in submission.answers)
        return [answer for answer in every if answer.part == part and answer.handling in handlings]

    def attempts(self, part: str) -> list[StoredAnswer]:
        return self.answers(part, Handling.CHARGED, Handling.FREE)

    def attempts_left(self, part: str) -> int | None:
        work, has_few_choices = self.work, self.parts[part].has_few_choices
        return rules.attempts_left(work.student_policy, self._student, self.policy, part, has_few_choices)

    def takes_answers(self, at: datetime) -> bool:
        is_open = timing.takes_answers(self.work.policy, self.work.student_policy, self.policy, at)
        return is_open and not self.work.assignment.is_frozen

    def can_submit(self, at: datetime) -> bool:
        return self.takes_answers(at) and bool(
            self.policy.mastery or any(map(self.attempts_left, self.parts))
        )
