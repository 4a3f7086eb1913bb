"""Each game's theory beside the definition: a position is lost if no move leaves a lost one."""

from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from gamegrader.solvers.classic_games import Chomp, Fibonacci, Moore, Staircase, Wythoff


@pytest.mark.parametrize(
    ("game", "positions"),
    [
        (Wythoff(), list(product(range(25), repeat=2))),
        (Staircase(), list(product(range(4), repeat=4))),
        (Fibonacci(), list(product(range(40), range(1, 12)))),
        (Moore(1), list(product(range(6), repeat=3))),
        (Moore(2), list(product(range(6), repeat=4))),
        (Moore(3), list(combinations_with_replacement(range(5), 5))),
    ],
)
def test_the_theory_agrees_with_playing_it_out(game, positions):
    @cache
    def is_lost(position):
        return not any(map(is_lost, game.moves(position)))

    for position in positions:
        move = game.winning_move(position)
        assert game.is_lost(position) == is_lost(position) == (move is None)
        assert move is None or (move in game.moves(position) and is_lost(move))


def test_moores_test_of_a_move_agrees_with_the_list_of_moves():
    game, positions = Moore(2), list(product(range(3), repeat=3))
    for before in positions:
        assert {after for after in positions if game.is_move(before, after)} == set(game.moves(before))


def test_chomp_agrees_with_what_is_known_of_it():
    game = Chomp()
    assert set(game.moves((2, 2))) == {(1, 1), (2, 1), (2, 0)}
    assert all(game.is_lost((a, b)) == (a == b + 1) for a in range(1, 9) for b in range(a + 1))
    assert all(game.is_lost((a, *[1] * (b - 1))) == (a == b) for a, b in product(range(1, 6), repeat=2))
    assert not any(game.is_lost((a,) * b) for a, b in product(range(2, 6), repeat=2))
