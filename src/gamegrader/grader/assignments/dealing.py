"""Giving each student an instance: in the band of difficulty, and unlike any classmate's."""

import hmac
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gamegrader.grader.assignments import drawing
from gamegrader.grader.assignments.drawing import Drawn, Recipe
from gamegrader.grader.assignments.models import Question
from gamegrader.grader.courses.models import Member
from gamegrader.grader.jobs.queue import Progress

BAND_SAMPLE = 40
MOST_REPEATS_IN_A_ROW = 200
DERIVED_NUMBERS = 10_000

Result = TypeVar("Result")
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


class Hand(NamedTuple):
    member_id: int
    drawn: Drawn
    secret_number: int | None = None


@dataclass
class Deal:
    band: list[int] | None = None
    hands: list[Hand] = field(default_factory=list)
    repeats: int = 0


@dataclass
class Dealer:
    course_secret: str
    assignment: str
    secret_digits: list[int]
    progress: Progress
    mapper: Mapper = map
    steps: int = 0
    steps_done: int = 0

    def expect(self, question: Question, students: Sequence[Member]) -> None:
        """Count a question's work into the total that progress is measured against."""
        sample = 0 if question.band else BAND_SAMPLE
        self.steps += len(question.versions) if question.versions else sample + max(len(students), 1)

    def deal(self, question: Question, students: Sequence[Member], taken: Iterable[str] = ()) -> Deal:
        recipe = Recipe(question.problem, list(question.weights), question.options, question.band)
        if question.versions:
            return self._versions(recipe, question.versions, students)
        if not recipe.band:
            recipe = recipe._replace(band=self._band(recipe, question))
        if not students:
            # With nobody enrolled yet, a question that cannot be drawn must still be refused now.
            list(self._each(partial(drawing.draw, recipe), [self._seed(question.slug, "trial")]))
        return self._generated(recipe, question, students, set(taken))

    def secret_number(self, student_id: str) -> int:
        digits = re.findall("[0-9]", student_id)
        if self.secret_digits and max(self.secret_digits) <= len(digits):
            return int("".join(digits[place - 1] for place in self.secret_digits))
        limit: int = 10 ** len(self.secret_digits) if self.secret_digits else DERIVED_NUMBERS
        return int(self._seed("", student_id.casefold()), 16) % limit

    def _versions(self, recipe: Recipe, versions: list[Any], students: Sequence[Member]) -> Deal:
        solved = list(self._each(partial(drawing.solve, recipe), versions))
        numbers = {s.id: self.secret_number(s.student_id) if len(solved) > 1 else None for s in students}
        return Deal(
            hands=[Hand(who, solved[(number or 0) % len(solved)], number) for who, number in numbers.items()]
        )

    def _band(self, recipe: Recipe, question: Question) -> list[int]:
        """The middle half of a sample."""
        seeds = [self._seed(question.slug, "sample", number) for number in range(BAND_SAMPLE)]
        sample = sorted(self._each(partial(drawing.sample_difficulty, recipe), seeds))
        return [sample[BAND_SAMPLE // 4], sample[-1 - BAND_SAMPLE // 4]]

    def _generated(
        self, recipe: Recipe, question: Question, students: Sequence[Member], taken: set[str]
    ) -> Deal:
        hands: dict[int, Hand] = {}
        waiting, round_number, repeats_in_a_row = list(students), 0, 0
        while waiting and repeats_in_a_row < MOST_REPEATS_IN_A_ROW:
            self.steps += len(waiting) if round_number else 0
            seeds = [self._seed(question.slug, student.student_key, round_number) for student in waiting]
            again = []
            for student, drawn in zip(waiting, self._each(partial(drawing.draw, recipe), seeds), strict=True):
                hands[student.id] = Hand(student.id, drawn)
                if drawn.likeness in taken:
                    again.append(student)
                repeats_in_a_row = repeats_in_a_row + 1 if drawn.likeness in taken else 0
                taken.add(drawn.likeness)
            waiting, round_number = again, round_number + 1
        return Deal(recipe.band, list(hands.values()), len(waiting))

    def _each(self, function: Callable[[Any], Result], items: Sequence[Any]) -> Iterator[Result]:
        for result in self.mapper(function, items):
            self.steps_done += 1
            self.progress(self.steps_done, self.steps)
            yield result

    def _seed(self, *names: object) -> str:
        message = json.dumps([self.assignment, *names])
        return hmac.new(self.course_secret.encode(), message.encode(), "sha256").hexdigest()
