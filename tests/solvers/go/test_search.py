from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.kernels import bounds
from gamegrader.solvers.go.kernels.graph import NO_BOARD, graph_of
from gamegrader.solvers.go.proofs import smallest_proof
from gamegrader.solvers.go.rules import Player, Position, board_of, each, for_player, legal_moves
from gamegrader.solvers.go.search import Search

PLAIN_BUDGET = 3_000


@st.composite
def games(draw, shapes, fewest, most):
    position = Position(board_of(*draw(st.sampled_from(shapes))))
    for _ in range(draw(st.integers(fewest, most))):
        after = position.play(draw(st.sampled_from(legal_moves(position))))
        position = position if after.is_over else after
    return position


def plain_value(position, least, most, visits):
    """Alpha-beta with no memory. An example on which it is too slow is dropped."""
    assume(next(visits, None) is not None)
    if position.is_over:
        return position.score
    for move in reversed(legal_moves(position)):
        value = plain_value(position.play(move), least, most, visits)
        least, most = (least, min(most, value)) if position.to_move else (max(least, value), most)
        if least >= most:
            break
    return most if position.to_move else least


def plain(position):
    area = position.board.area
    return max(-area, min(area, plain_value(position, -area, area, iter(range(PLAIN_BUDGET)))))


def plain_proofs(position, prover, value, most_nodes):
    """The nodes and depth of every proof that is small enough."""
    if most_nodes < 1:
        return set()
    if position.is_over:
        return {(1, 0)} if for_player(prover, position.score - value) >= 0 else set()
    afters = [position.play(move) for move in reversed(legal_moves(position))]
    if position.to_move is prover:
        return {
            (n + 1, d + 1) for after in afters for n, d in plain_proofs(after, prover, value, most_nodes - 1)
        }
    found = {(1, 0)}
    for after in afters:
        below = plain_proofs(after, prover, value, most_nodes - min(found)[0]) if found else ()
        found = {(n + m, max(d, e + 1)) for n, d in found for m, e in below if n + m <= most_nodes}
    return found


@pytest.mark.parametrize(
    ("rows", "cols", "value"),
    [
        *((1, cols, value) for cols, value in enumerate((0, 0, 3, 4, 0, 1, 2, 3), 1)),
        *((2, 2, 1), (2, 3, 0), (3, 2, 0), (2, 4, 8), (3, 3, 9)),
    ],
)
def test_known_values(rows, cols, value):
    board = board_of(rows, cols)
    assert Search(board).value(Position(board)) == value


@pytest.mark.parametrize(("rows", "cols"), [(1, 4), (4, 1), (2, 3), (3, 2)])
def test_the_graph_follows_the_rules(rows, cols):
    board, graph = board_of(rows, cols), graph_of(rows, cols)
    points = list(each(board.points))[::-1]
    every = [
        tuple(sum(point for point, digit in zip(points, digits, strict=True) if digit == n) for n in (1, 2))
        for digits in product(range(3), repeat=board.area)
    ]
    for (code, stones), player in product(enumerate(every), Player):
        if not (board.without_liberties(*stones) or board.without_liberties(*stones[::-1])):
            position = Position(board, (stones,), player)
            afters = {every[after] for after in graph.after[player, code] if after != NO_BOARD}
            assert afters == {position.play(point).stones for point in position.legal_points()}
            assert graph.score[player, code] == for_player(player, position.score)


@settings(max_examples=60)
@given(games([(1, 3), (1, 4), (2, 2), (1, 5)], 3, 14))
def test_value_and_best_moves_agree_with_plain_search(position):
    search, value = Search(position.board), plain(position)
    assert search.value(position) == value
    best = [move for move in legal_moves(position) if plain(position.play(move)) == value]
    assert search.best_moves(position, value) == best


@settings(max_examples=40)
@given(games([(1, 6), (2, 3), (2, 4), (3, 3)], 4, 16))
def test_using_proofs_again_changes_nothing(position):
    def with_no_new_board(*arguments, usual=bounds.new_line):
        line = usual(*arguments)
        line.frames[0]["most_stones"] = 1_000
        return line

    def solved():
        search = Search(position.board, 5_000_000)
        return (value := search.value(position)), search.best_moves(position, value)

    try:
        with patch.object(bounds, "new_line", with_no_new_board):
            expected = solved()
    except OverBudget:
        assume(False)
    assert solved() == expected


@settings(max_examples=30)
@given(games([(2, 2), (2, 3), (3, 3)], 4, 12))
def test_the_best_line_ends_the_game_at_the_value(position):
    search = Search(position.board)
    value = search.value(position)
    for move in search.best_line(position, value):
        assert not position.fault(move)
        position = position.play(move)
    assert position.is_over and position.score == value


@settings(max_examples=40)
@given(games([(1, 2), (1, 3), (1, 4), (2, 2)], 0, 10), st.sampled_from(Player))
def test_smallest_proofs_agree_with_listing_them_all(position, prover):
    search = Search(position.board)
    value = search.value(position)
    if every := plain_proofs(position, prover, value, 14):
        proof, fewest = smallest_proof(search, position, prover, value), min(every)[0]
        assert (proof.nodes, proof.depths) == (fewest, {depth for nodes, depth in every if nodes == fewest})
    else:
        with pytest.raises(OverBudget, match="more than 14 nodes"):
            smallest_proof(search, position, prover, value, 14)


def test_two_by_two_takes_41_nodes():
    board = board_of(2, 2)
    assert smallest_proof(Search(board), Position(board), Player.BLACK, 1).nodes == 41


def test_budgets():
    board = board_of(3, 3)
    with pytest.raises(OverBudget, match="more than 1,000 positions"):
        Search(board, 1_000).value(Position(board))
    with pytest.raises(OverBudget, match="up to 9 points"):
        Search(board_of(2, 5))
