from fractions import Fraction

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.impartial.grundy import Grundy
from gamegrader.generators.games.impartial.methods import WrongMethod
from gamegrader.generators.games.impartial.outcomes import Outcomes
from gamegrader.generators.games.impartial.rules import game_of
from gamegrader.generators.games.impartial.winning_move import ImpartialWinningMove
from gamegrader.generators.games.nim.state_graph import NimStateGraph
from gamegrader.generators.marking import model_answer
from tests.generators.judging import assert_sound, drawn, judge

KAYLES = Grundy(rule="0.77", upto=12)
TAKE = Outcomes(take=(1, 2, 6), upto=12)
HEAPS = ImpartialWinningMove(rule="0.77", heaps=(3, 9, 12))
MIXED = ImpartialWinningMove(rule="0.77", heaps=(5, 6, 10))
GRAPH = NimStateGraph(piles=(1, 2))
TWINS = NimStateGraph(piles=(2, 2))
EDGES = "21->11, 21->2, 21->1, 11->1, 2->1, 2->0, 1->0"

MISTAKES = [
    (KAYLES, "values", "0 1 2 3 1 4 3 2 1 4 2 6 -1", "not-a-value"),
    (KAYLES, "values", "0 1 2 3 1 4 3 2 1 4 2 6 0", "option-missed"),
    (KAYLES, "values", "0 1 2 3 1 4 3 2 1 4 2 6 30", "not-least"),
    (TAKE, "misere", "PNNPNNNPNNPNN", "normal-rule-in-misere"),
    (TAKE, "normal", "NPNNPNNNPNNPN", "misere-rule-in-normal"),
    (TAKE, "misere", "NPPNPPPNPPNPP", "flipped-normal-table"),
    (TAKE, "normal", "NPPNPPPNPPNPP", "n-and-p-swapped"),
    (TAKE, "normal", "PNNNNNNPNNNNN", "any-amount-taken"),
    (TAKE, "normal", "NNNPNNNPNNPNN", "end-misjudged"),
    (TAKE, "normal", "PNNPNNPNNPNNP", "win-missed"),
    (TAKE, "normal", "PNNNNNNNNNNNN", "no-winning-move"),
    (TAKE, "same", "0 1 3 4 7 8 10 11", "listed-differences"),
    (TAKE, "same", "2 3", "outcomes-differ"),
    (TAKE, "same", "2 13", "not-in-table"),
    (HEAPS, "nimsum", "6", "sizes-for-values"),
    (HEAPS, "nimsum", "7", "or-for-xor"),
    (HEAPS, "nimsum", "24", "added-heaps"),
    (HEAPS, "nimsum", "5", "wrong-nimsum"),
    (ImpartialWinningMove(rule="0.77", heaps=(1, 5, 9)), "nimsum", "9", "added-for-xor"),
    (HEAPS, "move", "12->10", "sizes-for-values"),
    (HEAPS, "move", "9->7", "value-as-size"),
    (HEAPS, "move", "9->4+4", "zeroed-one-heap"),
    (MIXED, "move", "5->3+1", "split-as-one-heap"),
    (ImpartialWinningMove(rule="0.77", heaps=(2, 3)), "move", "3->1+1", "added-for-xor"),
    (HEAPS, "move", "9->2", "illegal-move"),
    (HEAPS, "move", "8->7", "illegal-move"),
    (HEAPS, "move", "3->2", "losing-move"),
    (HEAPS, "move", "none", "win-missed"),
    (GRAPH, "edges", "11->21, 2->21, 1->21, 1->11, 1->2, 0->2, 0->1", "reversed-edges"),
    (GRAPH, "edges", "21->11->1->0; 21->2->1", "one-stone-only"),
    (GRAPH, "edges", "21->11, 2, 1", "first-moves-only"),
    (GRAPH, "edges", "21->11, 2, 1; 11->1; 2->1", "end-forgotten"),
    (GRAPH, "edges", f"{EDGES}, 11->0", "two-piles-changed"),
    (GRAPH, "edges", f"{EDGES}, 2->11", "illegal-edge"),
    (NimStateGraph(piles=(1, 2), take=(1,)), "edges", EDGES, "amount-not-allowed"),
    (GRAPH, "edges", f"{EDGES}, 3->1", "unreachable"),
    (NimStateGraph(piles=(1, 2), misere=True), "losing", "0, 11", "normal-rule-in-misere"),
    (GRAPH, "losing", "1", "misere-rule-in-normal"),
    (GRAPH, "losing", "21, 2, 1", "listed-winning"),
    (GRAPH, "losing", "0, 11, 2", "winning-node"),
    (GRAPH, "losing", "11", "end-forgotten"),
    (TWINS, "children", "2", "merged-equal-piles"),
    (GRAPH, "children", "2", "counted-piles"),
    (GRAPH, "nodes", "6", "counted-positions"),
    (TWINS, "nodes", "14", "counted-leaves"),
    (TWINS, "nodes", "17", "miscounted"),
    (TWINS, "nodes", "15", "merged-equal-piles"),
    (GRAPH, "nodes", "11", "root-forgotten"),
]


