"""Three students who do not work. A type on which they do well is not measuring anything."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Any

from gamegrader.generators.conformance.samples import Answers, Sample
from gamegrader.generators.documents import Document, Figure, to_text
from gamegrader.generators.marking import weighted
from gamegrader.generators.notation import Notation, Unreadable

ATTEMPTS = 3
LONGEST_MENTION = 6


def lazy_scores(samples: Sequence[Sample], weights: Mapping[str, Fraction | int]) -> dict[str, Fraction]:
    """What each lazy student averages over a class that was given these instances."""
    rng, indices = Random(0), range(len(samples))
    commonest = {
        name: Counter(sample.keys[name] for sample in samples).most_common(1)[0][0] for name in weights
    }
    students: dict[str, Callable[[int], dict[str, Fraction]]] = {
        "commonest answer": lambda index: _scores(samples[index], commonest),
        "copies a neighbour": lambda index: _scores(samples[index], samples[index - 1].keys),
        "guesses and reads feedback": lambda index: _guess(samples[index], rng),
    }
    return {
        title: sum((weighted(student(index), weights) for index in indices), Fraction(0)) / len(samples)
        for title, student in students.items()
    }


def _scores(sample: Sample, answers: Answers) -> dict[str, Fraction]:
    return {name: sample.mark(name, answers).score for name in sample.keys}


def _guess(sample: Sample, rng: Random) -> dict[str, Fraction]:
    parts, statement = {name: sample.problem.ask(name) for name in sample.keys}, sample.problem.statement()
    tried = {name: [part.notation.guess(rng)] for name, part in parts.items()}
    best = dict.fromkeys(parts, Fraction(0))
    for _ in range(ATTEMPTS):
        answers = {name: parts[name].notation.write(values[-1]) for name, values in tried.items()}
        for name, part in parts.items():
            outcome = sample.mark(name, answers)
            best[name] = max(best[name], outcome.score)
            if outcome.score < 1 and not part.has_few_choices:
                mentioned = list(_mentions(part.notation, outcome.hint, statement))
                tried[name].append(_next_guess(part.notation, tried[name], mentioned, rng))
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
