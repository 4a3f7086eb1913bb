"""How far a player is from joining the borders, if the opponent never gets in the way.

Cells that are neither the player's `stones` nor `empty` count as the opponent's.
"""

from gamegrader.solvers.hex.board import Board, Cells, Player


def waves(board: Board, player: Player, stones: Cells, empty: Cells) -> list[Cells] | None:
    """The empty cells that 1, 2, … more stones join to the first border, until one joins the second.

    None if the opponent has cut every route.
    """
    near, far = board.borders[player]
    reached = board.flood(near, stones)
    found: list[Cells] = []
    while not reached & far:
        if not (wave := (near | board.around(reached)) & empty & ~reached):
            return None
        found.append(wave)
        reached = board.flood(reached | wave, stones | reached | wave)
    return found


def distance(board: Board, player: Player, stones: Cells, empty: Cells) -> int | None:
    """The fewest more stones that join the borders, or None if none do."""
    found = waves(board, player, stones, empty)
    return None if found is None else len(found)


def shortest_route(board: Board, player: Player, stones: Cells, empty: Cells) -> Cells | None:
    """One smallest set of empty cells that joins the borders, or None if none does."""
    if (found := waves(board, player, stones, empty)) is None:
        return None
    route, touching = 0, board.borders[player][1]
    for wave in reversed(found):
        choices = wave & (touching | board.around(board.flood(touching, stones)))
        cell = choices & -choices
        route, touching = route | cell, board.around(cell)
    return route
