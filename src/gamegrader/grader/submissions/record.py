"""All that has been submitted for one instance, and what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import Part, Problem
from gamegrader.grader.assignments.models import Instance, Question
from gamegrader.grader.gradebook import rules
from gamegrader.grader.submissions.models import MARKED, Answer, Handling, Submission


@dataclass
class Record:
    instance: Instance
    submissions: Sequence[Submission]

    @property
    def question(self) -> Question:
        return self.instance.question

    @cached_property
    def problem(self) -> Problem:
        return self.instance.load()

    @cached_property
    def parts(self) -> dict[str, Part[Any]]:
        return {name: self.problem.ask(name) for name in self.question.weights}

    def answers(self, part: str, *handlings: Handling) -> list[Answer]:
        """Oldest first."""
        every = (answer for submission in self.submissions for answer in submission.answers)
        return [answer for answer in every if answer.part == part and answer.handling in handlings]

    def last_attempt(self, part: str) -> Answer | None:
        return next(reversed(self.answers(part, Handling.CHARGED, Handling.FREE)), None)

    def attempts_left(self, part: str) -> int:
        question, few_choices = self.question, bool(self.parts[part].notation.choices)
        allowed = rules.attempts_allowed(
            question.assignment.attempts, question.attempts, question.part_attempts.get(part), few_choices
        )
        return max(allowed - len(self.answers(part, Handling.CHARGED)), 0)

    def entries(self, part: str) -> list[rules.Entry]:
        marks = [
            (a.submission.batch_id, a.marks[-1] if a.marks else None) for a in self.answers(part, *MARKED)
        ]
        return [
            rules.Entry(batch, mark.status if mark else None, mark.score if mark else None)
            for batch, mark in marks
        ]


def records(db: Session, instances: Sequence[Instance]) -> list[Record]:
    found = select(Submission).where(Submission.instance_id.in_([instance.id for instance in instances]))
    submissions = db.scalars(found.order_by(Submission.id)).all()
    return [
        Record(instance, [s for s in submissions if s.instance_id == instance.id]) for instance in instances
    ]
