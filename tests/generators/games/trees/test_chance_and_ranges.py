from fractions import Fraction

import pytest
from sympy import Rational

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.trees.alpha_beta import TreeAlphaBeta
from gamegrader.generators.games.trees.backward_induction import BackwardInduction
from gamegrader.generators.games.trees.expectimax import Expectimax
from gamegrader.generators.games.trees.minimax import TreeMinimax
from gamegrader.generators.games.trees.prune_range import PruneRange
from gamegrader.generators.games.trees.ranges import Ranges
from gamegrader.generators.marking import model_answer
from tests.generators.judging import assert_sound, drawn, judge


def paid(*pairs):
    return [{"payoffs": pair} for pair in pairs]


CHANCE = Expectimax(tree=[[8, 0], [2, 3]], levels=["max", "chance"], probabilities={"B": ["1/4", "3/4"]})
RANGE = PruneRange(tree=[[4, 9], ["x", 6]], leaf=4)
THIRDS = PruneRange(tree=[["4/3", 9], ["x", 6]], leaf=4)
ENTRY = BackwardInduction(tree=[paid([3, 1], [0, 2]), *paid([1, 4])])
TIED = BackwardInduction(tree=[paid([3, 1], [0, 1]), *paid([1, 4])])
MINIMISING = TreeMinimax(tree=[["1/2", -1], ["2/3", 0]], root="min")


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (CHANCE, "values", "A=2.5, B=2, C=5/2", "right"),
        (CHANCE, "values", "A=4, B=4, C=5/2", "even-chances"),
        (CHANCE, "values", "A=2, B=0, C=2", "chance-as-player"),
        (CHANCE, "values", "A=2, B=2, C=5/2", "max-min-swapped"),
        (CHANCE, "move", "C", "right"),
        (CHANCE, "move", "B", "worse-move"),
        (RANGE, "range", "x <= 4", "right"),
        (RANGE, "range", "x is less than or equal to 4", "right"),
        (RANGE, "range", "x <= 4/0", "unreadable"),
        *((THIRDS, "range", text, "right") for text in ("x <= 1.333", "x <= 1 1/3", "(-inf, 1.333...]")),
        (THIRDS, "range", "x <= 1.334", "wrong-range"),
        (THIRDS, "range", "x < 1.333", "wrong-at-the-end"),
        (RANGE, "range", "x < 4", "wrong-at-the-end"),
        (RANGE, "range", "x > 4", "complement"),
        (RANGE, "range", "x <= 6", "wrong-range"),
        (ENTRY, "strategy", "A=2, B=2", "right"),
        (ENTRY, "strategy", "A=2, B=1", "others-payoff"),
        (ENTRY, "strategy", "A=3, B=2", "no-such-child"),
        (ENTRY, "payoffs", "1, 4", "right"),
        (ENTRY, "payoffs", "4, 1", "players-swapped"),
        *((TIED, "strategy", text, "right") for text in ("A=1, B=1", "A=2, B=2")),
        (TIED, "strategy", "A=1, B=2", "not-optimal"),
        *((TIED, "payoffs", text, "right") for text in ("3, 1", "1, 4")),
        (MINIMISING, "values", "A=1/2, B=0.5, C=2/3", "right"),
        (MINIMISING, "move", "B", "right"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


@pytest.mark.parametrize(
    ("written", "texts"),
    [
        ("x <= 4", ["x ≤ 4", "4 >= x", "(-∞, 4]", r"x \leq 4", "4 or less", "when X is at most 4", "≤ 4"]),
        ("2 < x <= 5", ["5 >= x > 2", "x > 2 and x <= 5", "x in (2, 5]"]),
        ("x < -3/2 or x >= 5", ["x >= 5 or x < -1.5", "(-inf, -3/2) ∪ [5, inf)"]),
        ("always", ["all x", "x < 1 or x > 0"]),
        ("never", ["none", "no value"]),
    ],
)
def test_a_range_is_read_as_it_is_typed(written, texts):
    assert {Ranges().write(Ranges().read(text)) for text in texts} == {written}


def test_a_wrong_range_is_refuted_with_a_value():
    assert "With x = 4, leaf #4 is pruned." in to_text(judge(RANGE, "range", "x < 4").feedback)


@pytest.mark.parametrize("root", ["max", "min"])
def test_a_range_holds_just_the_values_for_which_alpha_beta_prunes(root):
    def filled(node):
        return list(map(filled, node)) if isinstance(node, list) else str(x) if node == "x" else node

    for problem in drawn(PruneRange, 3, root=root, largest=9):
        key = problem.ask("range").solve()
        for x in (Rational(n, 2) for n in range(-20, 21)):
            pruned = model_answer(TreeAlphaBeta(tree=filled(problem.tree), root=root), "pruned")
            assert (x in key) == (str(problem.leaf) in pruned.replace("#", "").split(", "))


def test_one_slip_costs_once():
    slipped = "A=4, B=4, C=5/2"
    assert 0 < judge(CHANCE, "values", slipped).score <= Fraction(2, 3)
    assert judge(CHANCE, "move", "B", values=slipped).score == 1
    assert judge(CHANCE, "move", "B", values="A=0, B=0, C=0").score == 0
    assert judge(ENTRY, "payoffs", "3, 1", strategy="A=1, B=1").score == 1


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (Expectimax, {"tree": [[1, 2], 3], "levels": ["chance", "max"]}, "a player moves at the root"),
        (Expectimax, {"tree": [[1, 2], 3], "probabilities": {"A": ["1/2", "1/2"]}}, "not a chance node"),
        (Expectimax, {"tree": [[1, 2], 3], "probabilities": {"B": ["1/2", "1/3"]}}, "sum to 1"),
        (PruneRange, {"tree": [["x", "x"], 3], "leaf": 3}, "just one leaf"),
        (PruneRange, {"tree": [["x", 1], 3], "leaf": 4}, "1 to 3"),
        (BackwardInduction, {"tree": [1, 2]}, "a leaf is as in"),
    ],
)
def test_a_faulty_tree_is_refused(kind, fields, cause):
    with pytest.raises(ValueError, match=cause):
        kind(**fields)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (Expectimax, {"levels": ["min", "chance"], "depth": 4}),
        (BackwardInduction, {"depth": 2}),
        (TreeMinimax, {"root": "min"}),
        (TreeAlphaBeta, {"root": "min"}),
    ],
)
def test_other_options_can_be_drawn(kind, options):
    for problem in drawn(kind, 2, **options):
        assert_sound(problem)


@pytest.mark.parametrize("text", ["x <= 4 or x >= 2147483648", "x <= 4.000000001"])
def test_a_range_with_an_extreme_end_is_refuted_too(text):
    assert "is evaluated. The search goes as it does for" in to_text(judge(RANGE, "range", text).feedback)


def test_a_rounded_number_is_quoted_as_it_was_typed():
    problem = TreeAlphaBeta(tree=[["1/3", -1], ["2/3", 0]], root="min")
    assert judge(problem, "windows", "A=(-inf,inf), C=(-inf,0.333)").read_as.endswith("C=(-inf,0.333)")
    assert "does not return 0.667." in to_text(judge(problem, "value", "0.667").hint)


def test_a_leaf_that_is_always_pruned_is_said_to_be():
    assert "pruned for every x." in to_text(PruneRange(tree=[4, [2, "x"]], leaf=3).solution())
