from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from gamegrader.generators.notation import (
    OUTCOME,
    YES_NO,
    AndOr,
    Cell,
    Count,
    Edge,
    Formula,
    Labelled,
    ListOf,
    MoveTree,
    Number,
    SetOf,
    Take,
    Unreadable,
    Word,
)
from gamegrader.generators.notation.base import Precision

BOARD = Cell(3, 3)
NOTATIONS = {
    "number": Number(),
    "count": Count(),
    "binary": Count(bits=4),
    "formula": Formula("k"),
    "window": ListOf(Number(infinite=True), 2),
    "pair": ListOf(Number(), 2),
    "triple": ListOf(Number(), 3),
    "counts": ListOf(Count()),
    "set": SetOf(Count()),
    "labelled": Labelled(Count(), ["A", "B"]),
    "outcome": OUTCOME,
    "yes": YES_NO,
    "letters": ListOf(Word.among(["N", "P"]), 4),
    "piles": SetOf(Word.among("ABCD")),
    "cell": Cell(3, 3, may_pass=True),
    "cells": SetOf(BOARD),
    "game": ListOf(BOARD),
    "takes": SetOf(Take([11, 6])),
    "edges": SetOf(Edge("ABC")),
    "andor": AndOr(BOARD),
    "tree": MoveTree(BOARD),
}

