"""Positions with a pairing strategy, made by turning the stones of a finished chain into pairs."""

from collections.abc import Iterator
from random import Random
from typing import Any

from gamegrader.generators.notation import cell_name
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Board
from gamegrader.solvers.hex.pairing import Pair, losing_choice, partner


def draw_pairing(rng: Random, board: Board, player: Player, count: int, loses: bool) -> dict[str, Any] | None:
    """The fields of an instance with `count` pairs. If it `loses`, one cell of a winning pairing is moved."""
    stones, pairs = _winning_pairs(rng, board, player, count)
    if len(pairs) < count:
        return None
    if loses:
        slips = _with_one_moved(rng, board, stones, pairs)
        if not (pairs := next((p for p in slips if losing_choice(board, player, stones, p) is not None), [])):
            return None
    free = _shuffled(rng, board.cells & ~(stones | sum(pairs)))
    stones |= sum(free[: (strays := board.size // 3)])
    opponent_stones = sum(free[strays:][: stones.bit_count() - (player == Player.BLACK)])

    def names(cells: Cells) -> list[str]:
        return sorted(cell_name(*board.place(cell)) for cell in each(cells))

    ours, theirs, listed = player.name.lower(), player.opponent.name.lower(), sorted(map(names, pairs))
    entered = rng.sample(listed, rng.randint(2, min(3, count)))
    play = [name for pair in entered for name in rng.sample(pair, 2)][:-1]
    position = {"size": board.size, ours: names(stones), theirs: names(opponent_stones), "to_move": theirs}
    return position | {"player": ours, "pairs": listed, "play": play}


def _winning_pairs(rng: Random, board: Board, player: Player, count: int) -> tuple[Cells, list[Pair]]:
    """Stones and up to `count` pairs that win, from a winding chain with no stone to spare."""
    stones, pairs = board.cells, list[Pair]()
    for cell in _shuffled(rng, stones):
        if board.joins(player, stones ^ cell):
            stones ^= cell
    for stone in _shuffled(rng, stones):
        if len(pairs) < count:
            near = board.around(stone)
            nearby = board.around(near) if rng.random() < 1 / 2 else near
            for other in _shuffled(rng, nearby & ~(stones | sum(pairs))):
                if losing_choice(board, player, stones ^ stone, [*pairs, stone | other]) is None:
                    stones ^= stone
                    pairs.append(stone | other)
                    break
    return stones, pairs


def _with_one_moved(rng: Random, board: Board, stones: Cells, pairs: list[Pair]) -> Iterator[list[Pair]]:
    """The pairs with one cell moved. Neighbours stay neighbours, so that the look of a pair says nothing."""
    for cell in _shuffled(rng, sum(pairs)):
        kept = partner(pairs, cell)
        near = board.around(kept)
        for place in _shuffled(rng, (near if near & cell else board.around(cell) & ~near)):
            if not place & (stones | sum(pairs)):
                yield [kept | place if pair & cell else pair for pair in pairs]


def _shuffled(rng: Random, cells: Cells) -> list[Cell]:
    return rng.sample(list(each(cells)), cells.bit_count())
