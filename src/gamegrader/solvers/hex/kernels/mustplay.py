"""Solving a node by its mustplay region (Hayward, Björnsson, Johanson, Kan, Po and van Rijswijck 2003).

If the opponent could win by moving now, with a strategy that needs only some empty cells, then a move outside
those loses to it. So only the cells common to all such carriers need be tried. Carriers come from virtual
connections, from lessons, and from each move that is refuted.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels import inferior, lessons
from gamegrader.solvers.hex.kernels.carriers import common_to, narrow
from gamegrader.solvers.hex.kernels.connections import NONE, connect
from gamegrader.solvers.hex.kernels.grid import Grid, borders, flood
from gamegrader.solvers.hex.kernels.network import survey
from gamegrader.solvers.hex.kernels.ordering import add_currents, busiest
from gamegrader.solvers.hex.kernels.table import EDGES, INFINITY, Node, Table, find_or_add, is_solved
from gamegrader.solvers.hex.kernels.words import bit, word


@kernel
def node_of(grid: Grid, table: Table, player: int, mine: int, theirs: int) -> int:
    mine, theirs = inferior.fill_in(grid, player, mine, theirs)
    index, is_new = find_or_add(table, player, mine, theirs)
    if is_new:
        _open(grid, table, table.nodes[index])
    return index


@kernel
def needed(node: Node, empty: int) -> int:
    """The carrier of a solved node among the cells that were empty before it was filled in."""
    carrier: int = node["carrier"] | _winners_stones(node) & empty
    return carrier


@kernel
def catch_up(grid: Grid, table: Table, node: Node) -> int:
    """Take in the lessons and children solved since the last visit. Returns how many moves are left."""
    _recall(grid, table, node)
    if is_solved(node):
        return 0
    empty, moves_left = _empty(grid, node), 0
    for edge in range(node["first_edge"], node["end_edge"]):
        child, move = table.nodes[table.children[edge]], bit(table.moves[edge])
        if table.children[edge] and move & node["mustplay"] and is_solved(child):
            if child["proof"]:
                _settle(grid, table, node, True, needed(child, empty) | move, True)
                return 0
            _must_stop(node, needed(child, empty))
    for edge in range(node["first_edge"], node["end_edge"]):
        moves_left += bit(table.moves[edge]) & node["mustplay"] != 0
    if not moves_left:
        _resign(grid, table, node, True)
    return moves_left


@kernel
def _open(grid: Grid, table: Table, node: Node) -> None:
    """Solve a new node without search, or else list its moves."""
    player, empty = node["player"], _empty(grid, node)
    near, far = borders(grid, player)
    has_won = flood(grid, near, node["mine"]) & far != 0
    if has_won or not flood(grid, near, node["mine"] | empty) & far:
        _settle(grid, table, node, has_won, word(0), False)
        return
    node["mustplay"] = empty
    _recall(grid, table, node)
    if is_solved(node):
        return
    if not node["mustplay"]:
        _resign(grid, table, node, True)
        return
    groups = survey(grid, table.network, 1 - player, node["theirs"] & ~node["mine"], empty)
    full, threats = connect(table.network, table.connections, empty, groups), table.connections.threats
    if full != NONE:
        _settle(grid, table, node, False, full, False)
        return
    if not common_to(threats, empty):
        node["mustplay"], node["carrier"] = empty, 0
    node["mustplay"], node["carrier"] = narrow(threats, node["mustplay"], node["carrier"])
    futile = inferior.vulnerable(grid, player, node["mine"], node["theirs"], node["mustplay"])[0]
    if node["mustplay"] != futile:
        _list_moves(grid, table, node, node["mustplay"] & ~futile)
    else:
        _resign(grid, table, node, False)


@kernel
def _list_moves(grid: Grid, table: Table, node: Node, moves: int) -> None:
    """The network is still the opponent's."""
    empty = _empty(grid, node)
    table.currents.fill(0)
    add_currents(table.network.liberties, empty, table.volts, table.currents)
    survey(grid, table.network, node["player"], node["mine"] & ~node["theirs"], empty)
    add_currents(table.network.liberties, empty, table.volts, table.currents)
    node["first_edge"] = table.used[EDGES]
    while moves:
        table.moves[table.used[EDGES]] = move = busiest(table.currents, moves)
        table.used[EDGES] += 1
        moves ^= bit(move)
    node["end_edge"] = table.used[EDGES]


@kernel
def _recall(grid: Grid, table: Table, node: Node) -> None:
    learnt, me, them, empty = table.lessons, node["player"], 1 - node["player"], _empty(grid, node)
    index = lessons.next_that_applies(learnt, me, node["my_lessons"], node["mine"], node["theirs"])
    if index < learnt.counts[me]:
        _settle(grid, table, node, True, learnt.carriers[me, index] & empty, False)
        return
    node["my_lessons"] = index
    while not is_solved(node):
        index = lessons.next_that_applies(learnt, them, node["their_lessons"], node["theirs"], node["mine"])
        node["their_lessons"] = min(index + 1, learnt.counts[them])
        if index == learnt.counts[them]:
            break
        if learnt.moving_first[them, index]:
            _must_stop(node, learnt.carriers[them, index] & empty)
        else:
            _settle(grid, table, node, False, learnt.carriers[them, index] & empty, False)


@kernel
def _must_stop(node: Node, threat: int) -> None:
    if node["mustplay"] & ~threat:
        node["mustplay"] &= threat
        node["carrier"] |= threat


@kernel
def _resign(grid: Grid, table: Table, node: Node, is_lesson: bool) -> None:
    """What is left of the region is vulnerable, so the winner needs the replies that kill it."""
    replies = inferior.vulnerable(grid, node["player"], node["mine"], node["theirs"], node["mustplay"])[1]
    _settle(grid, table, node, False, node["carrier"] | node["mustplay"] | replies, is_lesson)


@kernel
def _settle(grid: Grid, table: Table, node: Node, mover_wins: bool, carrier: int, is_lesson: bool) -> None:
    node["proof"], node["disproof"] = (0, INFINITY) if mover_wins else (INFINITY, 0)
    winner, stones = node["player"] if mover_wins else 1 - node["player"], _winners_stones(node)
    node["carrier"] = lessons.shrunk(grid, winner, stones, carrier)
    if is_lesson and node["carrier"]:
        lessons.learn(grid, table.lessons, winner, stones, node["carrier"], mover_wins)


@kernel
def _winners_stones(node: Node) -> int:
    stones: int = node["theirs"] & ~node["mine"] if node["proof"] else node["mine"] & ~node["theirs"]
    return stones


@kernel
def _empty(grid: Grid, node: Node) -> int:
    empty: int = grid.cells & ~(node["mine"] | node["theirs"])
    return empty
