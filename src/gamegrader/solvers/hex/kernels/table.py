"""The transposition table: one node for each filled-in position, and what a search needs beside it."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.grid import PLACES
from gamegrader.solvers.hex.kernels.lessons import BLOCK, Lessons, new_lessons
from gamegrader.solvers.hex.kernels.network import new_networks
from gamegrader.solvers.hex.kernels.words import Array, Storage, low_half

INFINITY = 1e30
NODES, EDGES = 0, 1
_EDGES_A_NODE = 12
_FIRST_ROOM = 256

Node = Any
Edge = Any
"""Records with the fields below."""


@cache
def _records(kinds: Storage) -> tuple[Any, Any]:
    node = [
        ("mine", kinds.word),
        ("theirs", kinds.word),
        ("mustplay", kinds.word),  # The moves that are not yet known to lose.
        # The empty cells that the winner needs; until solved, that the refutations so far need.
        ("carrier", kinds.word),
        # Of a win for the player to move. One is 0 once the node is solved.
        ("proof", kinds.real),
        ("disproof", kinds.real),
        ("player", kinds.number),
        # Its moves, best first.
        ("first_edge", kinds.index),
        ("end_edge", kinds.index),
        # How many have been looked through.
        ("my_lessons", kinds.index),
        ("their_lessons", kinds.index),
        ("next_in_bucket", kinds.index),
    ]
    edge = [
        ("odds", kinds.real),  # A guess, that the move wins.
        ("child", kinds.index),  # Its node, once that is made.
        ("move", kinds.point),
    ]
    return np.dtype(node), np.dtype(edge)


class Table(NamedTuple):
    nodes: Array
    """Node 0 stands for none."""
    buckets: Array
    edges: Array
    used: Array
    """How many nodes, and how many edges."""
    lessons: Lessons
    networks: Array
    """In the latest node, of the player to move and of the opponent."""
    path: Array
    limits: Array
    """The nodes being searched, and the proof and disproof numbers at which each will be left."""


def new_table(most_nodes: int, kinds: Storage) -> Table:
    """It starts small, since most searches are, and has the buckets for its full size."""
    node, edge = _records(kinds)
    empty = Table(
        nodes=np.zeros(1, node),
        buckets=np.zeros(most_nodes // 4 + 1, kinds.index),
        edges=np.zeros(0, edge),
        used=np.zeros(2, kinds.number),
        lessons=new_lessons(kinds),
        networks=new_networks(kinds),
        path=np.zeros(PLACES, kinds.number),
        limits=np.zeros((PLACES, 2), kinds.real),
    )
    return with_room(empty, min(most_nodes, _FIRST_ROOM))


def with_room(table: Table, nodes: int) -> Table:
    lessons = table.lessons
    return table._replace(
        nodes=_longer(table.nodes, nodes + 1),
        edges=_longer(table.edges, _EDGES_A_NODE * nodes + 2 * PLACES),
        lessons=lessons._replace(
            learnt=_longer(lessons.learnt, nodes), needs=_longer(lessons.needs, nodes // BLOCK + 1)
        ),
    )


def room(table: Table) -> int:
    return len(table.nodes) - 1


def _longer(array: Array, length: int) -> Array:
    longer = np.zeros((*array.shape[:-1], length), array.dtype)
    longer[..., : array.shape[-1]] = array
    return longer


@kernel
def is_full(table: Table) -> bool:
    return bool(table.used[NODES] + 1 == len(table.nodes) or table.used[EDGES] + PLACES > len(table.edges))


@kernel
def is_solved(node: Node) -> bool:
    return not (node["proof"] and node["disproof"])


@kernel
def find_or_add(table: Table, player: int, mine: int, theirs: int) -> tuple[int, bool]:
    """The node's index, and whether it is new."""
    bucket = (_digest(mine) * 1_000_003 + _digest(theirs) + player) % len(table.buckets)
    index: int = table.buckets[bucket]
    while index:
        node = table.nodes[index]
        if node["mine"] == mine and node["theirs"] == theirs and node["player"] == player:
            return index, False
        index = node["next_in_bucket"]
    index = table.used[NODES] = table.used[NODES] + 1
    node = table.nodes[index]
    node["player"], node["mine"], node["theirs"], node["proof"], node["disproof"] = player, mine, theirs, 1, 1
    node["next_in_bucket"], table.buckets[bucket] = table.buckets[bucket], index
    return index, True


@kernel
def _digest(cells: int) -> int:
    return low_half(cells) % 2_147_483_647 + low_half(cells >> 64) * 1021
