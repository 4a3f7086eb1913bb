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


def sample_difficulty(recipe: InstanceSpec, seed: str) -> int:
    return _generate(recipe, seed).difficulty()


def draw(recipe: InstanceSpec, seed: str) -> SolvedInstance:
    least, greatest = recipe.band or (0, 0)
    seen = []
    for number in range(MOST_DRAWS_FOR_BAND):
        problem = _generate(recipe, f"{seed}/{number}")
        seen.append(problem.difficulty())
        if least <= seen[-1] <= greatest:
            return _solved(problem, recipe.parts)
    raise UnfitQuestion(
        f"none of {len(seen)} draws has a difficulty from {least} to {greatest}; "
        f"theirs run from {min(seen)} to {max(seen)}"
    )


def solve(recipe: InstanceSpec, data: dict[str, Any]) -> SolvedInstance:
    """Its `content` names the version as stored, so corrections reach it though its type gains a field."""
    solved = _solved(registry.problem_type(recipe.problem).model_validate(data), recipe.parts)
    return solved._replace(content=fingerprint(recipe.problem, data))


def share(recipe: InstanceSpec, source: dict[str, Any]) -> SolvedInstance:
    """This type's instance on the position of another type's."""
    try:
        return _solved(registry.problem_type(recipe.problem).sharing(source), recipe.parts)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise UnfitQuestion(f"the shared position does not suit it: {cause}") from None


def personalise(
    recipe: InstanceSpec, written: SolvedInstance, seeds: Iterable[str], taken: Container[str]
) -> SolvedInstance:
    """A copy that makes it another question, as drawn values do, is made again while a classmate has it."""
    own = problem = registry.problem_type(recipe.problem).model_validate(written.data)
    for seed in seeds:
        own = problem.personalised(Random(seed))
        if likeness(own) == written.likeness or likeness(own) not in taken:
            break
    return written if own is problem else _solved(own, recipe.parts)._replace(content=written.content)


def likeness(problem: Problem) -> str:
    return digest(problem.name, problem.canonical())


def _generate(recipe: InstanceSpec, seed: str) -> Problem:
    kind = registry.problem_type(recipe.problem)
    return registry.generate(kind, kind.Options.model_validate(recipe.options), seed)


def _solved(problem: Problem, parts: list[str]) -> SolvedInstance:
    """Whatever would fail on the page or at marking should fail now, before any student sees it."""
    keys = {name: model_answer(problem, name) for name in parts}
    for name, key in keys.items():
        if (status := mark(problem, name, keys, key=key).status) != full_marks(problem, name):
            raise UnfitQuestion(f"the model answer to “{name}” would be {status}")
    to_html(problem.statement())
    data = problem.model_dump(mode="json")
    own = fingerprint(problem.name, data)
    return SolvedInstance(data, problem.version, own, own, likeness(problem), problem.difficulty(), keys)


def fingerprint(problem: str, data: dict[str, Any]) -> str:
    return digest(problem, data)
