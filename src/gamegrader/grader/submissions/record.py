"""One student's work on an assignment: the stored answers, beside what the rules make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import Part, Problem
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.models import Assignment, Instance, Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.gradebook import loading, rules
from gamegrader.grader.gradebook.facts import Handling, QuestionPolicy
from gamegrader.grader.submissions.models import Answer, Submission


class Sheet:
    def __init__(self, db: Session, assignment: Assignment, member: Member) -> None:
        self.db, self.assignment, self.member = db, assignment, member
        self.policy = loading.policy(db, assignment)
        (self.student,) = loading.students(db, assignment, [member])
        self.grade = rules.grade(self.policy, self.student)

    @cached_property
    def records(self) -> dict[int, "Record"]:
        """By question id, for each question that the student has been issued."""
        issued = assignments.instances(self.db, self.assignment.questions, [self.member.id])
        found = select(Submission).where(Submission.instance_id.in_([one.id for one in issued.values()]))
        submissions = self.db.scalars(found.order_by(Submission.id)).all()
        return {
            question.id: Record(self, question, one, [s for s in submissions if s.instance_id == one.id])
            for question in self.assignment.questions
            if (one := issued.get((question.id, self.member.id)))
        }

    def solutions_are_open(self, at: datetime) -> bool:
        can_submit = len(self.records) < len(self.policy.questions) or any(
            record.takes_answers(at) and record.attempts_left(part)
            for record in self.records.values()
            for part in record.parts
        )
        return rules.solutions_are_open(self.policy, can_submit, at)


@dataclass
class Record:
    sheet: Sheet
    question: Question
    instance: Instance
    submissions: Sequence[Submission]

    @property
    def policy(self) -> QuestionPolicy:
        return self.sheet.policy.questions[self.question.id]

    @cached_property
    def problem(self) -> Problem:
        return self.instance.load()

    @cached_property
    def parts(self) -> dict[str, Part[Any]]:
        return {name: self.problem.ask(name) for name in self.policy.worth}

    def graded(self, part: str) -> rules.PartGrade:
        return self.sheet.grade.parts[self.question.id, part]

    def answers(self, part: str, *handlings: Handling) -> list[Answer]:
        """Oldest first."""
        every = (answer for submission in self.submissions for answer in submission.answers)
        return [answer for answer in every if answer.part == part and answer.handling in handlings]

    def attempts(self, part: str) -> list[Answer]:
        return self.answers(part, Handling.CHARGED, Handling.FREE)

    def attempts_left(self, part: str) -> int | None:
        sheet, has_few_choices = self.sheet, self.parts[part].has_few_choices
        return rules.attempts_left(sheet.grade.terms, sheet.student, self.policy, part, has_few_choices)

    def takes_answers(self, at: datetime) -> bool:
        is_open = rules.takes_answers(self.sheet.policy, self.sheet.grade.terms, self.policy, at)
        return is_open and not self.sheet.assignment.course.frozen_at
