"""Positions with a pairing strategy, made by loosening a finished chain one stone at a time."""

from random import Random
from typing import NamedTuple

from gamegrader.solvers.hex.board import Board, Cell, Cells, Player, each
from gamegrader.solvers.hex.pairing import Pair, losing_choice


class Layout(NamedTuple):
    stones: Cells
    rival_stones: Cells
    pairs: list[Pair]


def lay_out(rng: Random, board: Board, player: Player, count: int, is_spoilt: bool) -> Layout | None:
    """`count` pairs that win, or that would if one cell of one pair had not been moved a step."""
    stones, pairs = _chain(rng, board, player), list[Pair]()
    for stone in _shuffled(rng, stones):
        if len(pairs) < count:
            near = board.around(stone)
            nearby = board.around(near) if rng.random() < 1 / 2 else near
            for other in _shuffled(rng, nearby & ~(stones | sum(pairs))):
                if losing_choice(board, player, stones ^ stone, [*pairs, stone | other]) is None:
                    stones ^= stone
                    pairs.append(stone | other)
                    break
    if len(pairs) < count:
        return None
    if is_spoilt:
        kept, moved = _shuffled(rng, pairs.pop(rng.randrange(count)))
        # Neighbours stay neighbours, so that the look of a pair says nothing.
        alike = board.around(kept) if board.around(kept) & moved else ~board.around(kept)
        if not (places := board.around(moved) & alike & ~(stones | sum(pairs) | kept | moved)):
            return None
        pairs.append(kept | _shuffled(rng, places)[0])
    free = _shuffled(rng, board.cells & ~(stones | sum(pairs)))
    stones |= sum(free[: (strays := board.size // 3)])
    return Layout(stones, sum(free[strays:][: stones.bit_count() - (player == Player.BLACK)]), pairs)


def _chain(rng: Random, board: Board, player: Player) -> Cells:
    """A winding chain between the borders, with no stone to spare."""
    stones = board.cells
    for cell in _shuffled(rng, stones):
        if board.joins(player, stones ^ cell):
            stones ^= cell
    return stones


def _shuffled(rng: Random, cells: Cells) -> list[Cell]:
    return rng.sample(list(each(cells)), cells.bit_count())