@pytest.mark.parametrize(("problem", "name", "text", "code"), MISTAKES)
def test_a_mistake_is_named(problem, name, text, code):
    assert judge(problem, name, text).code == code


@pytest.mark.parametrize("method", WrongMethod)
def test_a_mistaken_method_is_recognised_from_its_table(method):
    table = method.table(list(map(game_of("0.116").options, range(13))))
    assert judge(Grundy(rule="0.116", upto=12), "values", str(table)).code == method.code


@pytest.mark.parametrize("kind", [Grundy, Outcomes, ImpartialWinningMove, NimStateGraph])
def test_every_code_is_tested(kind):
    tested = {code for problem, *_, code in MISTAKES if isinstance(problem, kind)}
    assert set(kind.mistakes) == tested | (set(WrongMethod.meanings()) if kind is Grundy else set())


def test_one_slip_carried_on_costs_one_grundy_value():
    problem = Grundy(rule="0.33", upto=9)
    assert judge(problem, "values", "0 1 2 3 0 1 2 0 1 2").score == Fraction(9, 10)
    assert judge(problem, "values", "0 1 2 3 1 2 0 1 2 0").score == Fraction(9, 10)
    assert judge(KAYLES, "values", str(list(range(13)))).score == 0


def test_one_slip_carried_on_costs_one_outcome_and_same_follows_from_it():
    normal = "PNNPNNNPNNNPN"
    assert judge(TAKE, "normal", normal).score == Fraction(12, 13)
    assert judge(TAKE, "same", "2 5 6 9-12", normal=normal).code == "follow-through"
    assert judge(TAKE, "same", "2 5 6 9 12", normal=normal).code == "right"


@pytest.mark.parametrize("table", ["N" * 13, "PNNPNNNPNNPNN", "NNNPNNNPNNPNN"])
def test_a_made_up_table_earns_nothing_and_nothing_follows_from_it(table):
    assert judge(TAKE, "misere", table).score == 0
    assert judge(TAKE, "same", "0-12", normal=table, misere=table).score == 0


def test_in_misere_a_heap_too_small_for_a_move_is_a_win():
    assert model_answer(Outcomes(take=(2,), upto=4), "misere") == "N, N, P, P, N"


def test_a_move_that_raises_a_value_wins():
    assert judge(HEAPS, "move", "9->5+3").status == "correct"
    assert "raise a value" in to_text(HEAPS.solution())


def test_only_none_is_right_in_a_lost_position():
    lost = ImpartialWinningMove(rule="0.77", heaps=(1, 4))
    assert judge(lost, "move", "no winning move").status == "correct"
    assert judge(lost, "move", "4->3").status == "wrong"


def test_losing_nodes_follow_from_a_graph_that_is_nearly_right():
    assert judge(GRAPH, "losing", "0, 11, 2", edges=EDGES.replace("2->0, ", "")).code == "follow-through"
    assert judge(GRAPH, "losing", "0", edges="21->0").status == "partial"
    assert judge(GRAPH, "edges", EDGES.replace("2->0, ", "")).score == Fraction(6, 7)


def test_a_tree_is_counted_even_where_its_graph_is_too_large():
    large = NimStateGraph(piles=(10,) * 10)
    assert judge(large, "nodes", model_answer(large, "nodes")).status == "correct"
    assert judge(large, "nodes", "5").code == "miscounted"
    assert judge(large, "losing", "(0)").code == "over-budget"
    assert "Depth by depth" in to_text(large.solution())