READABLE = {
    ("number", "7/5"): [
        *("1.4", "1,4", "1 2/5", "1⅖", "1 ⅖", "140%", r"\frac{7}{5}", r"$\dfrac75$", r"1\frac{2}{5}", "7⁄5"),
        *(
            "v = 7/5.",
            "P(win) = 7/5",
            "=7/5",
            "'7/5",
            "７／５",
            "1.4\u200b",
            "14e-1",
            "(7)/(5)",
            "7 ÷ 5",
            "+1.40",
        ),
        *("1  2/5", r"\(\left(7\right) \cdot 0.2\)", "value of game = 1.4"),
    ],
    ("number", "-7/5"): ["−1.4", "–7/5", "-1 2/5", "'-7/5", "7/-5", r"-\frac{7}{5}", "- 7/5"],
    ("number", "15/16"): ["1 - 2^-4", "1-2**-4", "1 − 2⁻⁴", "1 - 1/2 × 1/8", "1-2^{-4}", "1 - (1/2)^4"],
    ("number", "2/3"): [
        "2/3 ≈ 0.67",
        "0.67 (2/3)",
        "0.(6)",
        "1 - 1/3 = 2/3",
        "The value is 2/3",
        "“2/3”",
    ],
    ("binary", "10"): ["10", "1010", "01010", "10 (1010)", "1010(2)", "1010 = 10", "Nim-sum: 10"],
    ("pair", "(1/4, 3/4)"): [
        *(
            "p1=1/4, p2=3/4",
            "p2=3/4, p1=1/4",
            "p = 1/4 and q = 3/4",
            "Row 1: 1/4, Row 2: 3/4",
            "(p1, p2) = (1/4, 3/4)",
        ),
        *("- 1/4\n- 3/4", "1/4 (25%), 3/4 (75%)", "1/4 = 0.25, 3/4 = 0.75"),
    ],
    ("labelled", "A=3, B=4"): ["A - 3, B – 4", "A\t3\nB\t4", "A) 3 B) 4", "A=3 (11), B=4 (100)"],
    ("piles", "D"): ["D is a winning move", "Answer: D"],
    ("takes", "11->1"): [
        *("1011->0001", "take 10 from the pile containing 11", "reduce 11 by 10", "11->1 wins"),
        "take 10 from the 11-stone pile",
    ],
    ("number", "512"): ["2^3^2", "2(4)^4", "(2)(256)"],
    ("number", "-4"): ["-2^2", "-2²"],
    ("number", "3/4"): [".75", "75 %", r"75\%", "¾", "(9/16)^(1/2)"],
    ("number", "0.667"): ["0.667", ".667", "66.7%", "0,667", "2/3 ≈ 0.667", "2/3 (66.7%)"],
    ("count", "1446"): ["1,446", "1 446", "1.446", "1446.", "1446.0"],
    ("count", "6"): ["*6", "0b110", "110₂", "110_2", "006", "nim-sum = 6"],
    ("formula", "1 - 2^(1 - k)"): ["1-2^(1-k)", "P = 1 − 2^{1-K}", "1 - 2¹⁻ᵏ", "p(k)=1-2**(1-k)"],
    ("formula", "2 * k / (k + 1)"): ["2k/(k+1)", r"\frac{2k}{k+1}"],
    ("window", "(-inf, 3)"): ["(-∞, 3]", r"[-\infty,3)", "-inf 3", "-Infinity; 3"],
    ("pair", "(2/5, 3/5)"): [
        *("2/5 3/5", "[.4, .6]", "(0,4; 0,6)", "0,4 0,6", "0,4, 0,6", "2/5 and 3/5", "2/5\n3/5", "<2/5,3/5>"),
        *("(2/5) (3/5)", "((2/5), (3/5))", "[[0.4, 0.6]]", "2 / 5  3 / 5", "1 - 3/5, 3/5", "x* = (40%, 60%)"),
    ],
    ("pair", "(3/2, -2)"): ["1 1/2, -2", "1 1/2 -2", "1,5; -2"],
    ("pair", "(0, 1)"): ["0,1", "0 1"],
    ("triple", "(0, 1/2, 1/2)"): ["0 1/2 1/2", "0,1/2,1/2", "0 ½ ½", "0, 0.5 and 0.5"],
    ("counts", "(102, 116)"): ["102,116", "102 116", "*102 *116"],
    ("set", "none"): [
        "None.",
        "None!",
        "“none”",
        "Winning moves: none",
        "{}",
        "∅",
        r"\emptyset",
        "[ ]",
        "no winning moves",
    ],
    ("set", "2, 10"): ["{10, 2, 2}"],
    ("labelled", "A=3, B=-1"): [
        "b=-1, a=3",
        "A: 3; B: -1",
        "3, -1",
        "{A=3 and B=-1}",
        "t = (3, -1)",
        "A=3 B=-1",
    ],
    ("outcome", "winning"): [
        "Win",
        "winning for me",
        "Outcome: winning",
        "N",
        "N-position",
        "It is a winning position.",
        "first player wins",
    ],
    ("outcome", "losing"): ["P", "loss", "not winning", "second player wins"],
    ("yes", "no"): ["N", "False"],
    ("letters", "(P, N, N, P)"): ["PNNP", "p n n p", "P, N, N and P"],
    ("piles", "A, C"): ["c a", "AC", "piles A and C", "{A,C}"],
    ("cell", "b2"): ["B2", "B[b2]", "1.Black[b2]", "W[B2]", "black b2", "I would play b2."],
    ("cell", "pass"): ["Pass", "B[pass]"],
    ("cells", "a2, b2"): [
        "b2 a2",
        "a2b2",
        "{a2; b2}",
        "a2 or b2",
        "- a2\n- b2",
        "The winning moves are a2 and b2",
    ],
    ("game", "(b2, a1)"): ["1. b2 2. a1", "1.B[b2] 2.W[a1]"],
    ("takes", "11->6"): [
        *("11→6", "11 to 6", "take 5 from 11", "Remove 5 stones from the pile with 11.", "11 -> 6, 11->6"),
        *("reduce the pile of 11 to 6", "from the 11 pile take 5", "take 5 from 11, leaving 6", r"11 \to 6"),
    ],
    ("takes", "6->3+1"): ["6 -> 3+1", "split 6 into 1 + 3", "6 -> 1 + 3", "take 2 from 6 leaving 3+1"],
    ("takes", "6->0, 11->10"): ["take all from 6 or take one from 11", "6->0 11->10", "1) 6->0\n2) 11->10"],
    ("takes", "take 9 from 6"): ["take 9 from 6"],
    ("edges", "A->B, B->C"): ["b->c; a→b", "A -> B -> C", "A to B\nB to C"],
    ("andor", "a1 | (b2 & c3)"): [
        "a1 or b2 and c3",
        r"A1 \vee B2 \wedge C3",
        "a1 ∨ [b2 ∧ c3]",
        "(a1)||b2&&c3",
    ],
    ("tree", "b2 (a3 b3, b3 a3)"): [
        *("b2(a3(b3); b3(a3))", "b2\n  a3\n    b3\n  b3\n    a3", "- b2\n\t- a3 b3\n\n\t- b3 a3\n"),
        "b2 (\n  a3 b3\n  b3 a3\n)",
        *("b2 (\n  a3 b3,\n  b3 a3\n)", "  B[b2]\n    W[a3] B[b3]\n    W[b3] B[a3]"),
    ],
}

