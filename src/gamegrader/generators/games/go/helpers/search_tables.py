"""An alpha-beta search written out as a table, for `go.search-cost`."""

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.go.helpers.moves import name_of
from gamegrader.generators.games.go.notation import written
from gamegrader.solvers.go.alpha_beta import Visit
from gamegrader.solvers.go.rules import Move, each


def nodes_table(root: Visit) -> Document:
    visits = {line: visit for line, visit in root.lines() if visit.nodes}
    numbers = {line: number for number, line in enumerate(visits, 1)}

    def origin(line: tuple[Move, ...]) -> str:
        if not line:
            return "root"
        parent = visits[line[:-1]].position
        return f"node {numbers[line[:-1]]}, {'BW'[parent.to_move]}[{name_of(parent.board, line[-1])}]"

    rows = [
        [str(numbers[line]), origin(line), _board(visit), _window(visit), written(visit.value), _notes(visit)]
        for line, visit in visits.items()
    ]
    return [
        "The nodes are in the order of the visits, each with the window passed to it. A board is "
        "written row by row. A value at or beyond the edge of its window may be only a bound.",
        Table(header=["Node", "From", "Board", "Window", "Returns", "Notes"], rows=rows),
    ]


def first_moves_table(root: Visit) -> Document:
    rows = [
        [name_of(root.position.board, move), _window(child), f"{child.nodes:,}", written(child.value)]
        for move, child in root.children.items()
    ]
    return [
        "There are too many nodes to list. These are the ones below each move that the root tries.",
        Table(header=["Move", "Window", "Nodes", "Returns"], rows=rows),
    ]


def _board(visit: Visit) -> str:
    board, (black, white) = visit.position.board, visit.position.stones
    rows = ([board.point(row, col) for col in range(board.cols)] for row in range(board.rows))
    return " / ".join("".join("B" if p & black else "W" if p & white else "·" for p in row) for row in rows)


def _window(visit: Visit) -> str:
    return f"({', '.join(map(written, visit.window))})"


def _notes(visit: Visit) -> str:
    position, board = visit.position, visit.position.board
    ends = (child.value for child in visit.children.values() if not child.nodes)
    notes = [f"a second pass scores {written(score)}" for score in ends]
    for point in each(position.empty):
        if fault := position.fault(point):
            notes.append(f"{name_of(board, point)} is {fault.name.lower()}")
    if visit.skipped:
        notes.append(f"α ≥ β cuts off {', '.join(name_of(board, move) for move in visit.skipped)}")
    return "; ".join(notes)
