"""The short cut for plain text reads exactly what the grammar reads."""

import re
from contextlib import suppress
from random import Random

import pytest
from sympy import Rational

from gamegrader.generators.notation import (
    OUTCOME,
    Cell,
    Count,
    Labelled,
    ListOf,
    NotPlain,
    Number,
    OrNone,
    Precision,
    SetOf,
    Take,
    Unreadable,
    Word,
)
from tests.fuzzing import MULTIPLIER
from tests.generators.notation.test_reading_properties import TYPES, answers

NUMBERS = re.split(" ", "0 1 2 3 7 10 11 101 007 100 500 2024 -1 -0 1/2 2/4 0.5 0.333 -0.250 1.000 inf -inf")
WORDS = re.split(" ", "a A b B e i I n N p P w x X none no pass and or root")
ITEMS = (
    *(
        Number(precision=it)
        for it in (Precision(), Precision(exact=True), Precision(tolerance=Rational(1, 9)))
    ),
    *(Count(), Count(bits=3), Cell(12, 26, may_pass=True), Take((2, 5, 11)), OUTCOME),
    *(Word.among("ABIX"), Word.among(["none", "a", "a-b", "no"]), Word.among(["e", "é", "x"])),
)


def changed(rng, text):
    """Another text that is nearly plain."""
    pieces = re.findall(r"\d+|[A-Za-z]+|->|, |.|\n", text) or [""]
    at, entries = rng.randrange(len(pieces)), text.split(", ")
    swaps = NUMBERS if pieces[at].isdigit() else WORDS if pieces[at].isalpha() else ["", ",", " ", ", "]
    pieces[at] = rng.choice([*swaps, *rng.choices(pieces, k=3), pieces[at].upper(), f" {pieces[at]} "])
    fewer = rng.choices(entries, k=rng.randint(1, len(entries) + 1))
    return rng.choice(
        [*["".join(pieces)] * 6, ", ".join(fewer), text[1:-1], f"({text})", f"{{{text}}}", f"{text} \r\n"]
    )


def check_agreement(notation, texts, rng, rounds):
    """Each text that is still plain is changed further."""
    texts = list(texts)
    for text in [*texts, *[None] * rounds]:
        typed = text or changed(rng, rng.choice(texts))
        with suppress(Unreadable):
            notation.read_plain(typed.rstrip(" \r\n"))
            texts.append(typed)
        if texts[-1] is typed or text:
            assert outcome(notation.reading, typed) == outcome(notation.parse, typed), (notation, typed)


def outcome(read, text):
    try:
        value, left_out = read(text)
    except Unreadable as fault:
        return fault.reason, fault.at
    return type(value), sorted(map(repr, value)) if isinstance(value, frozenset) else repr(value), left_out


@pytest.mark.parametrize("name", TYPES)
def test_the_short_cut_agrees_with_the_grammar_in_every_type(name):
    rng = Random(name)
    for _, _, notation, text in answers(name):
        check_agreement(notation, [text], rng, 10 * MULTIPLIER)


@pytest.mark.parametrize("item", ITEMS)
def test_the_short_cut_agrees_with_the_grammar_in_lists(item):
    rng = Random(0)
    labelled = Labelled(item, ["A", "B"]), Labelled(item, ["1", "2", "a1"], every=False)
    for notation in (item, OrNone(item), ListOf(item), ListOf(item, 2), SetOf(item), *labelled):
        texts = [notation.write(notation.guess(rng)) for _ in range(3)]
        check_agreement(notation, texts, rng, 30 * MULTIPLIER)


def test_a_class_that_changes_the_grammar_does_not_inherit_the_short_cut():
    class Doubled(Count):
        syntax = "value: integer (=> 2) -> times"

    assert Count().read_plain("4") == 4
    assert (Doubled().read("4"), SetOf(Doubled()).read("4, 5")) == (8, {8, 10})
    with pytest.raises(NotPlain):
        Doubled().read_plain("4")