UNREADABLE = [
    ("number", "  v = 1 + ?", "?", "cannot be read"),
    ("number", "1/0", "1/0", "zero"),
    ("count", "14-15", "14-15", "one whole number"),
    ("count", "6 (plus the root)", "plus the root)", "cannot be read"),
    ("number", "2^" * 200 + "2", "2^" * 169 + "2", "too deeply"),
    ("number", "0^-1", "0^-1", "zero"),
    ("number", "9^9^9", "9^9^9", "1,000 digits"),
    ("number", "10^999 * 10", "10^999 * 10", "1,000 digits"),
    ("number", "1e999999999", "1e999999999", "1,000 digits"),
    ("number", "2^(1/2)", "2^(1/2)", "not a fraction"),
    ("count", "6.000", "6.000", "“6000” or “6”"),
    ("number", "1" * 201, "1" * 201, "200 characters"),
    ("number", "(" * 101 + "1" + ")" * 101, "(1" + ")" * 101, "100 deep"),
    ("number", "02-Jan", "02-Jan", "spreadsheet"),
    ("number", "Mar-04", "Mar-04", "spreadsheet"),
    ("number", "1/2/2026", "1/2/2026", "spreadsheet"),
    ("number", "01/02/26", "01/02/26", "spreadsheet"),
    ("number", "2026-01-02 00:00:00", "2026-01-02 00:00:00", "spreadsheet"),
    ("number", "2 + F1", "F1", "cannot be read"),
    ("number", "inf", "inf", "cannot be read"),
    ("number", "1 +", "", "stops short"),
    ("number", "1 2", "2", "cannot be read"),
    ("number", "1 (2/5)", "1 (2/5)", "two different"),
    ("pair", "0,4 3/5", "0,4 3/5", "“(0, 23/5)” or “(2/5, 3/5)”"),
    ("pair", "p3=1/4, p1=3/4", "p3=1/4, p1=3/4", "which entry is which"),
    ("pair", "0 1/2 1/2", "0 1/2 1/2", "needs 2"),
    ("piles", "A-C", "-C", "cannot be read"),
    ("cells", "the losing moves are a1", "losing moves are a1", "cannot be read"),
    ("takes", "split 6 into 3 piles", "piles", "how many piles"),
    ("takes", "split 6 into 3", "split 6 into 3", "how many piles"),
    ("takes", "11->1, 6 -> 3 heaps", "heaps", "how many piles"),
    ("takes", "take 4 from 6 leaving 2 piles", "piles", "how many piles"),
    ("takes", "take 1 from pile 2", "pile 2", "by its size"),
    ("formula", "1 - 2^n", "n", "cannot be read"),
    ("formula", "k + 1/0", "k + 1/0", "zero"),
    ("pair", "1/3 1/3 1/3", "1/3 1/3 1/3", "needs 2"),
    ("pair", "1/2, x", "x", "cannot be read"),
    ("labelled", "A=3", "A=3", "no value for B"),
    ("labelled", "A=3, A=4", "A=4", "twice"),
    ("outcome", "winning or losing", "losing", "just one"),
    ("outcome", "not losing", "not losing", "cannot be read"),
    ("cells", "a1, d4", "d4", "off the board"),
    ("cells", "a0", "a0", "off the board"),
    ("cells", "all except a1", "all except a1", "cannot be read"),
    ("cells", "pass", "pass", "no passing"),
    ("cells", "a1 " * 7000, " " + "a1 " * 333, "20,000"),
    ("takes", "take 5 from 11 leaving 7", "take 5 from 11 leaving 7", "does not leave"),
    ("edges", "A->Z", "Z", "no node"),
    ("andor", "(a1 | b2)) & c3", ") & c3", "closes nothing"),
    ("andor", "a1 & (b2 | c3", "(b2 | c3", "never closed"),
    ("tree", "b2\n    a1\n  a2", "a2", "not level"),
    ("tree", "a1 " * 101, "a1 " * 101, "100 moves"),
]


