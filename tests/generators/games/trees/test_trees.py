from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.trees.alpha_beta import TreeAlphaBeta
from gamegrader.generators.games.trees.mcts_step import MctsStep
from gamegrader.generators.games.trees.minimax import TreeMinimax
from gamegrader.generators.notation import Unreadable
from gamegrader.solvers.trees.minimax import AlphaBeta, Variant
from tests.generators.judging import assert_sound, drawn, judge


def node(wins, visits, *children):
    return {"wins": wins, "visits": visits, "children": children}


# A=3, B=3, C=-1, D=3, E=4, F=-1, G=6; leaves 4, 7, 8 and 9 are pruned.
TREE = [[[-1, 3], [4, 3]], [[-2, -1], 0, [-2, 6]]]
MINIMAX, SEARCH = TreeMinimax(tree=TREE), TreeAlphaBeta(tree=TREE)
WINDOWS = "A=(-inf,inf), B=(-inf,inf), C=(3,inf), D=(-inf,inf), E=(-inf,3), F=(3,inf)"
DEEP = TreeAlphaBeta(tree=[5, [[[3, 9], 7], 8], [5, 6]])
RAGGED = TreeMinimax(tree=[2, [2, 7], 1])
# At A: B 1.374, C 1.495, D 1.224. At C: #3 1.703, #4 1.794.
GROWN = node(11, 20, node(7, 11, node(3, 6), node(1, 4)), node(2, 5, node(2, 3), node(0, 1)), node(0, 4))
STEP = MctsStep(tree=GROWN)
TIED = node(2, 5, node(1, 2), node(1, 2))

