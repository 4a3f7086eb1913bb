"""Heap games shown as pins, subtraction sets given as `take`, and taking half or more."""

import re

import pytest
from pydantic import ValidationError

from gamegrader.generators import registry
from gamegrader.generators.documents import first_figure, to_text
from gamegrader.generators.games.impartial.grundy import Grundy
from gamegrader.generators.games.impartial.outcomes import Outcomes
from gamegrader.generators.games.impartial.pins_figure import Pins
from gamegrader.generators.games.impartial.winning_move import ImpartialWinningMove
from gamegrader.generators.marking import model_answer
from gamegrader.solvers.impartial import Move, moves
from tests.generators.games.impartial.test_impartial import MISTAKES
from tests.generators.judging import assert_sound, drawn, judge

KAYLES = ImpartialWinningMove(rule="0.777", heaps=(6, 5, 0, 1, 2), pins=True)
HEAP_WORDS = re.compile(r"heap|stone|pile|octal|\b0\.\d", re.IGNORECASE)


def test_kayles_is_a_row_with_gaps():
    text = to_text(KAYLES.statement())
    assert "Kayles" in text and "1, 2 or 3 adjacent pins anywhere" in text
    assert "IIIIII . IIIII . I . II" in text
    assert judge(KAYLES, "move", "knock down 2 pins from the group of 6 leaving 3 and 1").score == 1
    assert Pins.of(KAYLES.heaps, Move(6, (3, 1))).sketch().startswith("IIIxxI . ")
    assert first_figure(KAYLES.solution()).down


def test_the_pins_left_standing_are_what_the_move_leaves():
    for move in moves(KAYLES.game, KAYLES.heaps):
        standing = re.findall("I+", Pins.of(KAYLES.heaps, move).sketch())
        assert sorted([*map(len, standing), move.heap]) == sorted([6, 5, 1, 2, *move.left])


def test_a_long_row_breaks_only_at_gaps():
    figure = Pins(groups=[20, 10, 40, 3])
    lines = [y for _, y in figure.spots().values()]
    assert [lines.count(y) for y in sorted(set(lines))] == [20, 10, 40, 3]
    drawing = figure.drawing()
    assert all(x < drawing.width and y < drawing.height for x, y in figure.spots().values())


@pytest.mark.parametrize("kind", [Grundy, ImpartialWinningMove, Outcomes])
def test_pins_change_the_words_and_not_the_question(kind):
    for problem, plain in zip(drawn(kind, 3, pins=True), drawn(kind, 3), strict=True):
        parts = list(map(problem.ask, kind.weights))
        asked = [text for part in parts for text in (part.prompt, part.notation.form)]
        assert not HEAP_WORDS.search(to_text([*problem.statement(), *asked, *problem.solution()]))
        assert isinstance(first_figure(problem.statement()), Pins)
        assert problem.canonical() == plain.canonical()
        assert_sound(problem)


def test_mistakes_are_the_same_and_are_told_of_pins():
    for plain, name, text, code in (case for case in MISTAKES if case[0].name.startswith("impartial")):
        outcome = judge(plain.model_copy(update={"pins": True}), name, text)
        assert outcome.code == code and not HEAP_WORDS.search(to_text([*outcome.hint, *outcome.feedback]))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("0.1", "a whole group of exactly 1 pin."),
        ("0.02", "2 adjacent pins at one end of a group, but not the whole group"),
        ("0.404", "1 or 3 adjacent pins inside a group, leaving pins on both sides."),
        ("take 2, 5", "2 or 5 adjacent pins at one end of a group, which may be the whole group"),
        ("take-half-or-more", "half or more of the pins of a group, from one end"),
        ("take 20", "20 adjacent pins"),
    ],
)
def test_other_rules_in_pins(rule, words):
    text = to_text(Grundy(rule=rule, pins=True).statement())
    assert words in text and "Kayles" not in text


def test_take_is_the_rule_of_a_subtraction_game():
    problem = Grundy(take=[4, 1, 3, 1], upto=9)
    assert model_answer(problem, "values") == "0, 1, 0, 1, 2, 3, 2, 0, 1, 0"
    assert "exactly 1, 3 or 4 stones" in to_text(problem.statement())
    assert problem.canonical() == Grundy(rule="take 1 3 4", upto=9).canonical()
    heaps = ImpartialWinningMove(take=[1, 3, 4], heaps=[5, 6])
    codes = [judge(heaps, "move", text).code for text in ("5->4", "6->5", "6->4", "5->3+1")]
    assert codes == ["right", "right", "illegal-move", "illegal-move"]
    assert not heaps.ask("move").notation.widget(heaps.statement())["splits"]


@pytest.mark.parametrize("kind", [Grundy, ImpartialWinningMove])
def test_take_is_described_and_drawn(kind):
    assert "take" in registry.describe(kind)["fields"]
    [problem] = drawn(kind, 1, take=[2, 3, 7])
    assert problem.game.amounts == (2, 3, 7)
    assert_sound(problem)


def test_take_and_pins_are_shared_both_ways():
    table = Grundy(take=[1, 3, 4], pins=True)
    heaps = ImpartialWinningMove.sharing(table.model_dump(mode="json"))
    assert heaps.pins and Grundy.sharing(heaps.model_dump(mode="json")) == table


def test_taking_half_or_more_gives_the_number_of_bits():
    problem = Grundy(rule="take-half-or-more", upto=40)
    assert list(problem.ask("values").solve()) == [n.bit_length() for n in range(41)]
    for heap in range(12):
        left = sorted(map(sum, problem.game.options(heap)))
        assert left == [rest for rest in range(heap) if 2 * (heap - rest) >= heap]
    heaps = ImpartialWinningMove(rule="take-half-or-more", heaps=[9, 5])
    assert [judge(heaps, "move", f"9->{left}").score for left in (3, 4, 5)] == [0, 1, 0]
    assert_sound(drawn(ImpartialWinningMove, 1, rules=["take-half-or-more"])[0])


@pytest.mark.parametrize(
    ("model", "fields", "cause"),
    [
        (Grundy, {}, "give “rule” or “take” "),
        (Grundy, {"rule": "0.77", "take": [1]}, "not both"),
        (Grundy, {"take": [1, 0]}, r"take\.1"),
        (Grundy, {"take": ["1, 2"]}, r"take\.0"),
        (Grundy, {"rule": "equal-split", "pins": True}, "pins cannot show"),
        (Grundy.Options, {"rules": ["0.77", "4.7"], "pins": True}, "pins cannot show"),
        (Grundy.Options, {"rules": ["0.77"], "take": [1]}, "not both"),
        (ImpartialWinningMove, {"take": [5], "heaps": [4, 2]}, "the game is over"),
        (ImpartialWinningMove, {"rule": "0.77", "heaps": [41], "pins": True}, "40 pins at most"),
    ],
)
def test_refusals(model, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        model(**fields)
