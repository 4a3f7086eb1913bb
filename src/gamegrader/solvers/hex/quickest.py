"""The shortest games from a position, when the loser helps."""

from gamegrader.solvers.hex.board import Cell, Player, Position, each
from gamegrader.solvers.hex.distance import shortest_route


def quickest_win(position: Position, player: Player) -> list[Cell]:
    """Empty if the loser would run out of cells. They cannot win by accident, across the route."""
    board, mine, theirs, mover = position
    waits = int(player != mover)
    route = shortest_route(board, player, theirs if waits else mine, position.empty) or 0
    if (length := 2 * route.bit_count() - 1 + waits) > position.empty.bit_count():
        return []
    turns = each(route), each(position.empty & ~route)
    return [next(turns[(turn + waits) % 2]) for turn in range(length)]


def quickest_game(position: Position) -> list[Cell]:
    """Whoever wins it. The position is not over."""
    return min(filter(None, (quickest_win(position, player) for player in Player)), key=len)
