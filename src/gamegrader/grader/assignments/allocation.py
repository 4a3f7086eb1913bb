"""Giving each student an instance: in the band of difficulty, and unlike any classmate's."""

import hmac
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gamegrader.generators.registry import NoInstance
from gamegrader.grader.assignments import generation
from gamegrader.grader.assignments.generation import (
    MOST_REPEATS_IN_A_ROW,
    InstanceSpec,
    SolvedInstance,
    UnfitQuestion,
)
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Instance, Member, Question
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper
from gamegrader.solvers import OverBudget

BAND_SAMPLE = 40
ROUNDS_A_RIGHT_ANSWER, FEWEST_ROUNDS = 4, 10
DERIVED_NUMBERS = 10_000

Result = TypeVar("Result")


class AllocatedInstance(NamedTuple):
    solved: SolvedInstance
    version: int | None = None
    secret_number: int | None = None


@dataclass
class AllocationRequest:
    question: Question
    students: Sequence[Member]
    taken: Sequence[str] = ()
    """The `likeness` of every instance issued so far, which new ones should not repeat."""
    replacing: Mapping[int, Instance] = field(default_factory=dict)
    """By member id: the instances that a reissue replaces."""
    shared: Mapping[int, Instance] = field(default_factory=dict)
    """By member id: their instance of the question that `same_instance_as` names."""


