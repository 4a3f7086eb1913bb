"""`mcts.step` with every level scored by the wins of the root's player."""

from fractions import Fraction

import pytest

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.trees.mcts_step import MctsStep
from gamegrader.generators.marking import model_answer
from tests.generators.judging import assert_sound, drawn, judge

EXAM = {"wins_for": "root", "scored_for": "root", "rule": "ratio", "a": 0, "b": 0}


def node(wins, visits, *children):
    return {"wins": wins, "visits": visits, "children": children}


TREE = node(7, 12, node(5, 8, node(1, 3), node(4, 5)), node(2, 4))


def test_white_too_goes_to_the_highest_label():
    problem = MctsStep(tree=TREE, winner="black", **EXAM)
    assert model_answer(problem, "path") == "A->B->#2"
    assert model_answer(problem, "labels") == "A=8/13, B=6/9, #2=5/6"
    assert judge(problem, "path", "A B 1").code == "scored-for-chooser"
    assert judge(problem, "labels", "A=8/13, B=6/9, #1=2/4", path="A B 1").code == "follow-through"
    statement, solution = to_text(problem.statement()), to_text(problem.solution())
    assert "highest score w/v." in statement and "even where White is choosing" in statement
    assert "White's wins" not in solution and "0.800" in solution


def test_by_default_white_goes_by_its_own_wins():
    problem = MctsStep(tree=TREE, wins_for="root", rule="ratio", a=0, b=0)
    assert model_answer(problem, "path") == "A->B->#1"
    assert judge(problem, "path", "A B 2").code == "wrong-players-wins"


def test_drawn_trees_go_by_the_highest_label_and_catch_alternation():
    def best(children):
        return max(Fraction(*problem.tallies[c.name]) if problem.tallies[c.name][1] else 2 for c in children)

    caught = 0
    for problem in drawn(MctsStep, 10, **EXAM):
        assert all(best([n]) == best(n.parent.children) for end in problem.ends for n in end.path()[1:])
        usual = MctsStep(**problem.model_dump() | {"scored_for": "chooser"})
        caught += judge(problem, "path", model_answer(usual, "path")).code == "scored-for-chooser"
    assert caught >= 8


@pytest.mark.parametrize("wins_for", ["moved", "to-move", "root"])
def test_it_goes_with_ucb1_and_any_labels(wins_for):
    [problem] = drawn(MctsStep, 1, scored_for="root", wins_for=wins_for)
    assert problem.scored_for == "root"
    assert_sound(problem)
