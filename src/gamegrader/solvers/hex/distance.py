"""Shortest routes between a player's borders, and quickest games, if the opponent never gets in the way.

Cells that are neither the player's `stones` nor `empty` count as the opponent's.
"""

from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.board import Board, Position


def layers(board: Board, player: Player, stones: Cells, empty: Cells) -> list[Cells] | None:
    """The empty cells that 1, 2, … more stones join to the first border, until one joins the second.

    None if the opponent has cut every route.
    """
    near, far = board.borders[player]
    reached = board.flood(near, stones)
    steps: list[Cells] = []
    while not reached & far:
        if not (layer := (near | board.around(reached)) & empty & ~reached):
            return None
        steps.append(layer)
        reached = board.flood(reached | layer, stones | reached | layer)
    return steps


def distance(board: Board, player: Player, stones: Cells, empty: Cells) -> int | None:
    """The fewest more stones that join the borders, or None if none do."""
    steps = layers(board, player, stones, empty)
    return None if steps is None else len(steps)


def shortest_route(board: Board, player: Player, stones: Cells, empty: Cells) -> Cells | None:
    """One smallest set of empty cells that joins the borders, or None if none does."""
    if (steps := layers(board, player, stones, empty)) is None:
        return None
    route, touching = 0, board.borders[player][1]
    for layer in reversed(steps):
        choices = layer & (touching | board.around(board.flood(touching, stones)))
        cell = choices & -choices
        route, touching = route | cell, board.around(cell)
    return route


def either_wins_in_one(position: Position) -> bool:
    """Whether one stone would join the borders, for either player."""
    return any(distance(position.board, side, position.stones(side), position.empty) == 1 for side in Player)


def quickest_length(position: Position, player: Player) -> int:
    """The moves of both sides until the player has filled a shortest route."""
    needed = distance(position.board, player, position.stones(player), position.empty) or 0
    return 2 * needed - (player == position.to_move)


def quickest_win(position: Position, player: Player) -> list[Cell]:
    """A shortest game that the player wins with the opponent's help; empty if too few cells are left."""
    if (length := quickest_length(position, player)) > position.empty.bit_count():
        return []
    # The opponent cannot win by accident, since that would mean crossing the route.
    route = shortest_route(position.board, player, position.stones(player), position.empty) or 0
    turns = each(route), each(position.empty & ~route)
    return [next(turns[(turn + (player != position.to_move)) % 2]) for turn in range(length)]


def quickest_game(position: Position) -> list[Cell]:
    """A shortest game, whoever wins it, from a position that is not over."""
    return min(filter(None, (quickest_win(position, player) for player in Player)), key=len)