SPELLINGS = [
    (
        MINIMAX,
        "values",
        [
            *("3 3 -1 3 4 -1 6", "G: 6; F: −1; e: 4; d: 3; c: -1; b: 3; a: 3"),
            *("A 3 B 3 C -1 D 3 E 4 F -1 G 6", "A (MAX) = 3, B (MIN) = 3, C=-1,D=3,E=4,F=-1,G=6."),
            "- A = +3\n- B = 3\n- C = -1\n- D = 3\n- E = 4\n- F = -1\n- G = 6",
            *("A=B=D=3, C = F = -1, E=4, G=6", "A=max(B, C)=3, B = min(3,4) = 3, C=-1, D=3, E=4, F=-1, G=6"),
            *("A, B and D = 3; C,F: -1; E=4; G=6", "A=B=D=+3.0, C=F=- 1, E=4, G=6"),
            "v(A)=3, v(B)=3, v(C)=-1, v(D)=3, v(E)=4, v(F)=-1, v(G)=6",
        ],
    ),
    (
        MINIMAX,
        "move",
        [
            *("B", "b.", "A->B", "A → B", "A-B", "A to B", "node B", "move = B", "B=3", "B (3)", "left"),
            *("B with value 3", "The best move is B", "I would move to B", "A -> B -> D -> #2", "(A, B)"),
            *("MAX should choose the leftmost child", "root -> B", "Move: B"),
            *("B: 3", "B, value 3", "B (MIN)", "B is the best move for MAX"),
        ],
    ),
    (RAGGED, "move", ["B", "#1", "leaf 1", "L1", "A->#1", "leaf #1 = 2", "middle", "leaf 1 (value 2)"]),
    (TreeMinimax(tree=[-3, [-3, 4]]), "move", ["1", "A->1"]),
    (SEARCH, "value", ["3", "A = 3", "+3"]),
    (
        SEARCH,
        "windows",
        [
            *(WINDOWS.replace("(", "[").replace(")", "]"), WINDOWS.replace("inf", "∞").replace("=", " ")),
            *(
                WINDOWS.replace("=", ""),
                WINDOWS.replace(",inf", ", +Infinity"),
                WINDOWS.removeprefix("A=(-inf,inf), "),
            ),
            *(
                f"{WINDOWS}, G=pruned",
                f"G: not visited\n{WINDOWS}",
                f"{WINDOWS}; G = -",
                f"windows = {{{WINDOWS}}}",
            ),
            "B: α=-∞, β=∞\nC: α=3, β=∞\nD: alpha = -inf beta = inf\nE: β=3, α=-∞\nF: (a=3, b=inf)",
            "A: a=-inf, b=inf; B: a=-inf, b=inf; C: a=3, b=inf; D: -oo, oo; E: -inf 3; F: <3,inf>",
            r"B: $(-\infty, \infty)$, C: $\alpha=3, \beta=\infty$, "
            "D=(-inf;inf), E: (α, β) = (-inf, 3], F=(3.0,inf)",
            "A,B,D: (-inf,inf); G: n/a, C and F: (3,inf); E: (-inf,3)",
            f"{WINDOWS} (G is pruned)",
            "A=B=D=(-inf,inf), C=F=[3,inf], E=(-inf,3)",
            "B\t-inf\tinf\nC\t3\tinf\nD\t-inf\tinf\nE\t-inf\t3\nF\t3\tinf",
        ],
    ),
    (
        SEARCH,
        "pruned",
        [
            *(
                "4,7,8,9",
                "9 8 7 4",
                "{4, 7-9}",
                "4, 7–9",
                "4 and 7 to 9",
                "#4, #7..#9",
                "4, 7, G",
                "4, 7 - 9",
            ),
            *("leaves 4, 7, 8 and 9 are pruned", "Pruned leaves: 4, 7-9", "pruned = [4, 7, 8, 9]"),
            *("L4 = 3, L7 = 0, node G", "#4 (3), #7 (0), #8 (-2), #9 (6)", "- 4\n- 7\n- 8\n- 9"),
        ],
    ),
    (TreeAlphaBeta(tree=[[9], *[[1]] * 7, [1, [2, 3]], [1, 2]]), "pruned", ["L 13", "L10 L11 L13"]),
    (TreeAlphaBeta(tree=[1, 2]), "pruned", ["none", "{}", "no leaves", "Nothing is pruned.", "no pruning"]),
    (
        STEP,
        "path",
        [
            *("A->C->#4", "a, c, 4", "A C 4", "AC4", "AC#4", "A-C-4", "C → leaf 4", "4", "#4", "L4"),
            *("A C L4", "1. A\n2. C\n3. 4", "A -> C (1.495) -> 4 (1.794)"),
            *("root > C > 4", "A->C, C->4", "path = [A, C, 4]", "The path is A, then C, then leaf #4."),
            *("A (11/20) -> C (2/5) -> 4 (0/1)", "A 11/20, C 2/5, #4 0/1", "A (11, 20), C (2, 5), 4 (0, 1)"),
        ],
    ),
    (
        STEP,
        "labels",
        [
            *("A=11/21, C=3/6, #4=0/2", "4: (0, 2); C: (3, 6); A: (11, 21)", "A 11/21 C 3 / 6 4 0/2"),
            *("A=11/21, B=7/11, C=3/6, leaf 4=0/2", "A: 11/20 -> 11/21\nC: 2/5 → 3/6\n4: 0/1 -> 0/2"),
            *("A: w=11, v=21; C: n=6, w=3; #4: 0 wins, 2 visits", r"A=\frac{11}{21}, C=3 of 6, 4=0:2"),
            *("L4=0/2,C=3:6,A=11:21", "A:11/21,C:3/6,4:0/2", "A=11,21 C=3,6 leaf #4=0,2"),
            *("4:0:2 C:3:6 A:11:21", "A (11/21) -> C (3/6) -> 4 (0/2)", "A=11/21 → C=3/6 → #4=0/2"),
            "A becomes 11/21, C: 2/5 becomes 3/6, L4 becomes 0/2",
            "leaf 4 (Black to move) 0/2\nC (White to move) 3/6\nA (Black to move) 11/21",
        ],
    ),
]


@pytest.mark.parametrize(("problem", "name", "texts"), SPELLINGS)
def test_a_right_answer_is_right_however_it_is_typed(problem, name, texts):
    assert [text for text in texts if judge(problem, name, text).code != "right"] == []


