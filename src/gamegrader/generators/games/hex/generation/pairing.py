"""Positions with a pairing strategy, made by loosening a finished chain one stone at a time."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from gamegrader.solvers.hex.board import Board, Cell, Cells, Player, each
from gamegrader.solvers.hex.pairing import Pair, losing_choice, partner


class Layout(NamedTuple):
    stones: Cells
    rival_stones: Cells
    pairs: list[Pair]


def lay_out(rng: Random, board: Board, player: Player, count: int, is_spoilt: bool) -> Layout | None:
    """`count` pairs that win, or that would if one cell of one pair had not been moved."""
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
        slips = _slips(rng, board, stones, pairs)
        if not (pairs := next((p for p in slips if losing_choice(board, player, stones, p) is not None), [])):
            return None
    free = _shuffled(rng, board.cells & ~(stones | sum(pairs)))
    stones |= sum(free[: (strays := board.size // 3)])
    return Layout(stones, sum(free[strays:][: stones.bit_count() - (player == Player.BLACK)]), pairs)


def _slips(rng: Random, board: Board, stones: Cells, pairs: list[Pair]) -> Iterator[list[Pair]]:
    """The pairs with one cell moved. Neighbours stay neighbours, so that the look of a pair says nothing."""
    for cell in _shuffled(rng, sum(pairs)):
        kept = partner(pairs, cell)
        near = board.around(kept)
        for place in _shuffled(rng, (near if near & cell else board.around(cell) & ~near)):
            if not place & (stones | sum(pairs)):
                yield [kept | place if pair & cell else pair for pair in pairs]


def _chain(rng: Random, board: Board, player: Player) -> Cells:
    """A winding chain between the borders, with no stone to spare."""
    stones = board.cells
    for cell in _shuffled(rng, stones):
        if board.joins(player, stones ^ cell):
            stones ^= cell
    return stones


def _shuffled(rng: Random, cells: Cells) -> list[Cell]:
    return rng.sample(list(each(cells)), cells.bit_count())
