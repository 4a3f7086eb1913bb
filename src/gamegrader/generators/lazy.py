"""Three students who do not work. A type on which they do well is not measuring anything."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from gamegrader.generators.documents import Document, Figure, to_text
from gamegrader.generators.marking import mark, model_answer, weighted
from gamegrader.generators.notation import Notation, Unreadable
from gamegrader.generators.problem import Problem

ATTEMPTS = 3
LONGEST_MENTION = 6

Answers = dict[str, str]


def lazy_scores(problems: Sequence[Problem]) -> dict[str, Fraction]:
    """What each lazy student averages over a class that was given these instances."""
    weights, rng = problems[0].weights, Random(0)
    keys = [{name: model_answer(problem, name) for name in weights} for problem in problems]
    commonest = {name: Counter(key[name] for key in keys).most_common(1)[0][0] for name in weights}
    students: dict[str, Callable[[int], dict[str, Fraction]]] = {
        "commonest answer": lambda seat: _scores(problems[seat], commonest),
        "copies a neighbour": lambda seat: _scores(problems[seat], keys[seat - 1]),
        "guesses and reads feedback": lambda seat: _guess(problems[seat], rng),
    }
    seats = range(len(problems))
    return {
        title: sum((weighted(student(seat), weights) for seat in seats), Fraction(0)) / len(seats)
        for title, student in students.items()
    }


def _scores(problem: Problem, answers: Answers) -> dict[str, Fraction]:
    return {name: mark(problem, name, answers).score for name in problem.weights}


def _guess(problem: Problem, rng: Random) -> dict[str, Fraction]:
    notations = {name: problem.ask(name).notation for name in problem.weights}
    tried = {name: [notation.guess(rng)] for name, notation in notations.items()}
    best = dict.fromkeys(notations, Fraction(0))
    for _ in range(ATTEMPTS):
        answers = {name: notations[name].write(values[-1]) for name, values in tried.items()}
        for name, notation in notations.items():
            outcome = mark(problem, name, answers)
            best[name] = max(best[name], outcome.score)
            if outcome.score < 1 and not problem.ask(name).has_few_choices:
                mentioned = list(_mentions(notation, outcome.hint, problem.statement()))
                tried[name].append(_next_guess(notation, tried[name], mentioned, rng))
    return best


def _next_guess(notation: Notation[Any], tried: list[Any], mentioned: list[Any], rng: Random) -> Any:
    if isinstance(tried[-1], frozenset):
        named = frozenset().union(*mentioned)
        changed = (tried[-1] - named) | named.difference(*tried)
        return changed if changed and changed not in tried else changed | notation.guess(rng)
    fresh = [value for value in mentioned if value not in tried]
    return rng.choice(fresh) if fresh else notation.guess(rng)


def _mentions(notation: Notation[Any], hint: Document, statement: Document) -> Iterator[Any]:
    """What each word, or short run from number to number, reads as. In a picture only what is new counts."""
    known = {word for block in statement if isinstance(block, Figure) for word in _words(block.description())}
    for block in hint:
        if isinstance(block, Figure):
            words = [word for word in _words(block.description()) if word not in known]
        else:
            words = _words(to_text([block]))
        numbers = [index for index, word in enumerate(words) if re.search(r"\d", word)]
        runs = [words[a : b + 1] for a, b in combinations(numbers, 2) if b - a < LONGEST_MENTION]
        for text in dict.fromkeys([*words, *map(" ".join, runs)]):
            with suppress(Unreadable):
                yield notation.read(text)


def _words(text: str) -> list[str]:
    return [word.strip(".,;:") for word in text.split()]