@pytest.mark.parametrize(
    ("name", "read_as", "text"), [(*key, text) for key, texts in READABLE.items() for text in texts]
)
def test_reads(name, read_as, text):
    notation = NOTATIONS[name]
    assert notation.write(notation.read(text)) == read_as
    assert notation.read(read_as) == notation.read(text)


@pytest.mark.parametrize(("name", "text", "rest", "reason"), UNREADABLE, ids=lambda value: value[:20])
def test_points_at_the_place_and_gives_the_cause(name, text, rest, reason):
    with pytest.raises(Unreadable) as fault:
        NOTATIONS[name].read(text)
    assert text[fault.value.at :] == rest
    assert reason in fault.value.reason


@pytest.mark.parametrize(
    ("text", "precision", "is_two_thirds"),
    [
        ("0.667", Precision(), True),
        ("0.6667", Precision(), True),
        ("66.7%", Precision(), True),
        ("0.6666666666666666", Precision(), True),
        ("0.666", Precision(), False),
        ("0.67", Precision(), False),
        ("0.6670", Precision(), False),
        ("667/1000", Precision(), False),
        ("0.667", Precision(exact=True), False),
        ("0.7", Precision(tolerance=Rational(1, 20)), True),
        ("0.667", Precision(tolerance=Rational(1, 10000)), False),
    ],
)
def test_rounding(text, precision, is_two_thirds):
    assert (Number().with_precision(precision).read(text) == Rational(2, 3)) == is_two_thirds


def test_a_comma_before_three_digits_is_right_in_either_sense():
    assert Number().read("1,500") == Rational(3, 2)
    assert Number().read("1,500") == Rational(1500)


def test_a_half_may_be_rounded_either_way():
    assert Number().read("0.937") == Number().read("15/16")
    assert Number().read("0.938") == Number().read("15/16")


PIECES = [
    *"0123456789 \n\t,;.:/^*+-=()[]{}<>%$&|'\\abkAB½²∞\0İ٣",
    "->",
    "and",
    "take ",
    " from ",
    r"\frac",
    "none",
]


@pytest.mark.parametrize("name", NOTATIONS)
@settings(max_examples=150)
@given(text=st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_is_unreadable_or_reads_back_the_same(name, text):
    notation = NOTATIONS[name]
    try:
        written = notation.write(notation.read(text))
    except Unreadable as fault:
        assert 0 <= fault.at <= len(text)
    else:
        # A short power can be worth more digits than may be typed.
        with suppress(*[Unreadable] * (len(written) > 200)):
            assert notation.write(notation.read(written)) == written


@pytest.mark.parametrize("name", NOTATIONS)
def test_a_guess_can_be_typed(name):
    notation, rng = NOTATIONS[name], Random(0)
    for guess in (notation.guess(rng) for _ in range(20)):
        assert notation.read(notation.write(guess)) == guess