@pytest.mark.parametrize(
    ("problem", "name", "texts"),
    [
        (MINIMAX, "values", ["A=3", "3 3 -1"]),
        (MINIMAX, "move", ["3", "B or C", "B, C", "not B", "Z", "#99", "middle"]),
        (RAGGED, "move", ["1", "2"]),
        (SEARCH, "windows", ["(3, inf)", "B=3", "B=(1,2,3)", "B=(1,2), B=(1,3)", "B: α=3"]),
        (SEARCH, "pruned", ["9-7", "7 -9", "4789", "0", "1-999999999", "E (4)", "all except 1", "1) 4"]),
        (SEARCH, "windows", [f"{WINDOWS}, F=pruned", f"{WINDOWS}, F and G are pruned"]),
        (SEARCH, "pruned", ["1, 2 are evaluated", "1, 2 are not pruned"]),
        (STEP, "path", ["Z", "not 4", "bad", "2, 1", "A C 6", "A C 3 or 4"]),
        (STEP, "labels", ["A=0.43", "C=3/6=1/2", "11/21, 3/6, 0/2"]),
    ],
)
def test_what_is_ambiguous_is_unreadable(problem, name, texts):
    assert [text for text in texts if judge(problem, name, text).status != "unreadable"] == []


MISTAKES = [
    (MINIMAX, "values", "0 3 0 -1 3 -2 -2", "max-min-swapped"),
    (MINIMAX, "values", "6 4 6 3 4 -1 6", "max-at-every-level"),
    (MINIMAX, "values", "-2 -1 -2 -1 3 -2 -2", "min-at-every-level"),
    (MINIMAX, "values", "3 -3 1 3 4 -1 6", "negamax-values"),
    (MINIMAX, "values", "3 3 0 3 4 -2 6", "sign-ignored"),
    (MINIMAX, "values", "4 3 -1 3 4 -1 6", "wrong-value"),
    (MINIMAX, "move", "C", "max-at-every-level"),
    (MINIMAX, "move", "D", "not-a-move"),
    (RAGGED, "move", "#4", "worse-move"),
    (SEARCH, "value", "0", "max-min-swapped"),
    (SEARCH, "value", "6", "wrong-value"),
    (DEEP, "windows", "B=(5,inf) C=(7,inf) D=(-inf,inf) E=(-inf,inf)", "missed-deep-cut-off"),
    (SEARCH, "windows", WINDOWS.replace("F=(3,", "F=(-inf,"), "bounds-not-inherited"),
    (SEARCH, "windows", WINDOWS.replace("C=(3,inf)", "C=(-inf,-3)"), "negamax-windows"),
    (SEARCH, "windows", "B=(inf,-inf) C=(inf,3) D=(inf,-inf) E=(3,-inf) F=(inf,3)", "bounds-reversed"),
    (SEARCH, "windows", "A=(3,inf) B=(-inf,3) C=(3,-1) D=(3,inf) E=(4,3) F=(3,inf)", "window-on-leaving"),
    (SEARCH, "windows", f"{WINDOWS}, G=(3,-1)", "unvisited-node"),
    (SEARCH, "windows", WINDOWS.replace("E=(-inf,3)", "E=(-inf,2)"), "wrong-window"),
    (SEARCH, "windows", WINDOWS.removesuffix(", F=(3,inf)"), "incomplete"),
    (DEEP, "pruned", "7", "missed-deep-cut-off"),
    (TreeAlphaBeta(tree=[5, [5, 6], [1, 2]]), "pruned", "5", "cut-only-when-greater"),
    (TreeAlphaBeta(tree=[[1, 2], 5]), "pruned", "1", "right-to-left"),
    (TreeAlphaBeta(tree=[5, [7, 8]]), "pruned", "3", "max-min-swapped"),
    (SEARCH, "pruned", "3, 0, -2, 6", "leaf-values-listed"),
    (SEARCH, "pruned", "1-3, 5, 6", "evaluated-leaves-listed"),
    (SEARCH, "pruned", "3, 4, 7-9", "cut-too-early"),
    (SEARCH, "pruned", "1, 4, 7-9", "leaf-is-evaluated"),
    (MctsStep(tree=node(5, 10, node(1, 5), node(4, 5))), "path", "1", "wrong-players-wins"),
    (
        MctsStep(tree=node(5, 8, node(5, 8, node(1, 4), node(4, 4))), wins_for="root", scored_for="root"),
        "path",
        "1",
        "scored-for-chooser",
    ),
    (STEP, "path", "AB1", "win-rate-only"),
    (MctsStep(tree=node(13, 20, node(1, 2), node(5, 12), node(1, 6))), "path", "2", "most-visited"),
    (
        MctsStep(tree=node(50, 999, node(11, 20, node(1, 4), node(8, 10), node(0, 6)))),
        "path",
        "1",
        "root-visits-for-n",
    ),
    (MctsStep(tree=node(8, 20, node(0, 2), node(3, 5), node(9, 12))), "path", "2", "log-base-10"),
    (MctsStep(tree=TIED, ties="leftmost"), "path", "2", "tie-not-leftmost"),
    (STEP, "path", "A, C", "stopped-early"),
    (STEP, "path", "A, B, 4", "not-a-path"),
    (STEP, "path", "A, C, 3", "wrong-path"),
    (STEP, "labels", "A=12/21, C=2/6, 4=1/2", "wins-to-wrong-player"),
    (STEP, "labels", "A=12/21, C=3/6, 4=1/2", "wins-not-alternated"),
    (STEP, "labels", "C=3/6", "losses-not-counted"),
    (STEP, "labels", "4=0/2", "only-leaf-updated"),
    (STEP, "labels", "C=3/6, 4=0/2", "root-not-updated"),
    (STEP, "labels", "A=11/21, C=½, 4=0/1", "fraction-reduced"),
    (STEP, "labels", "A=21/11, C=6/3, 4=2/0", "visits-before-wins"),
    (STEP, "labels", "A=11/22, C=3/6, 4=0/2", "wrong-label"),
]


