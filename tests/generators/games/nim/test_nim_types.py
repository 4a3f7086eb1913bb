"""nim.win-probability with leading bits, nim.state-graph with limited moves, and piles in binary only."""

import re
from collections import Counter
from itertools import product

import pytest
from sympy import Rational

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.nim.pile_targets import PileTargets
from gamegrader.generators.games.nim.state_graph import NimStateGraph
from gamegrader.generators.games.nim.win_probability import WinProbability
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Number
from gamegrader.solvers import nim, nim_graph
from tests.generators.judging import assert_sound, drawn, judge

# The leading bits cancel in two ways of six: 100 ⊕ 101 ⊕ 111 ⊕ 110, and 110 ⊕ 101 ⊕ 101 ⊕ 110.
ODDS = WinProbability(piles=4, bits=5, starts=[["100", "110"], ["101"], ["100", "101", "111"]], others="110")
LIMITED = NimStateGraph(piles=(5, 3), take=(2, 3))
EDGES = "53 -> 5, 51, 33, 32\n51 -> 31, 21\n5 -> 3, 2\n33 -> 3, 31\n32 -> 3, 2, 21\n31 -> 1, 11\n21 -> 1\n"
EDGES += "3 -> 0, 1\n2 -> 0"
BINARY = PileTargets(piles=(9, 12, 7), binary_only=True)


