"""Which move to try first. The order changes how long a search takes, never its result."""

from gamegrader.solvers.hex.board import Board, Cell, Cells, Position, each


def best_first(position: Position, cells: Cells) -> list[Cell]:
    """Cells on short routes of both players come first, then those near the centre."""
    board, empty = position.board, position.empty
    cost = dict.fromkeys(each(cells), 0)
    for player, stones in ((position.to_move, position.mine), (position.to_move.opponent, position.theirs)):
        neighbours = {
            cell: board.around(cell | board.flood(board.around(cell), stones)) & empty & ~cell
            for cell in each(empty)
        }
        for border in board.borders[player]:
            touching = (border | board.around(board.flood(border, stones))) & empty
            distances = _two_distances(touching, neighbours)
            for cell in cost:
                cost[cell] += distances.get(cell, 2 * board.size)
    return sorted(cost, key=lambda cell: (cost[cell], _off_centre(board, cell)))


def _two_distances(touching: Cells, neighbours: dict[Cell, Cells]) -> dict[Cell, int]:
    """Steps to a border if the opponent always blocks the best neighbour (van Rijswijck 2000)."""
    distances = {}
    layer = reached = touching
    seen_once = seen_twice = distance = 0
    while layer:
        distance += 1
        for cell in each(layer):
            distances[cell] = distance
            seen_twice |= seen_once & neighbours[cell]
            seen_once |= neighbours[cell]
        layer = seen_twice & ~reached
        reached |= layer
    return distances


def _off_centre(board: Board, cell: Cell) -> int:
    row, col = (2 * place - board.size + 1 for place in board.place(cell))
    return row * row + col * col + row * col