@pytest.mark.parametrize(
    "problem",
    [
        Grundy(rule="4.7", upto=200),
        Grundy(rule="0.0001", upto=1),
        Outcomes(take=(200,), upto=200),
        Outcomes(take=(1,), upto=1),
        ImpartialWinningMove(rule="equal-split", heaps=(200, 199, 0), show_values=True),
        ImpartialWinningMove.sharing({"rule": "0.07", "upto": 1}),
        NimStateGraph(piles=(3, 4, 5), misere=True),
        NimStateGraph(piles=(12, 1)),
        NimStateGraph(piles=(1, 0)),
        NimStateGraph(piles=(20,)),
    ],
    ids=lambda problem: problem.name,
)
def test_an_extreme_instance_is_sound(problem):
    assert_sound(problem)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (Grundy, {"digits": 3, "splits": 0, "upto": 8}),
        (Grundy, {"digits": 3, "splits": 3, "upto": 8}),
        (Grundy, {"digits": 8, "splits": 3, "upto": 40}),
        (Grundy, {"rules": ["equal-split", "0.333"]}),
        (Outcomes, {"amounts": 2, "largest": 4, "upto": 8}),
        (Outcomes, {"amounts": 6, "largest": 4, "upto": 8}),
        (Outcomes, {"amounts": 6, "largest": 30, "upto": 60}),
        (ImpartialWinningMove, {"digits": 3, "splits": 0, "heaps": 6, "largest": 9, "losing": True}),
        (ImpartialWinningMove, {"digits": 3, "splits": 1, "heaps": 2, "largest": 9}),
        (ImpartialWinningMove, {"digits": 8, "splits": 3, "heaps": 6, "largest": 40, "show_values": True}),
        (ImpartialWinningMove, {"rules": ["equal-split", "0.333"], "losing": True}),
        (NimStateGraph, {"fewest_edges": 4, "most_edges": 8, "play": "normal"}),
        (NimStateGraph, {"fewest_edges": 60, "most_edges": 100, "play": "misere"}),
    ],
)
def test_extreme_options_generate(kind, options):
    for problem in drawn(kind, 3, **options):
        assert_sound(problem)


@pytest.mark.parametrize(
    ("kind", "fields", "field", "cause"),
    [
        (Grundy, {"rule": 0.77}, "rule", "needs quotes"),
        (Grundy, {"rule": "0.78"}, "rule", "octal code"),
        (Grundy, {"rule": "0.00"}, "rule", "no move"),
        (Grundy, {"rule": "0.7", "upto": True}, "upto", "integer"),
        (Grundy, {"rule": "0.7", "upto": 10**9}, "upto", "200"),
        (Outcomes, {"take": [0], "upto": 5}, "take", "1"),
        (ImpartialWinningMove, {"rule": "0.07", "heaps": [1, 1]}, "heaps", "game is over"),
        (NimStateGraph, {"piles": [0, 0]}, "piles", "1 to 100 stones"),
        (NimStateGraph, {"piles": [60, 60]}, "piles", "1 to 100 stones"),
    ],
)
def test_a_bad_instance_is_refused(kind, fields, field, cause):
    with pytest.raises(ValidationError) as refusal:
        kind.model_validate(fields)
    first = refusal.value.errors()[0]
    assert first["loc"][0] == field and cause in first["msg"]


def test_a_move_on_a_shared_rule_has_a_winner_within_the_table():
    for table in [*drawn(Grundy, 10, upto=9), Grundy(rule="0.333", upto=4)]:
        problem = ImpartialWinningMove.sharing(table.model_dump(mode="json"))
        assert problem.rule == table.rule and max(problem.heaps) <= table.upto
        assert model_answer(problem, "move") != "none" and not problem.show_values


def test_a_table_on_a_shared_rule_covers_the_heaps_and_is_not_printed_beside_them():
    source = {"rule": "0.77", "heaps": [3, 15], "show_values": False}
    assert Grundy.sharing(source) == Grundy(rule="0.77", upto=15)
    with pytest.raises(ValidationError, match="would print the answer"):
        Grundy.sharing(source | {"show_values": True})


def test_graphs_and_tables_get_a_box_of_several_lines():
    parts = [GRAPH.ask("edges"), KAYLES.ask("values"), TAKE.ask("normal")]
    assert all(part.notation.multiline for part in parts)


def test_the_reference_counts_the_plain_graphs():
    distinct = {tuple(problem.canonical()) for problem in drawn(NimStateGraph, 250, limited=False)}
    assert f"{len(distinct)} instances" in NimStateGraph.__doc__