@pytest.mark.parametrize(
    "problem",
    [
        ODDS,
        WinProbability(piles=2, bits=3, starts=[["100", "111"], ["101", "111"]]),
        WinProbability(piles=2, bits=4, starts=[["10", "11"]], others="11"),
        WinProbability(piles=4, bits=3, starts=[["10"], ["11"]], others="11"),
        WinProbability(piles=3, bits=3, starts=[["10", "11"]], others="11"),
        WinProbability(piles=4, bits=4, others="101"),
        WinProbability(piles=4, bits=3),
    ],
)
def test_the_probability_and_the_formula_agree_with_counting_every_position(problem):
    def counted(bits):
        starts = [*problem.starts, *[(problem.others,)] * (problem.piles - len(problem.starts))]
        sizes = [[n for n in range(2 ** (bits - 1), 2**bits) if f"{n:b}".startswith(s)] for s in starts]
        wins = list(map(nim.is_winning, product(*sizes)))
        return Rational(sum(wins), len(wins))

    assert_sound(problem)
    assert model_answer(problem, "probability") == str(counted(problem.bits))
    assert Number().read(model_answer(problem, "formula").replace("k", "4")) == counted(4)


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        (ODDS, "probability", "11/12", "right"),
        (ODDS, "probability", "15/16", "leading-bits-random"),
        (ODDS, "formula", "1 - 8/(3*2^k)", "right"),
        (ODDS, "formula", "1 - 2^(1-k)", "leading-bits-random"),
        (LIMITED, "edges", EDGES, "right"),
        *((LIMITED, "edges", f"{EDGES}\n11{end}", "right") for end in (" -> none", " -> {}", " -> end")),
        (LIMITED, "edges", f"{EDGES}\n1 -> 0", "amount-not-allowed"),
        (LIMITED, "edges", f"{EDGES}\n53 -> 43", "amount-not-allowed"),
        (LIMITED, "losing", "0, 1, 11, 5, 51, 33, 32", "right"),
        (LIMITED, "losing", "5, 51, 33, 32", "end-forgotten"),
        (LIMITED, "children", "4", "right"),
        (LIMITED, "children", "8", "miscounted"),
        (BINARY, "targets", "1011, 1110, 0101", "right"),
        (BINARY, "targets", "C = 101, A = 0b1011, B = 1110 (binary)", "right"),
        (BINARY, "targets", "11, 1110, 101", "wrong-column"),
        (BINARY, "targets", "11, 14, 5", "unreadable"),
        (BINARY, "targets", "1001 + 10, 1110, 101", "unreadable"),
        (BINARY, "legal", "C", "right"),
        # Read as binary, 1010 is ten, whose decimal digits spell the target of two.
        (PileTargets(piles=(2, 9), binary_only=True), "targets", "1001, 1010", "wrong-column"),
        (PileTargets(piles=(2, 9), binary_only=True), "targets", "1001, 10", "right"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_losing_nodes_follow_from_a_graph_with_several_ends():
    slipped = EDGES.replace("31 -> 1, 11", "31 -> 21")
    assert judge(LIMITED, "losing", "0, 1, 5, 31, 32", edges=slipped).code == "follow-through"


@pytest.mark.parametrize(("piles", "take"), [((5, 3), (2, 3)), ((4, 4, 1), (1, 3)), ((7, 2, 0), (3, 4, 9))])
@pytest.mark.parametrize("misere", [False, True])
def test_a_limited_game_agrees_with_its_full_tree(piles, take, misere):
    def children(node):
        return [(*node[:i], n - t, *node[i + 1 :]) for i, n in enumerate(node) for t in take if t <= n]

    def tree(node):
        return [node, *(below for child in children(node) for below in tree(child))]

    def loses(node):
        return not any(map(loses, children(node))) if children(node) else not misere

    problem, nodes, merged = (
        NimStateGraph(piles=piles, take=take, misere=misere),
        tree(piles),
        nim_graph.position,
    )
    assert {name: problem.ask(name).solve() for name in problem.weights} == {
        "edges": {(merged(node), merged(child)) for node in nodes for child in children(node)},
        "losing": set(map(merged, filter(loses, nodes))),
        "children": len(children(piles)),
        "nodes": len(nodes),
    }
    assert nim_graph.complete_games(piles, take) == sum(not children(node) for node in nodes)
    assert_sound(problem)


def test_binary_only_shows_no_size_in_decimal():
    for problem in drawn(PileTargets, 5, binary_only=True):
        assert_sound(problem)
        wrong = judge(problem, "targets", "0, 0, 0, 0"), judge(problem, "legal", "A, B, C, D")
        shown = [*problem.statement(), *problem.solution(), *(b for it in wrong for b in it.feedback)]
        prompts = [problem.ask(name).prompt for name in problem.weights]
        text = to_text([*shown, *prompts, model_answer(problem, "targets")])
        assert not re.search("[2-9]", re.sub("2[⁰¹²³⁴⁵⁶]", "", text))


@pytest.mark.parametrize(("kind", "fewest"), [(WinProbability, 200), (NimStateGraph, 190)])
def test_a_class_shares_neither_instances_nor_answers(kind, fewest):
    problems = drawn(kind, 200)
    assert len({str(problem.canonical()) for problem in problems}) >= fewest
    for name in kind.weights:
        keys = Counter(model_answer(problem, name) for problem in problems)
        assert max(keys.values()) <= len(problems) / 4


@pytest.mark.parametrize("options", [{"max_piles": 2, "max_bits": 3}, {"odd": True}, {"leading_bits": False}])
def test_other_options_give_sound_instances(options):
    for problem in drawn(WinProbability, 4, **options):
        assert_sound(problem)


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (WinProbability, {"piles": 4, "bits": 5, "starts": [["10"]]}, "same number of leading bits"),
        (WinProbability, {"piles": 1, "bits": 5, "starts": [["1"], ["1"]]}, "2 lists for 1 piles"),
        (WinProbability, {"piles": 1, "bits": 5, "starts": [["10", "10"]]}, "twice"),
        (WinProbability, {"piles": 2, "bits": 2, "others": "101"}, "cannot have 3 leading bits"),
        (WinProbability, {"piles": 2, "bits": 5, "others": "01"}, "pattern"),
        (NimStateGraph, {"piles": [2, 1], "take": [3]}, "already over"),
    ],
)
def test_an_illegal_instance_is_refused(kind, fields, cause):
    with pytest.raises(ValueError, match=cause):
        kind(**fields)
