"""One player's view of a position. Its points are the empty cells, the player's groups and the borders."""

from functools import cache
from typing import Any

import numpy as np

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels import inferior
from gamegrader.solvers.hex.kernels.grid import PLACES, Grid, around, borders, flood, lowest
from gamegrader.solvers.hex.kernels.words import Array, Storage, bit, place, word

NEAR, FAR = PLACES, PLACES + 1
"""A border stands for the groups that touch it too. Any other group goes by its lowest stone."""
POINTS = PLACES + 2
# Dropping a connection for want of room costs search, never soundness.
_MOST_FULL, _MOST_SEMI, _MOST_THREATS, LONGEST_QUEUE = 8, 8, 32, 1024

Network = Any
"""A record with the fields below."""


def new_networks(kinds: Storage) -> Array:
    """One for each player."""
    return np.zeros(2, _record(kinds))


@cache
def _record(kinds: Storage) -> Any:
    return np.dtype(
        [
            ("empty", kinds.word),
            ("groups", kinds.word),
            # For each point, the points next to it. A cell shares the neighbours of groups that it touches.
            ("touching", kinds.word, POINTS),
            ("bridged", kinds.word, POINTS),  # The other points with two empty neighbours in common.
            ("captures", kinds.word, POINTS),  # What a stone there would capture.
            # Carriers of connections, by border and point; and of semi connections between the borders.
            ("fulls", kinds.word, (2, POINTS, _MOST_FULL)),
            ("semis", kinds.word, (2, POINTS, _MOST_SEMI)),
            ("threats", kinds.word, _MOST_THREATS),
            # Connections still to extend.
            ("queued_carriers", kinds.word, LONGEST_QUEUE),
            ("queued_points", kinds.number, LONGEST_QUEUE),
            ("queued", kinds.number),
            # The circuit: see `circuit.py`.
            ("current", kinds.real),
            ("volts", kinds.real, PLACES),
            ("leads", kinds.real, (2, PLACES)),
            ("shares", kinds.real, PLACES),
            ("wires", kinds.point, (PLACES, PLACES)),
        ]
    )


@kernel
def survey(grid: Grid, network: Network, player: int, stones: int, empty: int) -> None:
    """Find the points, and which of them touch or are a bridge apart."""
    touching, rest = network["touching"], empty
    network["empty"], network["groups"] = empty, word(0)
    inferior.find_captures(grid, player, stones, empty, network["captures"])
    while rest:
        touching[place(rest)] = around(grid, lowest(rest)) & empty & ~lowest(rest)
        rest &= rest - 1
    for side, border in enumerate(borders(grid, player)):
        group = flood(grid, border, stones)
        touching[NEAR + side] = (border | around(grid, group)) & empty
        stones &= ~group
    while stones:
        group = flood(grid, lowest(stones), stones)
        touching[place(group)] = liberties = rest = around(grid, group) & empty
        while rest:
            touching[place(rest)] |= liberties & ~lowest(rest) | lowest(group)
            rest &= rest - 1
        network["groups"] |= lowest(group)
        stones &= ~group
    _find_bridges(network)


@kernel
def _find_bridges(network: Network) -> None:
    touching, points = network["touching"], network["empty"] | network["groups"] | bit(NEAR) | bit(FAR)
    while points:
        point, once, twice = place(points), word(0), word(0)
        rest = touching[point] & network["empty"]
        while rest:
            once, twice = once | touching[place(rest)], twice | once & touching[place(rest)]
            rest &= rest - 1
        network["bridged"][point] = twice & ~(touching[point] | lowest(points))
        points &= points - 1
