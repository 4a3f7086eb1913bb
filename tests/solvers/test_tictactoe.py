from functools import cache
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from gamegrader.solvers.tictactoe import DRAW, Position, best_moves, best_play, value

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def has_line(board, mark):
    return any(all(board[int(cell)] == mark for cell in line) for line in LINES)


def after(board, cell):
    """The mover is always m, and the other player t."""
    return (board[:cell] + "m" + board[cell + 1 :]).translate(str.maketrans("mt", "tm"))


def empty(board):
    return [cell for cell in range(9) if board[cell] == "."]


@cache
def minimax(board):
    return -1 if has_line(board, "t") else max((-minimax(after(board, c)) for c in empty(board)), default=0)


def position(board):
    return Position(*(sum(1 << cell for cell in range(9) if board[cell] == mark) for mark in "mt"))


UNFINISHED = [
    board
    for board in map("".join, product("mt.", repeat=9))
    if board.count("t") - board.count("m") in (0, 1)
    and "." in board
    and not (has_line(board, "m") or has_line(board, "t"))
]


def test_every_position_agrees_with_minimax():
    assert len(UNFINISHED) == 4520
    assert value(Position(0, 0)) == DRAW
    for board in UNFINISHED:
        assert value(position(board)) == minimax(board)
        keeping = [cell for cell in empty(board) if -minimax(after(board, cell)) == minimax(board)]
        assert best_moves(position(board)) == keeping


@given(st.sampled_from(UNFINISHED))
def test_best_play_keeps_the_value_until_the_game_ends(board):
    for cell in best_play(position(board)):
        assert cell in empty(board) and not has_line(board, "t")
        assert -minimax(after(board, cell)) == minimax(board)
        board = after(board, cell)
    assert has_line(board, "t") or not empty(board)


@given(st.sampled_from(UNFINISHED))
def test_a_fork_wins(board):
    assert all(minimax(after(board, cell)) == -1 for cell in position(board).forks)
