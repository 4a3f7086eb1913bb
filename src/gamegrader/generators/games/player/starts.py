"""Choosing starts from which a program must understand the game to win."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from gamegrader.generators.games.player.figures import Move
from gamegrader.generators.games.player.game import WIN, Game

BEST_LUCK = Fraction(1, 10)
"""The most often that random moves may win from a start."""
TRIES_A_GAME = 100

Habit = Callable[[list[Move]], list[Move]]
"""Of the legal moves, those among which a player who does not think chooses at random."""


def fair_starts(game: Game[Any], rng: Random, options: Any) -> Iterator[str]:
    """Different winning starts, as many as a fixed number of tries finds."""
    tries = (game.random_start(rng, options) for _ in range(TRIES_A_GAME * options.games))
    tried = set()
    for start in tries:
        if start not in tried and is_fair(game, game.read(start)):
            yield start
        tried.add(start)


def is_fair(game: Game[Any], position: Any) -> bool:
    """Whether it can be won, but not at once, by habit or by luck."""
    if not game.moves(position) or game.value(position) != WIN or game.wins_at_once(position):
        return False
    habits: list[Habit] = [lambda moves: moves[:1], lambda moves: moves[-1:], list]
    return all(_luck(game, position, habit, BEST_LUCK) <= BEST_LUCK for habit in habits)


def _luck(game: Game[Any], position: Any, habit: Habit, enough: Fraction) -> Fraction:
    """A bound on the chance that the habit beats the solver. It is exact unless it is at most `enough`."""
    if not (moves := habit(game.moves(position))):
        return Fraction(1)
    keeping = [move for move in game.winning_moves(position) if move in moves]
    if (share := Fraction(len(keeping), len(moves))) <= enough:
        return share
    chance = Fraction(0)
    for move in keeping:
        if game.moves(after := game.play(position, move)):
            chance += _luck(game, game.play(after, game.reply(after, move)), habit, enough / share)
        else:
            chance += 1
    return chance / len(moves)
