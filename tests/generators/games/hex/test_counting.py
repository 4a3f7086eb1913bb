from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.move_order import HexMoveOrder
from gamegrader.generators.games.hex.search_cost import HexSearchCost
from gamegrader.generators.marking import model_answer
from gamegrader.solvers import FaultyInstance, OverBudget
from tests.generators.judging import assert_sound, drawn, judge

ORDER = ["b2", "c1", "a3", "a2", "c2", "b1", "b3", "a1", "c3"]
OPEN = HexSearchCost(size=3, order=ORDER)
LOST = HexSearchCost(size=3, black=["b2"], to_move="white", order=ORDER)
# White wins with b1 alone, at the second try.
SMALL = {"size": 3, "black": ["b2", "b3"], "white": ["c1"], "to_move": "white"}
COST = HexSearchCost(**SMALL, order=["a2", "b1", "c3", "a3", "c2", "a1"])
TINY = HexSearchCost(size=2)
FEWEST = HexMoveOrder(**SMALL, target=7, baseline=27)


@pytest.mark.parametrize(
    ("problem", "name", "text"),
    [
        *((COST, "move", text) for text in ("b1", "B1.", "W[b1]", "move = b1", "the move is b1")),
        *(
            (LOST, "move", text)
            for text in ("none", "No winning move", "∅", "{}", "there are no winning moves")
        ),
        *((COST, "calls", text) for text in ("23", "23 calls", "calls = 23", "1 + 1 + 21")),
        (HexSearchCost(size=3), "calls", "5,677"),
        (LOST, "calls_by_move", "none"),
        *((COST, "calls_by_move", text) for text in ("b1=21", "b1 21", "(b1, 21)", "After B1: 21 calls")),
        *(
            (TINY, "calls_by_move", text)
            for text in (
                "b1=6, a2=4",
                "a2:4 b1:6",
                "b1 6 a2 4",
                "b1 -> 6; a2 -> 4",
                "b1 (6), a2 (4)",
                "b1,6\na2,4",
                "[(b1, 6), (a2, 4)]",
                "(b1: 6) (a2: 4)",
                "(b1=6, a2=4)",
                "{'b1': 6, 'a2': 4}",
                "- b1: 6 calls\n- a2: 4 calls",
                "b1 - 6 and a2 - 4",
            )
        ),
        (HexSearchCost(size=1), "calls_by_move", "a1=0"),
    ],
)
def test_right_answers(problem, name, text):
    assert judge(problem, name, text).status == "correct"


