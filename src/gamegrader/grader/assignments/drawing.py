"""Drawing and solving one instance. This runs in a pool of processes, so it takes and gives plain data."""

import json
from collections.abc import Container, Iterable
from hashlib import sha256
from random import Random
from typing import Any, NamedTuple

from pydantic import ValidationError

from gamegrader.generators import Problem, registry
from gamegrader.generators.documents import to_html
from gamegrader.generators.marking import full_marks, mark, model_answer

MOST_DRAWS_FOR_BAND = 200


class Unfit(Exception):
    """The question cannot be issued as it stands."""


class Recipe(NamedTuple):
    problem: str
    parts: list[str]
    options: dict[str, Any] | None
    band: list[int] | None


class Drawn(NamedTuple):
    data: dict[str, Any]
    problem_version: int
    fingerprint: str
    content: str
    likeness: str
    difficulty: int
    keys: dict[str, str]


def sample_difficulty(recipe: Recipe, seed: str) -> int:
    return _generate(recipe, seed).difficulty()


def draw(recipe: Recipe, seed: str) -> Drawn:
    least, greatest = recipe.band or (0, 0)
    seen = []
    for number in range(MOST_DRAWS_FOR_BAND):
        problem = _generate(recipe, f"{seed}/{number}")
        seen.append(problem.difficulty())
        if least <= seen[-1] <= greatest:
            return _solved(problem, recipe.parts)
    raise Unfit(
        f"none of {len(seen)} draws has a difficulty from {least} to {greatest}; "
        f"theirs run from {min(seen)} to {max(seen)}"
    )


def solve(recipe: Recipe, data: dict[str, Any]) -> Drawn:
    """Its `content` names the version as stored, so corrections reach it though its type gains a field."""
    solved = _solved(registry.problem_type(recipe.problem).model_validate(data), recipe.parts)
    return solved._replace(content=fingerprint(recipe.problem, data))


def share(recipe: Recipe, source: dict[str, Any]) -> Drawn:
    """This type's instance on the position of another type's."""
    try:
        return _solved(registry.problem_type(recipe.problem).sharing(source), recipe.parts)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Unfit(f"the shared position does not suit it: {cause}") from None


def personalise(recipe: Recipe, written: Drawn, seeds: Iterable[str], taken: Container[str]) -> Drawn:
    """A copy that makes it another question, as drawn values do, is made again while a classmate has it."""
    own = problem = registry.problem_type(recipe.problem).model_validate(written.data)
    for seed in seeds:
        own = problem.personalised(Random(seed))
        if likeness(own) == written.likeness or likeness(own) not in taken:
            break
    return written if own is problem else _solved(own, recipe.parts)._replace(content=written.content)


def likeness(problem: Problem) -> str:
    return digest(problem.name, problem.canonical())


def _generate(recipe: Recipe, seed: str) -> Problem:
    kind = registry.problem_type(recipe.problem)
    return registry.generate(kind, kind.Options.model_validate(recipe.options), seed)


def _solved(problem: Problem, parts: list[str]) -> Drawn:
    """Whatever would fail on the page or at marking should fail now, before any student sees it."""
    keys = {name: model_answer(problem, name) for name in parts}
    for name, key in keys.items():
        if (status := mark(problem, name, keys, key=key).status) != full_marks(problem, name):
            raise Unfit(f"the model answer to “{name}” would be {status}")
    to_html(problem.statement())
    data = problem.model_dump(mode="json")
    own = fingerprint(problem.name, data)
    return Drawn(data, problem.version, own, own, likeness(problem), problem.difficulty(), keys)


def fingerprint(problem: str, data: dict[str, Any]) -> str:
    return digest(problem, data)


def digest(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]
