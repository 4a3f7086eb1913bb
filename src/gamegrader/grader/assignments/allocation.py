"""Giving each student an instance: in the band of difficulty, and unlike any classmate's."""

import hmac
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from gamegrader.generators.registry import NoInstance
from gamegrader.grader.assignments import generation
from gamegrader.grader.assignments.generation import InstanceSpec, SolvedInstance, UnfitQuestion
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Instance, Member, Question
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper
from gamegrader.solvers import OverBudget

BAND_SAMPLE = 40
MOST_REPEATS_IN_A_ROW = 200
DERIVED_NUMBERS = 10_000

Result = TypeVar("Result")


class AllocatedInstance(NamedTuple):
    drawn: SolvedInstance
    version: int | None = None
    secret_number: int | None = None


@dataclass
class AllocationRequest:
    question: Question
    students: Sequence[Member]
    taken: Sequence[str] = ()
    """The likeness of every instance issued so far."""
    replacing: Mapping[int, Instance] = field(default_factory=dict)
    """By member id, in a reissue."""
    shared: Mapping[int, Instance] = field(default_factory=dict)
    """By member id: what they already have of the question whose position this one shares."""


@dataclass
class Allocation:
    hands: dict[int, AllocatedInstance]
    band: list[int] | None = None
    repeats: int = 0


class CannotIssue(Refusal):
    def __init__(self, question: Question, cause: Exception) -> None:
        super().__init__(f"{question.slug} cannot be issued: {cause}")
        self.position, self.cause = question.position, cause


@dataclass
class Allocator:
    course_secret: str
    assignment: str
    secret_digits: list[int]
    progress: Progress
    mapper: Mapper = map
    steps: int = 0
    steps_done: int = 0

    def deal(self, needs: Sequence[AllocationRequest]) -> dict[str, Allocation]:
        """By question id. A question that shares a position must come after the one that has it."""
        self.steps = sum(
            max(len(need.students), 1) + BAND_SAMPLE * _lacks_band(need.question) for need in needs
        )
        allocations: dict[str, Allocation] = {}
        for need in needs:
            question = need.question
            recipe = InstanceSpec(question.problem, list(question.weights), question.options, question.band)
            try:
                if question.same_instance_as:
                    allocations[question.slug] = self._shared(
                        recipe, need, allocations.get(question.same_instance_as)
                    )
                else:
                    allocations[question.slug] = (self._written if question.versions else self._generated)(
                        recipe, need
                    )
            except (UnfitQuestion, NoInstance, OverBudget) as error:
                raise CannotIssue(question, error) from None
        return allocations

    def _written(self, recipe: InstanceSpec, need: AllocationRequest) -> Allocation:
        versions = need.question.versions or []
        solved = list(self.mapper(partial(generation.solve, recipe), versions))
        deal, taken = Allocation({}), set(need.taken)
        for student in self._counted(need.students or [None]):
            if not student:
                continue
            own_number = secret_number(
                self.course_secret, self.assignment, self.secret_digits, student.student_id
            )
            number = own_number if len(versions) > 1 else None
            version, old = (number or 0) % len(versions), need.replacing.get(student.id)
            if old and old.content == solved[(old.version or 0) % len(versions)].content:
                # The versions are as they were, so a new instance must be another of them.
                version, number = ((old.version or 0) + 1) % len(versions), None
            # Once the values have run out for one student, they have for the rest.
            rounds = range(1 if deal.repeats else MOST_REPEATS_IN_A_ROW)
            seeds = (self._own_seed(need, student, round_number) for round_number in rounds)
            own = generation.personalise(recipe, solved[version], seeds, taken)
            deal.repeats += own.likeness in taken and own.likeness != solved[version].likeness
            taken.add(own.likeness)
            deal.hands[student.id] = AllocatedInstance(own, version, number)
        return deal

    def _shared(self, recipe: InstanceSpec, need: AllocationRequest, source: Allocation | None) -> Allocation:
        origins = {who: (one.data, one.version, one.secret_number) for who, one in need.shared.items()}
        if source:
            origins |= {who: (drawn.data, *rest) for who, (drawn, *rest) in source.hands.items()}  # type: ignore[misc]
        ids = [student.id for student in need.students if student.id in origins]
        solved = self._counted(
            self.mapper(partial(generation.share, recipe), [origins[who][0] for who in ids])
        )
        return Allocation(
            {who: AllocatedInstance(drawn, *origins[who][1:]) for who, drawn in zip(ids, solved, strict=True)}
        )

    def _generated(self, recipe: InstanceSpec, need: AllocationRequest) -> Allocation:
        recipe = recipe._replace(band=recipe.band or self._band(recipe, need.question))
        draw, taken = partial(generation.draw, recipe), set(need.taken)
        if not need.students:
            # With nobody enrolled yet, a question that cannot be drawn must still be refused now.
            list(self._counted(self.mapper(draw, [self._seed(need.question.slug, "trial")])))
        hands: dict[int, AllocatedInstance] = {}
        waiting, round_number, repeats_in_a_row = list(need.students), 0, 0
        while waiting and repeats_in_a_row < MOST_REPEATS_IN_A_ROW:
            self.steps += len(waiting) if round_number else 0
            seeds, again = [self._own_seed(need, student, round_number) for student in waiting], []
            for student, drawn in zip(waiting, self._counted(self.mapper(draw, seeds)), strict=True):
                hands[student.id] = AllocatedInstance(drawn)
                if drawn.likeness in taken:
                    again.append(student)
                repeats_in_a_row = repeats_in_a_row + 1 if drawn.likeness in taken else 0
                taken.add(drawn.likeness)
            waiting, round_number = again, round_number + 1
        return Allocation(hands, recipe.band, len(waiting))

    def _band(self, recipe: InstanceSpec, question: Question) -> list[int]:
        """The middle half of a sample."""
        seeds = [self._seed(question.slug, "sample", number) for number in range(BAND_SAMPLE)]
        sample = sorted(self._counted(self.mapper(partial(generation.sample_difficulty, recipe), seeds)))
        return [sample[BAND_SAMPLE // 4], sample[-1 - BAND_SAMPLE // 4]]

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.steps_done += 1
            self.progress(self.steps_done, self.steps)
            yield result

    def _own_seed(self, need: AllocationRequest, student: Member, round_number: int) -> str:
        old = need.replacing.get(student.id)
        return self._seed(need.question.slug, student.student_key, old.id if old else 0, round_number)

    def _seed(self, *names: object) -> str:
        return _seed(self.course_secret, self.assignment, *names)


def secret_number(course_secret: str, assignment: str, places: Sequence[int], student_id: str) -> int:
    digits = re.findall("[0-9]", student_id)
    if places and max(places) <= len(digits):
        return int("".join(digits[place - 1] for place in places))
    limit: int = 10 ** len(places) if places else DERIVED_NUMBERS
    return int(_seed(course_secret, assignment, "", student_id.casefold()), 16) % limit


def _seed(course_secret: str, *names: object) -> str:
    return hmac.new(course_secret.encode(), json.dumps(names).encode(), "sha256").hexdigest()


def _lacks_band(question: Question) -> bool:
    return question.options is not None and not question.band
