"""What holds of reading in every part of every type, on its keys and on guesses."""

import re
from functools import cache
from itertools import combinations
from random import Random

import pytest

from gamegrader.generators import marking, registry
from gamegrader.generators.conformance import checks
from gamegrader.generators.games.general.order_notation import LineOrder
from gamegrader.generators.games.impartial.notation import BySize
from gamegrader.generators.games.matrix.notation import MixedStrategy, PayoffPair, Profile
from gamegrader.generators.games.pns.notation import Update
from gamegrader.generators.games.tiles.notation import TilesSlid
from gamegrader.generators.notation import Labelled, ListOf, Prose, Unreadable
from gamegrader.generators.notation.tokenizer import tokenize

# Python reads code itself.
TYPES = [name for name in registry.problem_types() if not name.startswith(("general.code", "code."))]
TRIES = 25
STRAYS = ["zebra", "7919", "§", "not", "x9", "⅐", "☃"]
LONGEST = 300


@cache
def answers(name):
    """Each part's key, and a guess, as typed."""
    found, rng = [], Random(name)
    for problem in checks.sample(registry.problem_types()[name], 2):
        for part in problem.weights:
            notation, key = problem.ask(part).notation, marking.model_answer(problem, part)
            if not isinstance(notation, Prose):
                texts = key, notation.write(notation.guess(rng))
                found += [(problem, part, notation, text) for text in texts if len(text) <= LONGEST]
    return found


def read_as(notation, text):
    try:
        value, left_out = notation.reading(text)
    except Unreadable:
        return None
    return notation.write(value), " ".join(left_out)


def some(rng, items):
    return rng.sample(items, min(len(items), TRIES))


@pytest.mark.parametrize("name", TYPES)
def test_whatever_is_added_is_used_or_shown_as_left_out_or_unreadable(name):
    rng = Random(name)
    for _, _, notation, text in answers(name):
        places = [(token.start, stray) for token in tokenize(text) for stray in STRAYS]
        for at, stray in some(rng, places):
            typed = f"{text[:at]} {stray} {text[at:]}"
            if reading := read_as(notation, typed):
                assert reading[0] != read_as(notation, text)[0] or stray in reading[1], typed


@pytest.mark.parametrize("name", TYPES)
def test_every_digit_and_letter_of_a_value_counts(name):
    rng = Random(name)
    for _, _, notation, text in answers(name):
        for at in some(rng, [match.start() for match in re.finditer("[0-8a-y]", text, re.IGNORECASE)]):
            typed = text[:at] + chr(ord(text[at]) + 1) + text[at + 1 :]
            # A path may be typed as its edges, so a node that is named twice is named once.
            if (reading := read_as(notation, typed)) and f"{typed[at]}->{typed[at]}" not in typed:
                assert reading[0] != read_as(notation, text)[0] or reading[1], typed


def labelled(notation, value):
    """The pattern of one entry and each label with its value, for a notation whose values have places."""
    match notation:
        case Update():
            return labelled(notation._pairs, value[1]) if not value[0] else None
        case Labelled():
            return "{}: {}", [(label, notation.item.write(one)) for label, one in value.items()]
        case BySize():
            return "g({}) = {}", list(enumerate(map(notation.item.write, value)))
        case MixedStrategy():
            return f"{notation.side} {{}} = {{}}", list(enumerate(map(notation.number.write, value), 1))
        case Profile() | PayoffPair():
            return "{} = {}", list(zip(("row", "column"), map(notation.row.write, value), strict=True))
        case TilesSlid():
            return "step {}: {}", list(enumerate(value or (), 1))
        case LineOrder():
            return "{}. {}", list(enumerate(map(notation.letter, value), 1))
        case ListOf():
            return "{}) {}", list(enumerate(map(notation.item.write, value), 1))
    return None


def entries(name):
    for problem, part, notation, text in answers(name):
        pattern, pairs = labelled(notation, notation.read(text)) or ("", ())
        if len(pairs) > 1:
            yield problem, part, notation, text, pattern, pairs


def typed(pattern, pairs):
    return "\n".join(pattern.format(*pair) for pair in pairs)


@pytest.mark.parametrize("name", TYPES)
def test_labelled_values_get_the_same_verdict_in_any_order(name):
    rng = Random(name)
    for problem, part, notation, text, pattern, pairs in entries(name):
        for order in (pairs, pairs[::-1], *(rng.sample(pairs, len(pairs)) for _ in range(5))):
            assert notation.read(typed(pattern, order)) == notation.read(text)
        marks = [marking.mark(problem, part, {part: one}) for one in (text, typed(pattern, pairs[::-1]))]
        assert marks[0] == marks[1]


@pytest.mark.parametrize("name", TYPES)
def test_swapping_two_unequal_values_changes_what_is_read(name):
    rng = Random(name)
    for _, _, notation, text, pattern, pairs in entries(name):
        unequal = [(a, b) for a, b in combinations(range(len(pairs)), 2) if pairs[a][1] != pairs[b][1]]
        for a, b in some(rng, unequal):
            swapped = list(pairs)
            swapped[a], swapped[b] = (pairs[a][0], pairs[b][1]), (pairs[b][0], pairs[a][1])
            assert read_as(notation, typed(pattern, swapped)) != read_as(notation, text)