@pytest.mark.parametrize(("problem", "name", "text", "code"), MISTAKES)
def test_mistakes_are_named(problem, name, text, code):
    outcome = judge(problem, name, text)
    assert (outcome.code, outcome.score < 1) == (code, True)


@pytest.mark.parametrize("kind", [TreeMinimax, TreeAlphaBeta, MctsStep])
def test_every_mistake_has_an_example(kind):
    assert set(kind.mistakes) <= {code for problem, *_, code in MISTAKES if type(problem) is kind}


def test_a_slip_carried_up_costs_one_entry_and_not_the_move():
    carried = "A=0, B=-1, C=0, D=-1, E=4, F=0, G=6"
    assert judge(MINIMAX, "values", "A=-1, B=-1, C=-1, D=-1, E=4, F=-1, G=6").score * 7 == 6
    assert judge(MINIMAX, "move", "C", values=carried).code == "follow-through"
    assert judge(MINIMAX, "move", "B", values=carried).code == "right"


def test_made_up_values_earn_nothing():
    assert judge(MINIMAX, "values", "0 0 0 0 0 0 0").score == 0
    assert judge(MINIMAX, "move", "C", values="0 0 0 0 0 0 0").score == 0


def test_a_hint_does_not_say_that_a_node_is_pruned():
    unvisited = judge(SEARCH, "windows", f"{WINDOWS}, G=(3,-1)")
    miscounted = judge(SEARCH, "windows", WINDOWS.replace("E=(-inf,3)", "E=(-inf,2)"))
    assert to_text(unvisited.hint).replace("G", "E") == to_text(miscounted.hint)


def test_the_skipped_may_be_named_in_words():
    assert judge(SEARCH, "pruned", "4, 7, 8 and 9 are never evaluated").code == "right"
    search = TreeAlphaBeta(tree=[5, [1, [2, 3], [4, 6]], [7, 8]])
    assert judge(search, "windows", "B=(5,inf), D, E pruned, C=(5,inf)").code == "right"


def test_labels_follow_the_students_own_path():
    along_b = "A=11/21, B=8/12, 1=3/7"
    assert judge(STEP, "labels", along_b, path="AB1").code == "follow-through"
    assert judge(STEP, "labels", "A=11/21, C=3/6, 4=0/2", path="AB1").code == "right"
    assert judge(STEP, "labels", along_b).score == 0
    assert judge(STEP, "labels", "A=11/21", path="A").score == 0


def test_a_tie_may_go_either_way():
    tied = MctsStep(tree=TIED)
    for end in "12":
        assert judge(tied, "path", end).code == judge(tied, "labels", f"A=2/6, {end}=2/3").code == "right"


