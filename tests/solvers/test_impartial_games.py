from functools import cache
from itertools import combinations_with_replacement

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget, impartial, nim, nim_graph
from gamegrader.solvers.impartial import EqualSplit, Octal

octals = st.tuples(st.sampled_from([0, 0, 4]), *[st.integers(0, 7)] * 3).map(Octal)
games = octals | st.just(EqualSplit())


def is_allowed(game, heap, left):
    if isinstance(game, EqualSplit):
        is_split = len(left) > 1 and len(set(left)) == 1 and sum(left) == heap
        return is_split or (len(left) < 2 and sum(left) == heap - 1)
    taken = heap - sum(left)
    return 0 <= taken < len(game.digits) and bool(game.digits[taken] >> len(left) & 1)


@cache
def slow_options(game, heap):
    every = (left for n in range(heap + 1) for left in combinations_with_replacement(range(heap, 0, -1), n))
    return {left for left in every if is_allowed(game, heap, left)}


@cache
def slow_value(game, heaps):
    """The mex over whole positions, with no appeal to XOR."""
    reached = {
        slow_value(game, tuple(sorted(heaps[:index] + left + heaps[index + 1 :])))
        for index, heap in enumerate(heaps)
        for left in slow_options(game, heap)
    }
    return min(set(range(len(reached) + 1)) - reached)


@settings(max_examples=60)
@given(games, st.lists(st.integers(0, 6), min_size=1, max_size=3).map(tuple))
def test_values_and_winning_moves_agree_with_whole_positions(game, heaps):
    assert impartial.value_of(heaps, impartial.grundy_values(game, 6)) == slow_value(game, heaps)
    legal = {impartial.Move(heap, left) for heap in heaps for left in slow_options(game, heap)}
    assert sorted(impartial.moves(game, heaps)) == sorted(legal)
    winners = {move for move in legal if not slow_value(game, impartial.play(heaps, move))}
    assert set(impartial.winning_moves(game, heaps)) == winners


def test_kayles_has_period_twelve_from_71():
    values = impartial.grundy_values(Octal((0, 7, 7)), 120)
    assert values[71:108] == values[83:120] and values[70] != values[82]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=3), st.booleans())
def test_subtraction_games(take, misere):
    def wins(heap):
        reached = [heap - taken for taken in take if taken <= heap]
        return any(not wins(left) for left in reached) or (misere and not reached)

    assert impartial.subtraction_wins(take, 10, misere) == list(map(wins, range(11)))


def tree(piles):
    """Every node of the full tree, with its parent."""
    for index, pile in enumerate(piles):
        for left in range(pile):
            child = (*piles[:index], left, *piles[index + 1 :])
            yield piles, child
            yield from tree(child)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=4).filter(lambda p: 0 < sum(p) < 8), st.booleans())
def test_the_graph_and_the_counts_agree_with_the_full_tree(piles, misere):
    steps, graph = list(tree(tuple(piles))), nim_graph.state_graph(piles, 1000)
    edges = {(tail, head) for tail in graph for head in graph[tail]}
    assert edges == {tuple(map(nim_graph.position, step)) for step in steps}
    assert sum(nim_graph.nodes_by_depth(piles)) == max(nim_graph.subtree_sizes(graph).values())
    assert sum(nim_graph.nodes_by_depth(piles)) == len(steps) + 1
    assert nim_graph.complete_games(piles) == sum(not any(child) for _, child in steps)
    assert nim_graph.losing_nodes(graph, misere) == {n for n in graph if not nim.is_winning(n, misere)}


def test_a_large_graph_is_over_budget():
    with pytest.raises(OverBudget, match="400 edges"):
        nim_graph.state_graph([10] * 10, 400)
