"""Typed text as an answer that can be stored, whether a student typed it or staff did."""

from collections.abc import Mapping, Sequence

from gamegrader.generators import Problem, marking
from gamegrader.generators.marking import Outcome, Reading, Status
from gamegrader.generators.notation import People
from gamegrader.grader.assignments.snapshots import (
    InstanceSnapshot,
)
from gamegrader.grader.db.models import Instance
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type


def identity(
    instance: Instance | InstanceSnapshot, part: str, meaning: str, files: Sequence[str] = ()
) -> str:
    """Equal for the same answer to the same question, however it was spelt or its choices were shuffled."""
    drawn = map(instance.data.get, problem_type(instance.question.problem).drawn_fields)
    return digest(instance.content, part, meaning, list(files), *filter(None, drawn))


def read(
    instance: InstanceSnapshot, problem: Problem, part: str, raw: str, files: Sequence[str] = ()
) -> tuple[Reading | Outcome, str]:
    """How the text is read, and the answer's identity."""
    reading = marking.read(problem, part, raw, instance.question.precision)
    meaning = reading.identity if isinstance(reading, Reading) else f"unread {' '.join(raw.split())}"
    return reading, identity(instance, part, meaning, files)


def is_unreadable(reading: Reading | Outcome) -> bool:
    return isinstance(reading, Outcome) and reading.status == Status.UNREADABLE


def people_named(problem: Problem, part: str, reading: Reading | Outcome) -> Sequence[str]:
    is_group = isinstance(problem.ask(part).notation, People)
    return reading.value if is_group and isinstance(reading, Reading) else ()


def context(problem: Problem, part: str, current: Mapping[str, str]) -> dict[str, str]:
    """The answers, as they now stand, to the parts that this one follows."""
    return {earlier: current[earlier] for earlier in problem.ask(part).follows if earlier in current}
