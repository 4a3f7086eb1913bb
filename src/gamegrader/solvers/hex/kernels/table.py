"""The transposition table: one node for each filled-in position, and what a search needs beside it."""

from typing import Any, NamedTuple

import numpy as np
from numpy import zeros

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.connections import Connections, new_connections
from gamegrader.solvers.hex.kernels.grid import PLACES
from gamegrader.solvers.hex.kernels.lessons import Lessons
from gamegrader.solvers.hex.kernels.network import Network, new_network
from gamegrader.solvers.hex.kernels.words import Array, Storage, low_half

INFINITY = 1 << 40
NODES, EDGES = 0, 1
_EDGES_A_NODE = 12
_FIRST_ROOM = 1024

Node = Any
"""A record with these fields."""
_WORDS = (
    *("mine", "theirs"),
    "mustplay",  # The moves that are not yet known to lose.
    "carrier",  # The empty cells that the winner needs; until solved, that the refutations so far need.
)
_NUMBERS = ("proof", "disproof")  # Of a win for the player to move. One is 0 once the node is solved.
_INDICES = (
    "player",
    *("first_edge", "end_edge"),  # Its moves, best first.
    *("my_lessons", "their_lessons"),  # How many have been looked through.
    "next_in_bucket",
)


class Table(NamedTuple):
    nodes: Array
    """Node 0 stands for none."""
    buckets: Array
    moves: Array
    children: Array
    """For each edge, its cell, and its node once that is made."""
    used: Array
    """How many nodes, and how many edges."""
    lessons: Lessons
    network: Network
    connections: Connections
    volts: Array
    currents: Array
    path: Array


def new_table(most_nodes: int, kinds: Storage) -> Table:
    """It starts small, since most searches are, and has the buckets for its full size."""
    word, number, index, point = kinds
    fields = (_WORDS, word), (_NUMBERS, number), (_INDICES, index)
    nodes = zeros(1, [(name, kind) for names, kind in fields for name in names])
    lessons = Lessons(zeros((2, 0), word), zeros((2, 0), word), zeros((2, 0), point), zeros(2, number))
    empty = Table(
        *(nodes, zeros(most_nodes // 4 + 1, index), zeros(0, point), zeros(0, index), zeros(2, number)),
        *(lessons, new_network(kinds), new_connections(kinds)),
        *(zeros(PLACES, number), zeros(PLACES, number), zeros((PLACES, 3), number)),
    )
    return with_room(empty, min(most_nodes, _FIRST_ROOM))


def with_room(table: Table, nodes: int) -> Table:
    edges, (*learnt, counts) = _EDGES_A_NODE * nodes + 2 * PLACES, table.lessons
    stones, carriers, moving_first = (_longer(field, nodes) for field in learnt)
    return table._replace(
        nodes=_longer(table.nodes, nodes + 1),
        moves=_longer(table.moves, edges),
        children=_longer(table.children, edges),
        lessons=Lessons(stones, carriers, moving_first, counts),
    )


def room(table: Table) -> int:
    return len(table.nodes) - 1


def _longer(array: Array, length: int) -> Array:
    longer = np.zeros((*array.shape[:-1], length), array.dtype)
    longer[..., : array.shape[-1]] = array
    return longer


@kernel
def is_full(table: Table) -> bool:
    return bool(table.used[NODES] + 1 == len(table.nodes) or table.used[EDGES] + PLACES > len(table.moves))


@kernel
def is_solved(node: Node) -> bool:
    return not (node["proof"] and node["disproof"])


@kernel
def _digest(cells: int) -> int:
    return low_half(cells) % 2_147_483_647 + low_half(cells >> 64) * 1021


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
