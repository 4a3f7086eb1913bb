"""Three students who do not work. A type on which they do well is not measuring anything."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from random import Random
from typing import Any

from gamegrader.generators.code import Program
from gamegrader.generators.conformance.samples import Answers, Sample
from gamegrader.generators.documents import Document, Figure, to_text
from gamegrader.generators.marking import Outcome, weighted
from gamegrader.generators.notation import Notation, Unreadable

ATTEMPTS = 3
LONGEST_MENTION = 6
GUESSER = "guesses and reads feedback"

_Read = Callable[[str], list[Any]]
"""Gives the value of a text, or no value."""


class _Readings:
    """Reads each text once in each notation. Hints repeat their words, and classmates share notations."""

    def __init__(self) -> None:
        self._readers: list[tuple[Notation[Any], _Read]] = []

    def reader(self, notation: Notation[Any]) -> _Read:
        # A notation need not be hashable.
        for known, read in self._readers:
            if known == notation:
                return read
        self._readers.append((notation, read := cache(partial(_values, notation))))
        return read


def _values(notation: Notation[Any], text: str) -> list[Any]:
    with suppress(Unreadable):
        return [notation.read(text)]
    return []


def lazy_scores(samples: Sequence[Sample], weights: Mapping[str, Fraction | int]) -> dict[str, Fraction]:
    """What each lazy student averages over a class that was given these instances."""
    rng, indices, readings = Random(0), range(len(samples)), _Readings()
    commonest = {
        name: Counter(sample.keys[name] for sample in samples).most_common(1)[0][0] for name in weights
    }
    students: dict[str, Callable[[int], dict[str, Fraction]]] = {
        "commonest answer": lambda index: _scores(samples[index], commonest),
        "copies a neighbour": lambda index: _scores(samples[index], samples[index - 1].keys),
        GUESSER: lambda index: _guess(samples[index], rng, readings),
    }
    return {
        title: sum((weighted(student(index), weights) for index in indices), Fraction(0)) / len(samples)
        for title, student in students.items()
    }


def _scores(sample: Sample, answers: Answers) -> dict[str, Fraction]:
    return {name: sample.mark(name, answers).score for name in sample.keys}


def _guess(sample: Sample, rng: Random, readings: _Readings) -> dict[str, Fraction]:
    parts, statement = {name: sample.problem.ask(name) for name in sample.keys}, sample.problem.statement()
    tried = {name: [part.notation.guess(rng)] for name, part in parts.items()}
    best, outcomes = dict.fromkeys(parts, Fraction(0)), dict[tuple[str, ...], Outcome]()
    known = {word for block in statement if isinstance(block, Figure) for word in _words(block.description())}
    for _ in range(ATTEMPTS):
        answers = {name: parts[name].notation.write(values[-1]) for name, values in tried.items()}
        for name, part in parts.items():
            if (asked := (name, *(answers.get(it, "") for it in (name, *part.follows)))) not in outcomes:
                outcomes[asked] = sample.mark(name, answers)
            outcome = outcomes[asked]
            best[name] = max(best[name], outcome.score)
            if outcome.score < 1 and not part.has_few_choices:
                # Nearly any word is Python, but none is an answer.
                hint = () if isinstance(part.notation, Program) else outcome.hint
                mentioned = list(_mentions(readings.reader(part.notation), hint, known))
                tried[name].append(_next_guess(part.notation, tried[name], mentioned, rng))
    return best


def _next_guess(notation: Notation[Any], tried: list[Any], mentioned: list[Any], rng: Random) -> Any:
    if isinstance(tried[-1], frozenset):
        named = frozenset().union(*mentioned)
        changed = (tried[-1] - named) | named.difference(*tried)
        return changed if changed and changed not in tried else changed | notation.guess(rng)
    fresh = [value for value in mentioned if value not in tried]
    return rng.choice(fresh) if fresh else notation.guess(rng)


def _mentions(read: _Read, hint: Document, known: set[str]) -> Iterator[Any]:
    """What each word, or short run from number to number, reads as. In a picture only what is new counts."""
    for block in hint:
        if isinstance(block, Figure):
            words = [word for word in _words(block.description()) if word not in known]
        else:
            words = _words(to_text([block]))
        numbers = [index for index, word in enumerate(words) if re.search(r"\d", word)]
        runs = [words[a : b + 1] for a, b in combinations(numbers, 2) if b - a < LONGEST_MENTION]
        for text in dict.fromkeys([*words, *map(" ".join, runs)]):
            yield from read(text)


def _words(text: str) -> list[str]:
    return [word.strip(".,;:") for word in text.split()]
