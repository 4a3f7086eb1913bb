"""Drawing and solving one instance. This runs in a pool of processes, so it takes and gives plain data."""

import json
from hashlib import sha256
from typing import Any, NamedTuple

from gamegrader.generators import Problem, registry
from gamegrader.generators.documents import to_html
from gamegrader.generators.marking import Status, mark, model_answer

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
    return _solved(registry.problem_type(recipe.problem).model_validate(data), recipe.parts)


def _generate(recipe: Recipe, seed: str) -> Problem:
    kind = registry.problem_type(recipe.problem)
    return registry.generate(kind, kind.Options.model_validate(recipe.options), seed)


def _solved(problem: Problem, parts: list[str]) -> Drawn:
    """Whatever would fail on the page or at marking should fail now, before any student sees it."""
    keys = {name: model_answer(problem, name) for name in parts}
    for name, key in keys.items():
        if (status := mark(problem, name, keys, key=key).status) != Status.CORRECT:
            raise Unfit(f"the model answer to “{name}” would be {status}")
    to_html(problem.statement())
    data = problem.model_dump(mode="json")
    fingerprint, likeness = (_digest(problem.name, value) for value in (data, problem.canonical()))
    return Drawn(data, problem.version, fingerprint, likeness, problem.difficulty(), keys)


def _digest(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]
