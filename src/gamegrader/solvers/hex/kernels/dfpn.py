"""Depth-first proof-number search (Nagai 2002), focused on the best moves left (Arneson et al. 2010).

A child is searched until its number passes its next sibling's by a share, not by one, so that the search does
not keep changing its mind (Pawlewicz and Lew 2007).
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.grid import grid_of
from gamegrader.solvers.hex.kernels.mustplay import catch_up, needed, node_of
from gamegrader.solvers.hex.kernels.table import INFINITY, Node, Table, is_full, is_solved
from gamegrader.solvers.hex.kernels.words import bit

LOST, WON, UNFINISHED = 0, 1, 2
_MOVES_TO_ONE_IN_FOCUS = 5
_SLACK = 4


@kernel
def solve(table: Table, size: int, player: int, mine: int, theirs: int) -> tuple[int, int]:
    """The result for the player to move, and the empty cells that the winner needs."""
    grid = grid_of(size)
    if is_full(table):
        return UNFINISHED, grid.cells
    root, path, depth = node_of(grid, table, player, mine, theirs), table.path, 0
    path[0, 0], path[0, 1], path[0, 2] = root, INFINITY, INFINITY
    while depth >= 0:
        node, proof_limit, disproof_limit = table.nodes[path[depth, 0]], path[depth, 1], path[depth, 2]
        moves_left = 0 if is_solved(node) else catch_up(grid, table, node)
        best, runner_up = _update_numbers(table, node, moves_left) if moves_left else (0, 0)
        if node["proof"] >= proof_limit or node["disproof"] >= disproof_limit:
            depth -= 1
            continue
        others = node["disproof"] - _numbers(table, best)[0]
        if not table.children[best]:
            if is_full(table):
                return UNFINISHED, grid.cells
            stones = node["mine"] | bit(table.moves[best])
            table.children[best] = node_of(grid, table, 1 - node["player"], node["theirs"], stones)
        depth += 1
        path[depth, 0], path[depth, 1] = table.children[best], disproof_limit - others
        path[depth, 2] = min(proof_limit, runner_up + 1 + runner_up // _SLACK)
    node = table.nodes[root]
    return LOST if node["proof"] else WON, needed(node, grid.cells & ~(mine | theirs))


@kernel
def _update_numbers(table: Table, node: Node, moves_left: int) -> tuple[int, int]:
    """Returns the edge to search, and the next least disproof number among the children."""
    in_focus = 2 + (moves_left - 1) // _MOVES_TO_ONE_IN_FOCUS
    best, least, runner_up, total = 0, INFINITY, INFINITY, 0
    for edge in range(node["first_edge"], node["end_edge"]):
        if in_focus and bit(table.moves[edge]) & node["mustplay"]:
            in_focus -= 1
            proof, disproof = _numbers(table, edge)
            total += proof
            runner_up = min(runner_up, max(least, disproof))
            if disproof < least:
                best, least = edge, disproof
    node["proof"], node["disproof"] = least, min(total, INFINITY - 1)
    return best, runner_up


@kernel
def _numbers(table: Table, edge: int) -> tuple[int, int]:
    child = table.nodes[table.children[edge]]
    return (child["proof"], child["disproof"]) if table.children[edge] else (1, 1)
