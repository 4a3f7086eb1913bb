from fractions import Fraction

import pytest

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.graphs.heuristic import GraphHeuristic
from gamegrader.generators.games.graphs.search import GraphSearch
from tests.generators.judging import assert_sound, drawn, judge

EDGES = [["S", "A", 1], ["S", "B", 4], ["A", "C", 1], ["A", "G", 9], ["B", "G", 1], ["C", "B", 1]]
UCS, BFS = (GraphSearch(edges=EDGES, algorithm=name) for name in ("ucs", "bfs"))
ESTIMATES = {"S": 4, "A": 5, "B": 1, "C": 1, "G": 0, "E": 7}
HEURISTIC = GraphHeuristic(edges=[*EDGES, ["S", "E", 1]], heuristic=ESTIMATES)


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *((UCS, "order", text, "right") for text in ("S A C B G", "SACBG", "s-a-c-b-g", "S → A → C → B → G")),
        (UCS, "order", "S A C B", "goal-left-out"),
        (UCS, "order", "S A G", "other-goal-test"),
        (UCS, "order", "S A B C G", "other-algorithm"),
        (UCS, "order", "S B A C G", "wrong-order"),
        (UCS, "path", "S A C B G", "right"),
        *((UCS, "path", text, "right") for text in ("S->A, A->C, C->B, B->G", "SA AC CB BG")),
        (UCS, "path", "S->A, C->B, B->G", "not-a-path"),
        (UCS, "path", "S C G", "not-a-path"),
        (UCS, "path", "S B G", "wrong-path"),
        (BFS, "path", "S A G", "right"),
        (BFS, "path", "S A C B G", "cheapest-path"),
        (BFS, "cost", "2", "edges-counted"),
        (HEURISTIC, "overestimates", "A", "right"),
        (HEURISTIC, "overestimates", "A, S", "equality-fails"),
        (HEURISTIC, "overestimates", "A, E", "no-path"),
        *((HEURISTIC, "inconsistent", text, "right") for text in ("A->C", "AC", "A-C", "(A, C)")),
        (HEURISTIC, "inconsistent", "A->C, B->G", "equality-fails"),
        (HEURISTIC, "inconsistent", "C->A", "not-an-edge"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_a_word_is_not_read_as_an_edge():
    assert judge(HEURISTIC, "inconsistent", "be A->C").status == "correct"


def test_an_order_earns_what_comes_before_its_slip():
    assert judge(UCS, "order", "S A C G").score == Fraction(1, 3)


def test_the_cost_follows_from_a_wrong_path_only_if_it_is_a_path():
    assert judge(UCS, "cost", "5", path="S B G").score == 1
    assert judge(UCS, "cost", "5", path="S C G").score == 0


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"edges": [*EDGES, ["S", "A", 2]]}, "given twice"),
        ({"edges": [*EDGES, ["A", "S", 2]], "directed": False}, "given twice"),
        ({"edges": [*EDGES, ["A", "B", 0]]}, "above 0"),
        ({"edges": [*EDGES, ["a", "B", 1]]}, "letter case"),
        ({"start": "G", "goal": "S"}, "no path"),
        ({"algorithm": "astar"}, "needs one"),
        ({"heuristic": {"S": 1}}, "none for A"),
    ],
)
def test_a_faulty_graph_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        GraphSearch(**{"edges": EDGES, "algorithm": "ucs"} | fields)


@pytest.mark.parametrize("algorithm", ["dfs", "bfs", "ucs", "greedy", "astar"])
def test_every_rule_can_be_drawn_and_is_stated(algorithm):
    statements = set()
    for options in {}, {"goal_test": "generation", "directed": False}, {"repeats": "always", "nodes": 10}:
        (problem,) = drawn(GraphSearch, 1, algorithm=algorithm, **options)
        assert_sound(problem)
        statements.add(to_text(problem.statement()[-1:]))
    assert len(statements) == 3


def test_a_written_graph_is_laid_out_with_no_node_on_an_edge_or_another_node():
    for problem in drawn(GraphSearch, 3, nodes=12):
        # The places that were drawn may have nodes on this edge.
        problem = GraphSearch(**problem.model_dump() | {"edges": [*problem.edges, ["S", "G", 1]]})
        spots = problem.figure().spots()
        at = {name: complex(*spot) for name, spot in spots.items()}
        for tail, head, _ in problem.edges:
            line = [at[tail] + (at[head] - at[tail]) * step / 40 for step in range(41)]
            assert all(abs(at[name] - point) > 0.7 for name in at.keys() - {tail, head} for point in line)


def test_an_order_of_names_that_is_not_obvious_is_stated():
    problem = GraphSearch(edges=[["S", "N2", 1], ["S", "N10", 1], ["N2", "G", 1]], algorithm="dfs")
    assert "is G, N10, N2, S." in to_text(problem.statement())
    assert "order of the nodes" not in to_text(BFS.statement())
