from fractions import Fraction
from itertools import combinations

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.andor_build import HexAndOrBuild as Build
from gamegrader.generators.games.hex.andor_read import HexAndOrRead as Read
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.pairing import HexPairing as Pairing
from gamegrader.generators.marking import model_answer
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or.strategies import paths
from tests.generators.judging import assert_sound, drawn, judge

CENTRE = {"size": 3, "black": ["b2"], "to_move": "white"}
BRIDGES = [["b1", "c1"], ["a3", "b3"]]
PAIRING = Pairing(**CENTRE, pairs=BRIDGES, play=["b3"])
LEAKY = Pairing(**CENTRE, pairs=[["a1", "c1"], ["a3", "b3"]], play=["a1"])
READ = Read(size=3, strategy="b2 & (b1 | c1) & (a3 | b3)", play=["b2", "c1"])
SMALL = Read(size=3, black=["c1", "a3"], white=["c3"], to_move="white", strategy="a2 & (a1 | b1) | b2")
OPEN, HELD = Build(size=3), Build(**CENTRE)


def picture(document):
    (figure,) = [block for block in document if isinstance(block, HexBoard)]
    return figure


def all_paths(problem):
    found = paths(problem.board, problem.side, problem.stones, problem.position.empty)
    return " | ".join(problem.listed(path).replace(",", " &") for path in found)


@pytest.mark.parametrize(
    ("play", "reply"),
    [
        (["b3"], "a3"),
        (["b3", "a3", "b1"], "c1"),
        ([], "none"),
        (["a1"], "none"),
        (["b3", "c1"], "none"),
        (["a1", "c1", "b1"], "none"),
    ],
)
def test_the_reply_is_the_empty_partner_of_the_opponents_last_move(play, reply):
    problem = Pairing(**CENTRE, pairs=BRIDGES, play=play)
    assert (model_answer(problem, "reply"), model_answer(problem, "winning")) == (reply, "yes")
    assert_sound(problem)


def test_a_failed_pairing_is_shown_the_line_that_beats_it():
    figure = picture(judge(LEAKY, "winning", "yes").hint)
    assert (figure.to_move, list(figure.play), list(figure.marked)) == ("white", ["c1", "a1"], ["b1", "a2"])


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (PAIRING, "reply", "B[A3]", "right"),
        (PAIRING, "reply", "b3", "occupied-cell"),
        (PAIRING, "reply", "c1", "other-pair"),
        (PAIRING, "reply", "c3", "not-the-partner"),
        (PAIRING, "reply", "no forced reply", "not-the-partner"),
        (PAIRING, "winning", "no", "rejected-a-win"),
        (LEAKY, "winning", "yes", "missed-route"),
        (READ, "cell_sets", "{b2}, {b1, c1}, {a3, b3}", "and-or-swapped"),
        (READ, "cell_sets", "{b2, b1}", "part-of-a-set"),
        (READ, "cell_sets", "{b2, b1, c1, a3}", "not-a-cell-set"),
        (READ, "cell_sets", "{b2, b1, a3}", "incomplete"),
        (READ, "cell_sets", "[['b2', 'b1', 'a3'], ['b2', 'c1', 'a3']]", "incomplete"),
        (READ, "cell_sets", "none", "incomplete"),
        (READ, "winning", "no", "rejected-a-win"),
        (Read(size=3, strategy="b2 & (a1 | c1)"), "winning", "yes", "missed-gap"),
        (Read(size=3, strategy="b1 & b2 & b3"), "winning", "yes", "missed-block"),
        (READ, "next", "b1", "right"),
        (READ, "next", "c1", "occupied-cell"),
        (READ, "next", "a1", "idle-move"),
        (READ, "next", "a3", "can-be-blocked"),
        (OPEN, "strategy", "There is no winning strategy.", "missed-win"),
        (OPEN, "strategy", "b2 | b1 & c1 | a3 & b3", "and-or-swapped"),
        (OPEN, "strategy", "b2 & (a2 | a3) & (c1 | c2)", "wrong-borders"),
        (OPEN, "strategy", "b2 & (a1 | c1) & (a3 | b3)", "does-not-join"),
        (OPEN, "strategy", "b1 & b2 & b3", "can-be-blocked"),
        (HELD, "strategy", "b1 & (a3 | b3)", "wrong-turn"),
        (HELD, "strategy", "(b1 | b1) & (a3 | b3)", "shared-cell"),
        (Build(size=3, white=["b1"]), "strategy", "b2 & (b1 | c1) & (a3 | b3)", "occupied-cell"),
        (Build(size=3, white=["b1"]), "strategy", "b1 & b2 & b3", "occupied-cell"),
        (Build(**CENTRE, max_cells=4), "strategy", "(b1 | c1) & (a3 | b3 | b3)", "too-many-cells"),
        (Build(**CENTRE, max_cells=4), "strategy", "(b1 | c1) & (a3 | b3)", "right"),
        (Build(**CENTRE, player="white"), "strategy", "Impossible", "right"),
        (Build(**CENTRE, player="white"), "strategy", "a2 & b1 & c1", "can-be-blocked"),
    ],
)
def test_each_answer_gets_its_code(problem, name, text, code):
    assert judge(problem, name, text).code == code


