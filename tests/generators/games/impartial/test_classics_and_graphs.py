from fractions import Fraction

import pytest

from gamegrader.generators.games.impartial.classic import ClassicGame
from gamegrader.generators.games.impartial.graph import GameGraph
from tests.generators.judging import assert_sound, drawn, judge

WYTHOFF, CHOMP = ClassicGame(game="wythoff", position=[10, 14]), ClassicGame(game="chomp", position=[2, 1, 1])
FIBONACCI = ClassicGame(game="fibonacci", position=[4, 3])
GRAPH = GameGraph(edges=[["A", "B"], ["A", "C"], ["B", "C"], ["D", "A"], ["E", "D"], ["E", "B"]])


@pytest.mark.parametrize(
    ("problem", "name", "text", "code"),
    [
        *((WYTHOFF, "move", text, "right") for text in ("6, 10", "(10, 6)", "(10,14) -> (6,10)")),
        (WYTHOFF, "move", "10, 10", "played-as-nim"),
        (WYTHOFF, "move", "9, 14", "losing-move"),
        (WYTHOFF, "move", "3, 5", "illegal-move"),
        (WYTHOFF, "move", "none", "win-missed"),
        *((CHOMP, "move", text, "right") for text in ("2, 1", "2, 1, 0")),
        (CHOMP, "move", "0", "illegal-move"),
        (CHOMP, "move", "21", "unreadable"),
        (ClassicGame(game="chomp", position=[12, 1]), "move", "12", "losing-move"),
        (FIBONACCI, "move", "3, 2", "right"),
        (FIBONACCI, "move", "3, 3", "illegal-move"),
        *((ClassicGame(game="fibonacci", position=[2, 2]), "move", f"0, {n}", "right") for n in (0, 4)),
        (ClassicGame(game="wythoff", position=[3, 5]), "move", "none", "right"),
        (GRAPH, "values", "A=2, B=1, C=0, D=0, E=2", "right"),
        (GRAPH, "values", "g(A)=2, g(B)=1, G(C)=0, g(D)=0, g(E)=2", "right"),
        *((GRAPH, "values", text, "right") for text in ("A=E=2, B=1, C=D=0", "C, D = 0; B = 1; A, E = 2")),
        (GRAPH, "values", "A=2, B=1, C=0, D=3, E=4", "max-for-mex"),
        (GRAPH, "values", "A=1, B=1, C=0, D=0, E=1", "outcomes-only"),
        (GRAPH, "losing", "C, D", "right"),
        (GRAPH, "losing", "A, B, E", "winners-listed"),
    ],
)
def test_names_the_outcome(problem, name, text, code):
    assert judge(problem, name, text).code == code


def test_one_slip_on_a_graph_costs_once():
    slipped = "A=2, B=1, C=0, D=1, E=0"
    assert judge(GRAPH, "values", slipped).score == Fraction(4, 5)
    assert judge(GRAPH, "losing", "C, E", values=slipped).score == 1


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (GameGraph, {"edges": [["A", "B"], ["B", "A"]]}, "cycle"),
        (ClassicGame, {"game": "wythoff", "position": [1, 2, 3]}, "two heaps"),
        (ClassicGame, {"game": "chomp", "position": [1, 2]}, "longest first"),
        (ClassicGame, {"game": "fibonacci", "position": [5, 0]}, "1 or more"),
    ],
)
def test_a_faulty_instance_is_refused(kind, fields, cause):
    with pytest.raises(ValueError, match=cause):
        kind(**fields)


@pytest.mark.parametrize("game", ["wythoff", "chomp", "staircase", "fibonacci", "moore"])
def test_every_game_can_be_drawn_won_and_lost(game):
    problems = drawn(ClassicGame, 12, game=game, losing=True)
    for problem in problems:
        assert_sound(problem)
    assert {problem.ask("outcome").solve() for problem in problems} == {"winning", "losing"}
