"""Random games and random boards, from which the Go types draw their instances."""

from collections.abc import Callable
from random import Random

from gamegrader.generators.games.go.helpers.moves import move_named, name_of
from gamegrader.solvers.go.rules import PASS, Board, Position, Stones, each

_INNER_STONE_CHANCE = 0.12


def random_game(rng: Random, board: Board, length: int, pass_chance: float = 0) -> tuple[str, ...]:
    """The moves of an unfinished game, fewer than `length` only if a second pass was forced."""
    position, names = Position(board), []
    for _ in range(length):
        points = list(each(position.empty))
        rng.shuffle(points)
        may_pass = not position.passes and rng.random() < pass_chance
        move = PASS if may_pass else next((point for point in points if not position.fault(point)), PASS)
        if (position := position.play(move)).is_over:
            break
        names.append(name_of(board, move))
    return tuple(names)


def moves_until(board: Board, game: tuple[str, ...], suits: Callable[[Position], bool]) -> tuple[str, ...]:
    """The moves of a game up to the first position that suits, or no moves if there is none."""
    position = Position(board)
    for length, name in enumerate(game, 1):
        if suits(position := position.play(move_named(board, name))):
            return game[:length]
    return ()


def random_final_board(rng: Random, board: Board, gap_chance: float) -> Stones:
    """Stones as at a game's end: regions grow from a few seeds, and walls of stones stand where they meet.

    A lone stone appears in the other player's region with half the chance of a gap in a wall.
    """
    seeds = rng.sample(list(each(board.points)), 3 + board.area // 30)
    regions = [sum(seeds[::2]), sum(seeds[1::2])]
    rng.shuffle(regions)
    while free := board.points - sum(regions):
        player = rng.randrange(2)
        if frontier := list(each(board.around(regions[player]) & free)):
            regions[player] |= rng.choice(frontier)
    stones = [0, 0]
    for player in range(2):
        border = board.around(regions[1 - player])
        for point in each(regions[player]):
            if rng.random() < (1 - gap_chance if point & border else _INNER_STONE_CHANCE):
                stones[player] |= point
            elif rng.random() < gap_chance / 2:
                stones[1 - player] |= point
    black = stones[0] ^ board.without_liberties(*stones)
    return black, stones[1] ^ board.without_liberties(stones[1], black)
