"""Drawing and solving one instance. This runs in a pool of processes, so it takes and gives plain data."""

from collections.abc import Container, Iterable
from random import Random
from typing import Any, NamedTuple

from pydantic import ValidationError

from gamegrader.generators import Problem, registry
from gamegrader.generators.documents import to_html
from gamegrader.generators.marking import full_marks, mark, model_answer
from gamegrader.grader.support.hashing import digest

MOST_DRAWS_FOR_BAND = 200
MOST_REPEATS_IN_A_ROW = 200


class UnfitQuestion(Exception):
    """The question cannot be issued as it stands."""


class InstanceSpec(NamedTuple):
    problem: str
    parts: list[str]
    options: dict[str, Any] | None
    band: list[int] | None


class SolvedInstance(NamedTuple):
    data: dict[str, Any]
    problem_version: int
    fingerprint: str
    content: str
    likeness: str
    difficulty: int
    keys: dict[str, str]

    def columns(self) -> dict[str, Any]:
        """Its values for an `Instance`."""
        return {name: value for name, value in self._asdict().items() if name != "keys"}

    def keys_to_store(self) -> dict[tuple[str, int, str], str]:
        return {(self.fingerprint, self.problem_version, part): key for part, key in self.keys.items()}


def sample_difficulty(spec: InstanceSpec, seed: str) -> int:
    return _generate(spec, seed).difficulty()


def draw(spec: InstanceSpec, seed: str) -> SolvedInstance:
    """Generate and solve an instance whose difficulty is in the band."""
    least, greatest = spec.band or (0, 0)
    difficulties = []
    for number in range(MOST_DRAWS_FOR_BAND):
        problem = _generate(spec, f"{seed}/{number}")
        difficulties.append(problem.difficulty())
        if least <= difficulties[-1] <= greatest:
            return _solve_and_verify(problem, spec.parts)
    raise UnfitQuestion(
        f"none of {len(difficulties)} draws has a difficulty from {least} to {greatest}; "
        f"theirs run from {min(difficulties)} to {max(difficulties)}"
    )


def solve(spec: InstanceSpec, data: dict[str, Any]) -> SolvedInstance:
    """Solve a written version. Its `content` is of the stored fields, so a new field loses no correction."""
    solved = _solve_and_verify(registry.problem_type(spec.problem).model_validate(data), spec.parts)
    return solved._replace(content=fingerprint(spec.problem, data))


def share(spec: InstanceSpec, source: dict[str, Any]) -> SolvedInstance:
    """Solve this type's instance on the position of another type's."""
    try:
        return _solve_and_verify(registry.problem_type(spec.problem).sharing(source), spec.parts)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise UnfitQuestion(f"the shared position does not suit it: {cause}") from None


def personalise(
    spec: InstanceSpec, written: SolvedInstance, seeds: Iterable[str], taken: Container[str]
) -> SolvedInstance:
    """A student's copy of a written version, with values drawn again while a classmate has the same."""
    copy = problem = registry.problem_type(spec.problem).model_validate(written.data)
    for seed in seeds:
        copy = problem.personalised(Random(seed))
        if likeness(copy) == written.likeness or likeness(copy) not in taken:
            break
    return (
        written if copy is problem else _solve_and_verify(copy, spec.parts)._replace(content=written.content)
    )


def unlike(
    spec: InstanceSpec, version: dict[str, Any] | None, seed: str, taken: Container[str]
) -> SolvedInstance:
    """A generated instance, or a copy of a written version. It is `taken` only if no other can be found."""
    seeds = (f"{seed}/{number}" for number in range(MOST_REPEATS_IN_A_ROW))
    if version is not None:
        return personalise(spec, solve(spec, version), seeds, taken)
    for each in seeds:
        if (solved := draw(spec, each)).likeness not in taken:
            break
    return solved


def likeness(problem: Problem) -> str:
    """A digest that is equal for instances which are the same question in another form."""
    return digest(problem.name, problem.canonical())


def _generate(spec: InstanceSpec, seed: str) -> Problem:
    kind = registry.problem_type(spec.problem)
    return registry.generate(kind, kind.Options.model_validate(spec.options), seed)


def _solve_and_verify(problem: Problem, parts: list[str]) -> SolvedInstance:
    """Solve, mark and render an instance, so that whatever would fail does so before it is issued."""
    keys = {part: model_answer(problem, part) for part in parts}
    for part, key in keys.items():
        if (status := mark(problem, part, keys, key=key).status) != full_marks(problem, part):
            raise UnfitQuestion(f"the model answer to “{part}” would be {status}")
    to_html(problem.statement())
    data = problem.model_dump(mode="json")
    content = fingerprint(problem.name, data)
    return SolvedInstance(
        data, problem.version, content, content, likeness(problem), problem.difficulty(), keys
    )


def fingerprint(problem: str, data: dict[str, Any]) -> str:
    return digest(problem, data)