@pytest.mark.parametrize(
    "text",
    [
        *("{a1, a2}, {a2, b1}, {b2}", "{{A2,A1},{b1,a2},{b2}}", "(a1 a2) (a2 b1) (b2)", "[a1,a2][a2,b1][b2]"),
        *("a1 a2, a2 b1, b2", "a1a2 a2b1 b2", "a1, a2; a2, b1; b2", "a1, a2\na2, b1\nb2", "a1-a2, a2-b1, b2"),
        *("a1 & a2 | a2 & b1 | b2", "(a1 ∧ a2) ∨ (a2 ∧ b1) ∨ b2", "a1 and a2 or a2 and b1 or b2"),
        *("1) {a1, a2}\n2) {a2, b1}\n3) {b2}", "- a1 a2\n- a2 b1\n- b2", "{a1, a2}, {a2, b1} and {b2}."),
        *(
            r"$\{a1, a2\}, \{a2, b1\}, \{b2\}$",
            "{a1 a2, a2 b1, b2}",
            "The cell sets are {a1,a2}, {a2,b1}, b2",
        ),
        *("{a1,\na2},\n{a2, b1},\n{b2},", "{b2}, {b2}, {a1, a2}, {a2, b1}", "a1 a2, a2 b1, and b2"),
        *("a1 and a2, a2 and b1, b2", "<a1, a2>, <a2, b1>, <b2>", "a1 ,a2 ; a2 ,b1 ; b2"),
    ],
)
def test_spellings_of_cell_sets(text):
    assert judge(SMALL, "cell_sets", text).status == "correct"


@pytest.mark.parametrize(
    "text",
    [
        *("a1, a2, a2, b1, b2", "a2 & (a1 | b1) | b2", "a2 (a1, b1), b2", "{a1, a2} & {b2}", "{a1, a2"),
        *("{a1, a2}, {a2, d1}", "{a1, {a2, b1}}, {b2}", "a1 a2 except b2", "b2, a1 and a2", "?"),
    ],
)
def test_what_is_not_clearly_a_list_of_sets_is_unreadable(text):
    assert judge(SMALL, "cell_sets", text).status == "unreadable"


def test_cell_sets_that_contain_another_may_be_listed_or_not():
    problem = Read(size=3, strategy="(a1 | b1) & (a1 | b1 | c1)")
    spare = ["{a1, b1}", "{a1, c1}", "{b1, c1}"]
    for extra in (chosen for count in range(4) for chosen in combinations(spare, count)):
        assert judge(problem, "cell_sets", ", ".join(["{a1}, {b1}", *extra])).status == "correct"
    assert judge(problem, "cell_sets", "{a1}").score == Fraction(1, 2)
    assert judge(problem, "cell_sets", "{a1}, {b1}, {a1, b1, c1}").code == "not-a-cell-set"


@pytest.mark.parametrize(
    ("play", "moves"),
    [
        ([], "b2"),
        (["b2", "a1"], "a2, a3, b1, b3, c1, c2, c3"),
        (["b2"], "a1, a2, a3, b1, b3, c1, c2, c3"),
        (["b2", "b1", "a1"], "a2, c2, c3"),
        (["a1", "b2"], "none"),
    ],
)
def test_next_is_every_move_that_keeps_the_expression_forceable(play, moves):
    problem = Read(size=3, strategy=READ.strategy, play=play)
    assert model_answer(problem, "next") == moves
    assert_sound(problem)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "(b1 v c1) ^ (a3 v b3)",
            "(b1+c1)*(a3+b3)",
            "(B1 OR C1)AND(A3 OR B3)",
            "b2 & (b1 | c1) & (a3 | b3)",
        ),
        "b1 & a3 | b1 & b3 | c1 & a3 | c1 & b3",
        "b1 & (a3 | b3) | c1 & (a3 | b3) | a1 & a2 & a3",
    ],
)
def test_any_winning_strategy_is_right_even_with_branches_that_overlap(text):
    assert judge(HELD, "strategy", text).status == "correct"


