from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import board_of
from gamegrader.solvers.hex.connections import ConnectionSearch, between, confined
from gamegrader.solvers.hex.proof_trees import OTHERS, Fault, SmallestTreeSearch, Tree, TreeVerifier
from gamegrader.solvers.hex.search import Search
from gamegrader.solvers.hex.threats import is_threat, narrowing_threats
from tests.solvers.hex.plain_hex import STEPS, joined, positions, winning_moves, wins

NO_TREE = 10**9


@cache
def fewest_nodes(board, player, stones, empty, moving):
    if joined(board, player, stones):
        return 1
    children = [fewest_nodes(board, player, stones | c * moving, empty ^ c, not moving) for c in each(empty)]
    return min(NO_TREE, 1 + (min if moving else sum)(children or [NO_TREE]))


def expanded(board, player, tree, stones, empty):
    """The nodes of the tree written out in full, or NO_TREE or more if it is no proof."""
    if not (tree and tree.move & empty):
        return NO_TREE
    stones, empty = stones | tree.move, empty ^ tree.move
    if joined(board, player, stones):
        return 2
    answers = [(tree.answers.get(reply, tree.answers.get(OTHERS)), empty ^ reply) for reply in each(empty)]
    return 2 + sum([expanded(board, player, answer, stones, rest) for answer, rest in answers] or [NO_TREE])


def damaged(tree, cells, rng):
    answers = {r: damaged(s, cells, rng) for r, s in tree.answers.items() if rng.random() > 0.03}
    return Tree(rng.choice(cells) if rng.random() < 0.08 else tree.move, answers)


@settings(max_examples=60, deadline=None)
@given(positions(largest=5, most_empty=8), st.randoms(use_true_random=True))
def test_smallest_trees_and_their_verifier_follow_the_definition(position, rng):
    (board, stones, _, player), empty = position, position.empty
    prover = SmallestTreeSearch(ConnectionSearch(board, player))
    for move in each(empty):
        best = prover.smallest(stones, empty, move)
        true = min(NO_TREE, 1 + fewest_nodes(board, player, stones | move, empty ^ move, False))
        assert (best.nodes if best else NO_TREE) == true
    best = prover.smallest(stones, empty, empty)
    assert (best.nodes if best else NO_TREE) == fewest_nodes(board, player, stones, empty, True)
    model = prover.tree(stones, empty, best.move) if best else Tree(next(each(empty)))
    assert not best or expanded(board, player, model, stones, empty) == best.nodes
    for tree in [model, *(damaged(model, list(each(empty)), rng) for _ in range(5))]:
        verifier, true = TreeVerifier(board, player), expanded(board, player, tree, stones, empty)
        if flaw := verifier.flaw(tree, stones, empty):
            assert true >= NO_TREE
            assert_beats(position, tree, flaw)
        else:
            assert verifier.nodes(tree, stones, empty) == true


def assert_beats(position, tree, flaw):
    for move, reply in zip(flaw.line[::2], flaw.line[1::2], strict=False):
        assert move == tree.move and move & position.empty and reply & position.play(move).empty
        position, tree = position.play(move).play(reply), tree.after(reply)
        assert not joined(position.board, position.to_move, position.mine)
    if flaw.fault is Fault.OCCUPIED:
        assert flaw.line[-1] == tree.move and not tree.move & position.empty
    elif flaw.fault is Fault.DEFEATED:
        assert joined(position.board, position.to_move.opponent, position.theirs)
    else:
        assert tree is None


@cache
def linked(board, one, other, stones, empty, moving):
    if empty:
        after = (linked(board, one, other, stones | c * moving, empty ^ c, not moving) for c in each(empty))
        return any(after) if moving else all(after)
    places, reached = set(map(board.place, each(stones))), [board.place(one)]
    for row, col in reached:
        reached += places & {(row + down, col + across) for down, across in STEPS} - set(reached)
    return board.place(other) in reached


@settings(max_examples=80, deadline=None)
@given(positions(largest=4, most_empty=9), st.randoms(use_true_random=True), st.booleans())
def test_two_cells_connect_as_by_the_definition(position, rng, first):
    board = position.board
    one, other = rng.sample(list(each(position.mine | position.empty)), 2)
    stones, empty = position.mine | one | other, position.empty & ~(one | other)
    search = ConnectionSearch(between(board, one, other), position.to_move)
    assert search.connection(stones, empty) == sum(
        linked(board, one, other, stones, empty, m) for m in (0, 1)
    )
    result = search.minimal_result(stones, empty, first)
    assert result.joins == linked(board, one, other, stones, empty, first)
    stones, empty = confined(stones, empty, result.joins, result.carrier)
    assert result.joins == linked(board, one, other, stones, empty, first)
    stones, empty = stones | result.move * result.joins, empty ^ result.move
    assert result.joins == linked(board, one, other, stones, empty, not result.joins)
    answers = list(search.answers(stones, empty, not result.joins))
    assert sum(cells for cells, _ in answers) == empty
    for cells, answer in answers:
        assert answer.joins == result.joins and answer.move and not cells & answer.carrier


@settings(max_examples=40, deadline=None)
@given(positions(largest=5, most_empty=8))
def test_threats_win_within_their_carriers_which_hold_every_winning_move(position):
    (board, _, theirs, mover), search = position, Search(position.board)
    winners = sum(winning_moves(position))
    for move, carrier in narrowing_threats(search, position, winners, most=4, spare=0):
        assert move & carrier and not winners & ~carrier and not carrier & ~position.empty
        assert wins(board, mover.opponent, theirs | move, carrier ^ move, False)
        assert is_threat(search, position, move, carrier)
        for cell in each(carrier ^ move):
            assert not wins(board, mover.opponent, theirs | move, carrier ^ move ^ cell, False)
            assert not is_threat(search, position, move, carrier ^ cell)


def test_searches_stop_at_their_budget():
    board = board_of(3)
    with pytest.raises(OverBudget):
        ConnectionSearch(board, Player.BLACK, budget=5).connection(0, board.cells)
    prover = SmallestTreeSearch(ConnectionSearch(board, Player.BLACK))
    tree = prover.tree(0, board.cells, board.cell(1, 1))
    with pytest.raises(OverBudget):
        TreeVerifier(board, Player.BLACK, budget=5).flaw(tree, 0, board.cells)
