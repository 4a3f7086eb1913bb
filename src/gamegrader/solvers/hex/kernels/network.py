"""One player's view of a position. Its points are the empty cells, the player's groups and the borders."""

from typing import NamedTuple

from numpy import zeros

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.grid import PLACES, Grid, around, borders, flood, lowest
from gamegrader.solvers.hex.kernels.words import Array, Storage, bit, place, word

NEAR, FAR = PLACES, PLACES + 1
"""A border stands for the groups that touch it too. Any other group goes by its lowest stone."""
POINTS = PLACES + 2
_BRIDGES_A_PAIR = 2


class Network(NamedTuple):
    liberties: Array
    """The empty cells next to each point. A cell shares those of the groups that it touches."""
    ends: Array
    carriers: Array
    """For each point, the other end of each of its links, and the empty cells that the link needs."""
    link_counts: Array


def new_network(kinds: Storage) -> Network:
    links = POINTS, _BRIDGES_A_PAIR * POINTS
    return Network(
        zeros(POINTS, kinds.word),
        zeros(links, kinds.point),
        zeros(links, kinds.word),
        zeros(POINTS, kinds.index),
    )


@kernel
def survey(grid: Grid, network: Network, player: int, stones: int, empty: int) -> int:
    """Find the liberties, and return the groups."""
    liberties, rest = network.liberties, empty
    while rest:
        liberties[place(rest)] = around(grid, lowest(rest)) & empty & ~lowest(rest)
        rest &= rest - 1
    for side, border in enumerate(borders(grid, player)):
        group = flood(grid, border, stones)
        liberties[NEAR + side] = (border | around(grid, group)) & empty
        stones &= ~group
    groups = word(0)
    while stones:
        group = flood(grid, lowest(stones), stones)
        liberties[place(group)] = shared = touching = around(grid, group) & empty
        while touching:
            liberties[place(touching)] |= shared & ~lowest(touching)
            touching &= touching - 1
        groups |= lowest(group)
        stones &= ~group
    return groups


@kernel
def find_links(network: Network, points: int) -> None:
    """Points that touch are linked, and so are those with two liberties in common: a bridge."""
    liberties, starts = network.liberties, points | bit(NEAR) | bit(FAR)
    network.link_counts.fill(0)
    while starts:
        start = place(starts)
        starts &= starts - 1
        ends = points & (bit(start) - 1)
        while ends:
            end = place(ends)
            ends &= ends - 1
            common = liberties[start] & liberties[end]
            if liberties[start] >> end & 1 or liberties[end] >> start & 1:
                _link(network, start, end, word(0))
                continue
            for _ in range(_BRIDGES_A_PAIR):
                first = lowest(common)
                common ^= first
                if common:
                    _link(network, start, end, first | lowest(common))


@kernel
def _link(network: Network, one: int, other: int, carrier: int) -> None:
    """No link leads to a border: connections grow out of them."""
    for start, end in ((one, other), (other, one)):
        if end < NEAR:
            index = network.link_counts[start]
            network.ends[start, index], network.carriers[start, index] = end, carrier
            network.link_counts[start] += 1