def test_a_failed_strategy_is_shown_the_line_that_beats_it():
    blocked = picture(judge(HELD, "strategy", "b1 & (a3 | b3)").hint)
    assert list(blocked.play) == ["b1"]
    outcome = judge(HELD, "strategy", "(a1 | c1) & (a3 | b3)")
    crossed = picture(outcome.hint)
    assert "{a1, " in to_text(outcome.hint)
    assert HELD.board.joins(HELD.side.opponent, HELD.cells([*crossed.play[::2], *crossed.marked]))


def test_the_or_of_all_paths_wins_but_exceeds_a_generated_cap():
    assert judge(Build(size=4), "strategy", all_paths(Build(size=4))).status == "correct"
    for problem in drawn(Build, 4):
        uncapped = Build.model_validate(problem.model_dump() | {"max_cells": None})
        assert judge(problem, "strategy", all_paths(problem)).code == "too-many-cells"
        assert judge(uncapped, "strategy", all_paths(problem)).status == "correct"


def test_a_strategy_too_large_to_verify_goes_to_staff(monkeypatch):
    monkeypatch.setattr(
        "gamegrader.solvers.hex.and_or.checker.StrategyChecker.__init__.__defaults__", (2000,)
    )
    outcome = judge(Build(size=4), "strategy", all_paths(Build(size=4)))
    assert (outcome.status, outcome.code) == ("review", "over-budget")


def test_an_instance_with_no_key_in_reach_is_refused():
    with pytest.raises(OverBudget, match="max_cells is 4, but the shortest strategy found has 5"):
        model_answer(Build(size=3, max_cells=4), "strategy")
    pairs = " & ".join(f"(a{row} | b{row})" for row in range(1, 12))
    with pytest.raises(OverBudget, match="1,000 cell sets"):
        model_answer(Read(size=11, strategy=pairs), "cell_sets")


@pytest.mark.parametrize(
    ("kind", "fields", "field", "cause"),
    [
        (Pairing, {"pairs": [["a1", "b2"]]}, "pairs", "b2 already has a stone"),
        (Pairing, {"pairs": [["a1", "b1"], ["b1", "c1"]]}, "pairs", "b1 is given twice"),
        (Pairing, {"pairs": [["a1", "d1"]]}, "pairs", "d1 is off the 3×3 board"),
        (Pairing, {"pairs": BRIDGES, "play": ["b2"]}, "play", "b2 already has a stone"),
        (Pairing, {"pairs": BRIDGES, "play": ["a1", "a1"]}, "play", "a1 is given twice"),
        (Pairing, {"pairs": BRIDGES, "play": ["a3", "b3", "b1", "c1"]}, "play", "ends at c1: Black"),
        (Read, {"strategy": "a1 & (b1 | c1"}, "strategy", "character 6: This bracket is never closed"),
        (Read, {"strategy": "a1 & a4"}, "strategy", "a4 is off the board"),
        (Build, {"white": ["b2"]}, "white", "b2 has two stones"),
        (Build, {"size": 8}, "size", "less than or equal to 7"),
        (Build, {"max_cells": 0}, "max_cells", "greater than or equal to 1"),
    ],
)
def test_an_illegal_instance_is_refused_with_the_field_and_the_cause(kind, fields, field, cause):
    with pytest.raises(ValidationError) as refusal:
        kind.model_validate(CENTRE | fields)
    (error,) = refusal.value.errors()
    assert error["loc"][0] == field and cause in error["msg"]


def test_a_shared_position_is_asked_about_its_mover():
    assert Build.sharing({"size": 3, "black": ["a1"], "to_move": "white"}).player == "white"


def test_generated_questions_have_a_move_and_both_verdicts():
    for kind, name in ((Pairing, "reply"), (Read, "next")):
        problems = drawn(kind, 10)
        assert {model_answer(problem, "winning") for problem in problems} == {"yes", "no"}
        for problem in problems:
            assert model_answer(problem, name) != "none"
            assert_sound(problem)


def test_a_generated_strategy_is_impossible_only_on_request():
    assert "impossible" not in {model_answer(problem, "strategy") for problem in drawn(Build, 8)}
    lost = [p for p in drawn(Build, 15, lost=True) if model_answer(p, "strategy") == "impossible"]
    assert_sound(lost[0])
