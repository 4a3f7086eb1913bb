"""Solving a node by its mustplay region (Hayward, Björnsson, Johanson, Kan, Po and van Rijswijck 2003).

If the opponent could win by moving now, with a strategy that needs only some empty cells, then a move outside
those loses to it. So only the cells common to all such carriers need be tried. Carriers come from virtual
connections, from lessons, and from each move that is refuted.

The search calls each step itself, since numba compiles a kernel again for every kernel above it.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels import inferior, lessons
from gamegrader.solvers.hex.kernels.carriers import NONE, common_to, narrow, smaller, smallest
from gamegrader.solvers.hex.kernels.connections import connect
from gamegrader.solvers.hex.kernels.grid import Grid, borders, flood
from gamegrader.solvers.hex.kernels.network import survey
from gamegrader.solvers.hex.kernels.ordering import list_moves
from gamegrader.solvers.hex.kernels.table import EDGES, INFINITY, Node, Table, find_or_add, is_solved
from gamegrader.solvers.hex.kernels.words import bit, count, word


@kernel
def node_of(grid: Grid, table: Table, player: int, mine: int, theirs: int) -> int:
    mine, theirs = inferior.fill_in(grid, player, mine, theirs)
    index, is_new = find_or_add(table, player, mine, theirs)
    if is_new:
        node, (near, far) = table.nodes[index], borders(grid, player)
        node["mustplay"] = _empty(grid, node)
        has_won = flood(grid, near, mine) & far != 0
        if has_won or not flood(grid, near, mine | node["mustplay"]) & far:
            _settle(node, has_won, word(0))
    return index


@kernel
def needed(node: Node, empty: int) -> int:
    """The carrier of a solved node among the cells that were empty before it was filled in."""
    carrier: int = node["carrier"] | _winners_stones(node) & empty
    return carrier


@kernel
def catch_up(grid: Grid, table: Table, node: Node) -> bool:
    """Take in the lessons and children solved since the last visit. Returns whether a new proof came."""
    _recall(grid, table.lessons, node)
    if is_solved(node):
        return False
    empty = _empty(grid, node)
    moves = word(0) if node["end_edge"] else empty
    for index in range(node["first_edge"], node["end_edge"]):
        edge = table.edges[index]
        child, move = table.nodes[edge["child"]], bit(edge["move"])
        moves |= move
        if edge["child"] and move & node["mustplay"] and is_solved(child):
            if child["proof"]:
                _settle(node, True, needed(child, empty) | move)
                return True
            _must_stop(node, needed(child, empty))
    if not moves & node["mustplay"]:
        _resign(node)
    return is_solved(node)


@kernel
def expand(grid: Grid, table: Table, node: Node) -> None:
    """Solve a new node by virtual connections, or else list its moves."""
    player, empty, mine, theirs = node["player"], _empty(grid, node), table.networks[0], table.networks[1]
    survey(grid, theirs, 1 - player, node["theirs"] & ~node["mine"], empty)
    full, threats = connect(theirs), theirs["threats"]
    if full != NONE:
        _settle(node, False, full)
        return
    if not common_to(threats, empty):
        node["mustplay"], node["carrier"] = empty, word(0)
    node["mustplay"], node["carrier"] = narrow(threats, node["mustplay"], node["carrier"])
    futile = inferior.vulnerable(grid, player, node["mine"], node["theirs"], node["mustplay"])[0]
    moves = node["mustplay"] & ~futile
    if not moves:
        _resign(node)
        return
    survey(grid, mine, player, node["mine"] & ~node["theirs"], empty)
    connect(mine)
    win = smallest(mine["threats"])
    if win != NONE:
        _settle(node, True, win)
        return
    list_moves(table.networks, moves, table.edges, table.used[EDGES])
    node["first_edge"] = table.used[EDGES]
    node["end_edge"] = table.used[EDGES] = table.used[EDGES] + count(moves)


@kernel
def conclude(grid: Grid, table: Table, node: Node, is_lesson: bool) -> None:
    """Finish the carrier of a node that has just been solved."""
    mover_wins, stones, carrier = not node["proof"], _winners_stones(node), node["carrier"]
    if node["mustplay"]:
        # What is left of the region is vulnerable, so the winner needs the replies that kill it.
        replies = inferior.vulnerable(grid, node["player"], node["mine"], node["theirs"], node["mustplay"])[1]
        carrier |= node["mustplay"] | replies
    winner = node["player"] if mover_wins else 1 - node["player"]
    node["carrier"] = lessons.shrunk(grid, winner, stones, carrier)
    if is_lesson and node["carrier"]:
        lessons.learn(grid, table.lessons, winner, stones, node["carrier"], mover_wins)


@kernel
def _recall(grid: Grid, known: lessons.Lessons, node: Node) -> None:
    me, them, empty, best = node["player"], 1 - node["player"], _empty(grid, node), word(NONE)
    for slot in range(lessons.recall(grid, known, me, node["my_lessons"], node["mine"], node["theirs"])):
        best = smaller(best, known.learnt[me, known.recalled[slot]]["carrier"] & empty)
    if best != NONE:
        _settle(node, True, best)
        return
    for slot in range(lessons.recall(grid, known, them, node["their_lessons"], node["theirs"], node["mine"])):
        lesson = known.learnt[them, known.recalled[slot]]
        if lesson["moving_first"]:
            _must_stop(node, lesson["carrier"] & empty)
        else:
            best = smaller(best, lesson["carrier"] & empty)
    if best != NONE:
        _settle(node, False, best)
    node["my_lessons"], node["their_lessons"] = known.counts[me], known.counts[them]


@kernel
def _must_stop(node: Node, threat: int) -> None:
    if node["mustplay"] & ~threat:
        node["mustplay"] &= threat
        node["carrier"] |= threat


@kernel
def _resign(node: Node) -> None:
    node["proof"], node["disproof"] = INFINITY, 0.0


@kernel
def _settle(node: Node, mover_wins: bool, carrier: int) -> None:
    node["proof"], node["disproof"] = (0.0, INFINITY) if mover_wins else (INFINITY, 0.0)
    node["mustplay"], node["carrier"] = word(0), carrier


@kernel
def _winners_stones(node: Node) -> int:
    stones: int = node["theirs"] & ~node["mine"] if node["proof"] else node["mine"] & ~node["theirs"]
    return stones


@kernel
def _empty(grid: Grid, node: Node) -> int:
    empty: int = grid.cells & ~(node["mine"] | node["theirs"])
    return empty