def test_an_unvisited_child_is_first_or_scored():
    tree = node(0, 4, node(3, 3), node(0, 0))
    assert judge(MctsStep(tree=tree, rule="ratio"), "path", "2").code == "right"
    assert judge(MctsStep(tree=tree, rule="ratio", unvisited="scored"), "path", "1").code == "right"


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {"ragged": True}) for kind in (TreeMinimax, TreeAlphaBeta)),
        (TreeMinimax, {"depth": 2, "branching": 2, "largest": 5, "negative": False}),
        (TreeAlphaBeta, {"depth": 3, "leaves": 27}),
        (TreeAlphaBeta, {"depth": 6, "leaves": 81, "largest": 99}),
        (MctsStep, {"rule": "ratio", "unvisited": "scored", "wins_for": "root", "ties": "leftmost"}),
        (MctsStep, {"c": 0.7, "wins_for": "to-move", "depth": 5, "branching": 2, "simulations": 60}),
    ],
)
def test_options_generate(kind, options):
    for problem in drawn(kind, 3, **options):
        assert_sound(problem)


def test_a_deep_cut_off_and_one_at_equality_are_guaranteed():
    for problem in drawn(TreeAlphaBeta, 10):
        pruned = set(AlphaBeta(problem.nodes).pruned)
        for method in (Variant(shallow=True), Variant(strict=True)):
            assert set(AlphaBeta(problem.nodes, method).pruned) < pruned
        assert "a deep cut-off" in to_text(problem.solution())


@settings(max_examples=25)
@given(
    st.lists(
        st.recursive(st.integers(-2, 2), lambda t: st.lists(t, min_size=1, max_size=3), max_leaves=9),
        min_size=1,
        max_size=3,
    )
)
def test_any_tree_can_be_asked(tree):
    assert_sound(TreeMinimax(tree=tree))
    assert_sound(TreeAlphaBeta(tree=tree))


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        *((TreeMinimax, {"tree": [1, leaf]}, "leaf 2") for leaf in (True, "x", None, 10**7)),
        (TreeMinimax, {"tree": [1, []]}, "one node or more"),
        (TreeMinimax, {"tree": [1] * 200}, "200 nodes"),
        (TreeMinimax, {"tree": reduce(lambda tree, _: [tree], range(21), 1)}, "20 moves deep"),
        (TreeAlphaBeta.Options, {"deep_cut": True, "depth": 3}, "depth of 4"),
        (TreeMinimax.Options, {"depth": 2, "branching": 2, "ragged": True}, "6 leaves"),
        (MctsStep.Options, {"b": 21}, "too close"),
        (TreeMinimax.Options, {"leaves": 28}, "8 to 27"),
        (MctsStep, {"tree": node(0, 1)}, "needs a child"),
        (MctsStep, {"tree": node(2, 1, node(0, 0))}, "more wins than visits"),
        (MctsStep, {"tree": node(0, 1, node(1, 2))}, "more visits"),
        (MctsStep, {"tree": node(2, 2, node(2, 2))}, "Black has more wins"),
        (MctsStep, {"tree": node(True, 2, node(1, 2))}, "integer"),
        (MctsStep, {"tree": reduce(lambda tree, _: node(0, 0, tree), range(21), node(0, 0))}, "20 moves"),
        *((MctsStep, {"tree": TIED, "c": c}, "decimal") for c in (-1, True, "1e9", "sqrt(2", [1])),
        (MctsStep, {"tree": TIED, "unvisited": "scored"}, "only the ratio rule"),
    ],
)
def test_bad_input_is_refused_with_the_cause(kind, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        kind(**fields)


PIECES = [*"ABCHab0139 ,;:=-()#/\n½α", "inf", "->", "leaf", "to", "w", "v", "none", "β", "A=", "(1,2)"]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_unreadable_or_reads_back_and_is_marked(text):
    for problem in (RAGGED, SEARCH, STEP):
        for name in problem.weights:
            notation = problem.ask(name).notation
            assert judge(problem, name, text).status != "review"
            with suppress(Unreadable):
                value = notation.read(text)
                assert notation.read(notation.write(value)) == value
