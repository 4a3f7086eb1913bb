"""Problem types by name: our own, and those of the entry point group `gamegrader.problems`."""

import logging
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from inspect import getdoc
from pkgutil import walk_packages
from random import Random
from typing import Any

from gamegrader.generators import games
from gamegrader.generators.budget import within_budget
from gamegrader.generators.problem import Problem

log = logging.getLogger(__name__)

MAX_DRAWS = 5_000


class UnknownProblem(ValueError):
    pass


class NoInstance(ValueError):
    """The options leave the type nothing that it is willing to ask."""


@cache
def problem_types() -> dict[str, type[Problem]]:
    types = {kind.name: kind for kind in built_in()}
    for entry in entry_points(group="gamegrader.problems"):
        # One broken plugin must not stop every other question from being marked.
        try:
            kind = entry.load()
            if not issubclass(kind, Problem) or kind.name in types:
                raise TypeError("it is not a Problem with a name of its own")
            types[kind.name] = kind
        except Exception as error:
            log.warning("The problem type %s was not loaded: %s", entry.value, error)
    return dict(sorted(types.items()))


def built_in() -> Iterator[type[Problem]]:
    for module in walk_packages(games.__path__, f"{games.__name__}."):
        for kind in vars(import_module(module.name)).values():
            is_type = isinstance(kind, type) and issubclass(kind, Problem) and "name" in vars(kind)
            if is_type and kind.__module__ == module.name:
                yield kind


def problem_type(name: str) -> type[Problem]:
    if name not in problem_types():
        raise UnknownProblem(f"there is no problem type “{name}”{nearest(name, problem_types())}")
    return problem_types()[name]


def nearest(name: str, names: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the likeliest one meant, or else all of them."""
    known = list(names)
    if close := get_close_matches(name[:200].lower(), known, n=1):
        return f"; did you mean “{close[0]}”?"
    return f"; there {'is' if len(known) == 1 else 'are'}: {', '.join(known)}" if known else ""


def generates(kind: type[Problem]) -> bool:
    return any("draw" in vars(base) for base in kind.__mro__ if base is not Problem)


def generate(kind: type[Problem], options: Problem.Options, seed: str) -> Problem:
    if not generates(kind):
        raise NoInstance(f"{kind.name} does not generate instances: the instructor writes them")
    rng = Random(seed)
    for _ in range(MAX_DRAWS):
        if (problem := within_budget(lambda: kind.draw(rng, options), None)) is not None:
            return problem
    raise NoInstance(f"{kind.name} found nothing worth asking in {MAX_DRAWS:,} draws with these options")


def describe(kind: type[Problem]) -> dict[str, Any]:
    guessable = kind.guessable and {"share": float(kind.guessable.share), "reason": kind.guessable.reason}
    return {
        "name": kind.name,
        "version": kind.version,
        "summary": (getdoc(kind) or "").partition("\n")[0],
        "parts": list(kind.weights),
        "options": kind.Options.model_json_schema()["properties"],
        "fields": kind.model_json_schema()["properties"],
        "generates": generates(kind),
        "guessable": guessable,
    }
