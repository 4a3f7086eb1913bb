"""The problem types and practice games of every plug-in, by name."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from inspect import getdoc
from random import Random
from typing import Any

from gamegrader.generators.budget import within_budget
from gamegrader.generators.plugins import BUILT_IN, by_name, load_plugins
from gamegrader.generators.practice import PracticeGame
from gamegrader.generators.problem import Problem, in_words

MAX_DRAWS = 5_000


class UnknownProblem(ValueError):
    pass


class NoInstance(ValueError):
    """The options leave the type nothing that it is willing to ask."""


@cache
def problem_types() -> dict[str, type[Problem]]:
    kinds = (kind for plugin in load_plugins() for kind in plugin.subclasses(Problem, "name"))
    return dict(sorted(by_name("problem type", ((kind.name, kind) for kind in kinds)).items()))


@cache
def practice_games() -> dict[str, type[PracticeGame]]:
    """Each game, by the name of the problem type that draws its starting positions."""
    games = (game for plugin in load_plugins() for game in plugin.subclasses(PracticeGame, "problem"))
    return by_name("practice game", ((game.problem, game) for game in games))


def built_in() -> list[type[Problem]]:
    return [kind for kind in problem_types().values() if kind.__module__.startswith(BUILT_IN)]


def problem_type(name: str) -> type[Problem]:
    if name not in problem_types():
        raise UnknownProblem(f"there is no problem type “{name}”{nearest(name, problem_types())}")
    return problem_types()[name]


def title(name: str) -> str:
    """A type's title, even if its plug-in has been removed. A subclass does not take its parent's."""
    return str(vars(problem_types().get(name, Problem)).get("title") or in_words(name))


def part_title(name: str, part: str) -> str:
    return problem_types().get(name, Problem).part_titles.get(part) or in_words(part)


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
        "title": title(kind.name),
        "version": kind.version,
        "summary": (getdoc(kind) or "").partition("\n")[0],
        "parts": list(kind.weights),
        "options": kind.Options.model_json_schema()["properties"],
        "fields": kind.model_json_schema()["properties"],
        "generates": generates(kind),
        "guessable": guessable,
    }
