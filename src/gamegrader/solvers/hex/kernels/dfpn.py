"""Depth-first proof-number search (Nagai 2002), focused on the best moves left (Arneson et al. 2010).

A child is searched until its number passes its next sibling's by a share, not by one, so that the search does
not keep changing its mind (Pawlewicz and Lew 2007). A child that is not yet made has numbers from the odds of
its move. They only steer the search: a node is solved by a proof alone.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.grid import grid_of
from gamegrader.solvers.hex.kernels.mustplay import catch_up, conclude, expand, needed, node_of
from gamegrader.solvers.hex.kernels.table import INFINITY, Edge, Node, Table, is_full, is_solved
from gamegrader.solvers.hex.kernels.words import bit

LOST, WON, UNFINISHED = 0, 1, 2
_MOVES_TO_ONE_IN_FOCUS = 4
_SLACK = 1.15
_PAST_ROUNDING = 1.001


@kernel
def solve(table: Table, size: int, player: int, mine: int, theirs: int) -> tuple[int, int]:
    """The result for the player to move, and the empty cells that the winner needs."""
    grid, path, limits, depth = grid_of(size), table.path, table.limits, 0
    if is_full(table):
        return UNFINISHED, grid.cells
    path[0], limits[0, 0], limits[0, 1] = node_of(grid, table, player, mine, theirs), INFINITY, INFINITY
    while depth >= 0:
        node, proof_limit, disproof_limit = table.nodes[path[depth]], limits[depth, 0], limits[depth, 1]
        if not is_solved(node):
            is_lesson = catch_up(grid, table, node)
            if not (is_solved(node) or node["end_edge"]):
                expand(grid, table, node)
            if is_solved(node):
                conclude(grid, table, node, is_lesson)
        best, runner_up = (0, 0.0) if is_solved(node) else _update_numbers(table, node)
        if is_solved(node) or node["proof"] >= proof_limit or node["disproof"] >= disproof_limit:
            depth -= 1
            continue
        edge = table.edges[best]
        share = _numbers(table, edge)[0]
        if not edge["child"]:
            if is_full(table):
                return UNFINISHED, grid.cells
            stones = node["mine"] | bit(edge["move"])
            edge["child"] = node_of(grid, table, 1 - node["player"], node["theirs"], stones)
        depth += 1
        path[depth] = edge["child"]
        limits[depth, 0] = max(disproof_limit - node["disproof"] + share, share * _PAST_ROUNDING)
        limits[depth, 1] = min(proof_limit, runner_up * _SLACK)
    node = table.nodes[path[0]]
    return LOST if node["proof"] else WON, needed(node, grid.cells & ~(mine | theirs))


@kernel
def _update_numbers(table: Table, node: Node) -> tuple[int, float]:
    """Returns the edge to search, and the next least disproof number among the children."""
    moves_left = 0
    for index in range(node["first_edge"], node["end_edge"]):
        moves_left += bit(table.edges[index]["move"]) & node["mustplay"] != 0
    in_focus = 2 + (moves_left - 1) // _MOVES_TO_ONE_IN_FOCUS
    best, least, runner_up, total = 0, INFINITY, INFINITY, 0.0
    for index in range(node["first_edge"], node["end_edge"]):
        if in_focus and bit(table.edges[index]["move"]) & node["mustplay"]:
            in_focus -= 1
            proof, disproof = _numbers(table, table.edges[index])
            total += proof
            runner_up = min(runner_up, max(least, disproof))
            if disproof < least:
                best, least = index, disproof
    node["proof"], node["disproof"] = least, min(total, INFINITY / 2)
    return best, runner_up


@kernel
def _numbers(table: Table, edge: Edge) -> tuple[float, float]:
    child = table.nodes[edge["child"]]
    return (child["proof"], child["disproof"]) if edge["child"] else (edge["odds"], 1 / edge["odds"])
