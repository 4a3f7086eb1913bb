from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees import proof_sets
from gamegrader.solvers.trees.dag import Dag
from gamegrader.solvers.trees.nodes import Tree
from gamegrader.solvers.trees.proof_counterexamples import Bounds, find, has_property, shape_of
from gamegrader.solvers.trees.proof_numbers import LOST, WON, Pair, descent_leaves, numbers, updated

few = settings(max_examples=50)
nested = st.recursive(st.none(), lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=7)
trees = (
    st.lists(nested, min_size=1, max_size=3).map(Tree).filter(lambda t: len(t.leaves) <= 8).map(Dag.from_tree)
)
players = st.sampled_from([0, 1])


@st.composite
def dags(draw):
    """In rows, so that each node has one player to move."""
    rows, edges = [["root"]], []
    for depth in range(1, draw(st.integers(2, 5))):
        above = [node for row in rows[::-2] for node in row]
        rows.append([f"{depth}.{place}" for place in range(draw(st.integers(1, 3)))])
        for node in rows[-1]:
            parents = draw(st.lists(st.sampled_from(above), min_size=1, max_size=3, unique=True))
            edges += [(parent, node) for parent in parents]
    return Dag.from_edges(edges)


def forces(dag, node, to_move, leaves):
    if not dag[node]:
        return node in leaves
    return (any if to_move else all)(forces(dag, child, not to_move, leaves) for child in dag[node])


def subsets(dag):
    leaves = dag.leaves
    return [frozenset(chosen) for size in range(len(leaves) + 1) for chosen in combinations(leaves, size)]


def all_sets(dag, player):
    return [leaves for leaves in subsets(dag) if forces(dag, dag.root, player == 0, leaves)]


def minimum_sets(dag, player):
    sets = all_sets(dag, player)
    return [leaves for leaves in sets if len(leaves) == len(sets[0])]


def truly_most_proving(dag):
    return set().union(*minimum_sets(dag, 0)) & set().union(*minimum_sets(dag, 1))


@few
@given(trees)
def test_on_a_tree_the_recurrence_and_the_descent_meet_their_definitions(tree):
    pairs = numbers(tree)
    assert pairs["A"] == tuple(len(minimum_sets(tree, player)[0]) for player in (0, 1))
    assert set(descent_leaves(tree, pairs)) == truly_most_proving(tree)


@few
@given(trees, st.sampled_from([WON, LOST, Pair(1, 3)]), st.data())
def test_an_update_is_the_difference_between_two_whole_calculations(tree, pair, data):
    leaf = data.draw(st.sampled_from(tree.leaves))
    before, after = numbers(tree), numbers(tree, {leaf: pair})
    assert updated(tree, before, leaf, pair) == {n: after[n] for n in tree if after[n] != before[n]}


@few
@given(trees, players)
def test_sets_of_a_tree_are_found_and_counted(tree, player):
    found, sets = proof_sets.minimum_sets(tree, player)["A"], all_sets(tree, player)
    assert found.example in minimum_sets(tree, player)
    assert found.number == len(minimum_sets(tree, player))
    irredundant = [leaves for leaves in sets if not any(other < leaves for other in sets)]
    assert proof_sets.count_minimal(tree, player) == len(irredundant)


@few
@given(trees, players, st.data())
def test_a_set_settles_the_root_or_a_line_escapes_it(tree, player, data):
    leaves = data.draw(st.sampled_from(subsets(tree)))
    assert proof_sets.is_proof_set(tree, player, leaves) == (leaves in all_sets(tree, player))
    if leaves not in all_sets(tree, player):
        line = proof_sets.escaping_line(tree, player, leaves)
        assert not tree[line[-1]]
        assert not any(forces(tree, node, depth % 2 == player, leaves) for depth, node in enumerate(line))


@few
@given(dags(), players)
def test_minimum_sets_of_a_dag_agree_with_trying_each_set(dag, player):
    found, sets = proof_sets.minimum_dag_sets(dag, player), minimum_sets(dag, player)
    assert dag.out_of_turn() is None
    assert found.example in sets
    assert found.members == set().union(*sets)


def test_too_many_leaves_are_over_budget():
    with pytest.raises(OverBudget, match="21 leaves"):
        proof_sets.minimum_dag_sets(Dag.from_edges(("root", str(leaf)) for leaf in range(21)), 0)


BY_DEFINITION = {
    "many-disproof-sets": lambda dag: len(minimum_sets(dag, 1)) > len(dag),
    "wrong-number": lambda dag: (
        numbers(dag)[dag.root] != tuple(len(minimum_sets(dag, player)[0]) for player in (0, 1))
    ),
    "missed-most-proving": lambda dag: not truly_most_proving(dag) & set(descent_leaves(dag, numbers(dag))),
}


@few
@given(dags(), st.sampled_from(["wrong-number", "missed-most-proving"]))
def test_properties_agree_with_their_definitions(dag, wanted):
    assert has_property(wanted, dag) == BY_DEFINITION[wanted](dag)


@pytest.mark.parametrize(
    ("wanted", "fewest"), [("many-disproof-sets", 10), ("wrong-number", 4), ("missed-most-proving", 9)]
)
def test_the_search_finds_small_and_shaped_counterexamples(wanted, fewest):
    assert BY_DEFINITION[wanted](find(wanted, Bounds(range(2, fewest + 1))))
    dag = find(wanted, Bounds(range(15, 16), 9 if wanted == "many-disproof-sets" else 5, 4, 2, 3))
    assert BY_DEFINITION[wanted](dag)
    assert shape_of(dag)[::2] == (15, 4, 3)
    with pytest.raises(OverBudget, match="no counterexample"):
        find(wanted, Bounds(range(2, 4)))