@dataclass
class Allocation:
    instances: dict[int, AllocatedInstance]
    band: list[int] | None = None
    repeats: int = 0
    """How many students got a classmate's instance, since there were too few."""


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

    def allocate(self, requests: Sequence[AllocationRequest]) -> dict[str, Allocation]:
        """Allocate each question, by slug. One that shares a position must come after the one that has it."""
        self.steps = sum(map(_expected_steps, requests))
        allocations: dict[str, Allocation] = {}
        for request in requests:
            question = request.question
            spec = InstanceSpec(question.problem, list(question.weights), question.options, question.band)
            try:
                if question.same_instance_as:
                    allocation = self._shared(spec, request, allocations.get(question.same_instance_as))
                else:
                    allocation = (self._written if question.versions else self._generated)(spec, request)
                if question.mastery and not question.id:
                    self._check_has_enough(spec._replace(band=allocation.band), question)
            except (UnfitQuestion, NoInstance, OverBudget) as error:
                raise CannotIssue(question, error) from None
            allocations[question.slug] = allocation
        return allocations

    def _written(self, spec: InstanceSpec, request: AllocationRequest) -> Allocation:
        """Give each student the written version that their secret number picks."""
        versions = list(self.mapper(partial(generation.solve, spec), request.question.versions or []))
        allocation, taken, count = Allocation({}), set(request.taken), len(versions)
        secret = partial(secret_number, self.course_secret, self.assignment, self.secret_digits)
        for student in filter(None, self._with_progress(request.students or [None])):
            number = secret(student.student_id) if count > 1 else None
            version, old = (number or 0) % count, request.replacing.get(student.id)
            if old and old.content == versions[(old.version or 0) % count].content:
                # The versions are as they were, so a new instance must be another of them.
                version, number = ((old.version or 0) + 1) % count, None
            # Once the values have run out for one student, they have for the rest.
            rounds = range(1 if allocation.repeats else MOST_REPEATS_IN_A_ROW)
            seeds = (self._student_seed(request, student, round_number) for round_number in rounds)
            solved = generation.personalise(spec, versions[version], seeds, taken)
            allocation.repeats += solved.likeness in taken and solved.likeness != versions[version].likeness
            taken.add(solved.likeness)
            allocation.instances[student.id] = AllocatedInstance(solved, version, number)
        return allocation

    def _shared(self, spec: InstanceSpec, request: AllocationRequest, owner: Allocation | None) -> Allocation:
        """Ask each student about the position of their instance of another question, stored or new."""
        stored, new = request.shared, owner.instances if owner else {}
        ids = [student.id for student in request.students if student.id in new or student.id in stored]
        positions = [(new[id_].solved if id_ in new else stored[id_]).data for id_ in ids]
        instances = {}
        for member_id, solved in zip(ids, self._map(generation.share, spec, positions), strict=True):
            source = new.get(member_id) or stored[member_id]
            instances[member_id] = AllocatedInstance(solved, source.version, source.secret_number)
        return Allocation(instances)

    def _generated(self, spec: InstanceSpec, request: AllocationRequest) -> Allocation:
        """Draw an instance for each student, and draw again for those who got a classmate's."""
        spec, taken = spec._replace(band=spec.band or self._band(spec, request.question)), set(request.taken)
        if not request.students:
            # With nobody enrolled yet, a question that cannot be drawn must still be refused now.
            list(self._map(generation.draw, spec, [self._seed(request.question.slug, "trial")]))
        instances: dict[int, AllocatedInstance] = {}
        waiting, round_number, repeats_in_a_row = list(request.students), 0, 0
        while waiting and repeats_in_a_row < MOST_REPEATS_IN_A_ROW:
            self.steps += len(waiting) if round_number else 0
            seeds, again = [self._student_seed(request, student, round_number) for student in waiting], []
            for student, solved in zip(waiting, self._map(generation.draw, spec, seeds), strict=True):
                instances[student.id] = AllocatedInstance(solved)
                if solved.likeness in taken:
                    again.append(student)
                repeats_in_a_row = repeats_in_a_row + 1 if solved.likeness in taken else 0
                taken.add(solved.likeness)
            waiting, round_number = again, round_number + 1
        return Allocation(instances, spec.band, len(waiting))

    def _check_has_enough(self, spec: InstanceSpec, question: Question) -> None:
        """For content that is not stored yet. A student must not run out of instances."""
        needed = ROUNDS_A_RIGHT_ANSWER * (question.mastery or 0) + FEWEST_ROUNDS
        for version in question.versions or [None]:
            taken = set[str]()
            for number in range(needed):
                self.progress(self.steps_done, self.steps)
                taken.add(generation.unlike(spec, version, self._seed(question.slug, number), taken).likeness)
                if len(taken) <= number:
                    raise UnfitQuestion(
                        f"this mastery needs {needed} different instances, and there are only {number}"
                    )

    def _band(self, spec: InstanceSpec, question: Question) -> list[int]:
        """The range of difficulty of the middle half of a sample."""
        seeds = [self._seed(question.slug, "sample", number) for number in range(BAND_SAMPLE)]
        sample = sorted(self._map(generation.sample_difficulty, spec, seeds))
        return [sample[BAND_SAMPLE // 4], sample[-1 - BAND_SAMPLE // 4]]

    def _map(self, step: Callable[..., Result], spec: InstanceSpec, inputs: list[Any]) -> Iterator[Result]:
        return self._with_progress(self.mapper(partial(step, spec), inputs))

    def _with_progress(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.steps_done += 1
            self.progress(self.steps_done, self.steps)
            yield result

    def _student_seed(self, request: AllocationRequest, student: Member, round_number: int) -> str:
        old = request.replacing.get(student.id)
        return self._seed(request.question.slug, student.student_key, old.id if old else 0, round_number)

    def _seed(self, *names: object) -> str:
        return seed(self.course_secret, self.assignment, *names)


def secret_number(course_secret: str, assignment: str, places: Sequence[int], student_id: str) -> int:
    """The number that picks a student's version: digits of their id or, failing those, a hash of it."""
    digits = re.findall("[0-9]", student_id)
    if places and max(places) <= len(digits):
        return int("".join(digits[place - 1] for place in places))
    limit: int = 10 ** len(places) if places else DERIVED_NUMBERS
    return int(seed(course_secret, assignment, "", student_id.casefold()), 16) % limit


def seed(course_secret: str, *names: object) -> str:
    return hmac.new(course_secret.encode(), json.dumps(names).encode(), "sha256").hexdigest()


def _expected_steps(request: AllocationRequest) -> int:
    samples_band = request.question.options is not None and not request.question.band
    return max(len(request.students), 1) + BAND_SAMPLE * samples_band