@pytest.mark.parametrize(
    ("name", "text"),
    [("move", "b1 a2"), ("move", "d1"), *(("calls_by_move", t) for t in ("21", "b1", "d1=3", "b1=2, b1=3"))],
)
def test_unreadable_answers(name, text):
    assert judge(COST, name, text).status == "unreadable"


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (COST, "move", "b2", "occupied-cell"),
        (COST, "move", "a2", "losing-move"),
        (COST, "move", "none", "missed-win"),
        (OPEN, "move", "c1", "later-winner"),
        (COST, "calls", "22", "root-left-out"),
        (COST, "calls", "44", "called-after-join"),
        (COST, "calls", "8", "looked-ahead"),
        (COST, "calls", "1000", "miscounted"),
        (OPEN, "calls", "5677", "row-order"),
        (COST, "calls", "20", "remembered"),
        (TINY, "calls", "29", "no-cut-off"),
        (COST, "calls_by_move", "b1=22", "root-added"),
        (COST, "calls_by_move", "b1=20", "root-left-out"),
        (COST, "calls_by_move", "b1=21, a2=1", "losing-move"),
        (COST, "calls_by_move", "none", "missed-win"),
    ],
)
def test_mistakes(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_each_winning_move_earns_its_share():
    assert judge(OPEN, "calls_by_move", "b2=677").score == Fraction(1, 5)
    assert judge(OPEN, "calls_by_move", "b2=677, a1=677").score == Fraction(1, 6)


def test_the_solution_numbers_every_call_of_a_short_search():
    text = to_text(COST.solution())
    assert all(f"Call {number}, " in text for number in range(1, 24)) and "Call 24" not in text
    assert to_text(OPEN.solution()).count("- Call") <= 45


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (HexSearchCost, {"order": [*ORDER, "d1"]}, "d1 is off"),
        (HexSearchCost, {"order": [*ORDER, "B2"]}, "b2 is listed twice"),
        (HexSearchCost, {"order": ORDER[1:]}, "b2 is empty"),
        (HexMoveOrder, {"target": 200, "baseline": 200}, "more than the target"),
        (HexMoveOrder, {"target": 200, "baseline": 300, "goal": "most"}, "less than the target"),
    ],
)
def test_refusals(kind, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        kind(size=3, **fields)


@pytest.mark.parametrize(
    ("fields", "error", "cause"),
    [
        ({**SMALL, "target": 6}, FaultyInstance, "no order makes at most 6"),
        ({"size": 4, "target": 10**6}, OverBudget, "10 empty cells"),
    ],
)
def test_a_target_needs_an_order_that_reaches_it(fields, error, cause):
    with pytest.raises(error, match=cause):
        model_answer(HexMoveOrder(**fields), "order")


@pytest.mark.parametrize(
    "text",
    [
        "b1 a1 a2 c3 a3 c2",
        "[B1, A2, A1, C2, C3, A3]",
        "b1 > a1 > a2 > c3 > a3 > c2",
        "b1-a1-a2-c3-a3-c2",
        "1. b1 2. a1 3. a2 4. c3 5. a3 6. c2",
        "b2 b1 a1 a2 c1 c3 a3 c2 b3",
        "order = ['b1', 'a1', 'a2', 'c3', 'a3', 'c2']",
    ],
)
def test_orders_that_reach_the_target(text):
    assert judge(FEWEST, "order", text).status == "correct"


def test_cells_numbered_out_of_order_are_read_by_their_numbers():
    assert judge(FEWEST, "order", "2. a1 3. a2 5. a3 1. b1 6. c2 4. c3").read_as == "(b1, a1, a2, c3, a3, c2)"


@pytest.mark.parametrize("text", ["b1 a1 a2", "b1 a1 a2 c3 a3 c2 a1", "none", "b1 a1 a2 c3 a3 d2"])
def test_an_order_has_each_empty_cell_once(text):
    assert judge(FEWEST, "order", text).status == "unreadable"


def test_credit_rises_evenly_to_the_target():
    most = HexMoveOrder(**SMALL, goal="most", target=40)
    for order in list(permutations(COST.order))[::17]:
        calls, text = int(model_answer(HexSearchCost(**SMALL, order=order), "calls")), " ".join(order)
        assert judge(FEWEST, "order", text).score == max(Fraction(27 - calls, 20), 0)
        assert judge(most, "order", text).score == min(max(Fraction(calls - 20, 20), 0), 1)


@pytest.mark.parametrize(
    ("problem", "text", "code"),
    [
        (FEWEST, "c2 a3 c3 a2 a1 b1", "wrong-direction"),
        (FEWEST, "a2 b1 c3 a3 c2 a1", "losing-move-first"),
        (FEWEST, "b1 c3 a3 c2 a1 a2", "short-of-target"),
        (HexMoveOrder(**SMALL, goal="most", target=100), "a1 a2 c3 a3 b1 c2", "winning-move-early"),
    ],
)
def test_mistakes_of_order(problem, text, code):
    assert judge(problem, "order", text).code == code


def test_default_targets_vary():
    targets = Counter(problem.target for problem in drawn(HexMoveOrder, 20))
    assert len(targets) >= 4 and max(targets.values()) <= 10


def test_a_shared_position_gets_the_best_target():
    assert HexMoveOrder.sharing(COST.model_dump(mode="json")).target == 7
    assert HexMoveOrder.sharing(FEWEST.model_dump(mode="json")) == FEWEST


def test_generated_and_written_instances_are_sound():
    for problem in (
        *drawn(HexSearchCost, 3),
        *drawn(HexSearchCost, 2, size=4, empty=8),
        *drawn(HexMoveOrder, 3),
        *drawn(HexMoveOrder, 2, size=3, goal="most"),
        *(
            OPEN,
            LOST,
            HexSearchCost(size=1),
            HexMoveOrder(size=1, target=1),
            HexMoveOrder(size=3, target=200),
        ),
    ):
        assert_sound(problem)
