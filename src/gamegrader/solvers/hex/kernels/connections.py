"""Virtual connections, by the rules of H-search (Anshelevich 2002).

A full connection holds even if the opponent moves first, and a semi connection if its owner does.

- AND: two connections with nothing in common add up. Through a group the sum is full if both are. Through an
  empty cell, which must be played, two full ones make a semi.
- OR: semis between the same points make a full connection if no cell is in all of them.

Only connections that start at a border are built, one link at a time. That finds edge templates and ladders
at a fraction of the cost of all pairs. Those from the two borders are then joined.
"""

from typing import NamedTuple

from numpy import zeros

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.carriers import common_to, has_subset, keep, length, narrow
from gamegrader.solvers.hex.kernels.grid import lowest
from gamegrader.solvers.hex.kernels.network import NEAR, POINTS, Network, find_links
from gamegrader.solvers.hex.kernels.words import Array, Storage, bit, count, low_half, place, word

NONE = -1
_FULL, _SEMI = 0, 1
# Dropping a connection for want of room costs search, never soundness.
_MOST_FULL, _MOST_SEMI, _MOST_THREATS, _LONGEST_QUEUE = 6, 12, 64, 4096


class Connections(NamedTuple):
    lists: Array
    """Carriers, by border, point and kind."""
    queue: Array
    """Connections still to extend: a point, a kind and a carrier. Row 0 holds the last row used."""
    threats: Array
    """The carriers of semi connections between the borders."""


def new_connections(kinds: Storage) -> Connections:
    return Connections(
        zeros((2, POINTS, 2, _MOST_SEMI + 1), kinds.word),
        zeros((_LONGEST_QUEUE, 3), kinds.word),
        zeros(_MOST_THREATS + 1, kinds.word),
    )


@kernel
def connect(network: Network, found: Connections, empty: int, groups: int) -> int:
    """Find the threats, and return the carrier of a full connection between the borders, or `NONE`."""
    points, best = empty | groups, word(NONE)
    find_links(network, points)
    for side in range(2):
        _grow(network, found.lists[side], found.queue, NEAR + side, groups | bit(NEAR + side))
    found.threats[0] = 0
    while points:
        point, key = place(points), lowest(points) & empty
        points &= points - 1
        for kinds in range(1 if key else 3):
            nears, fars = found.lists[0, point, kinds & _SEMI], found.lists[1, point, kinds >> 1]
            for near in nears[1 : length(nears) + 1]:
                for far in fars[1 : length(fars) + 1]:
                    if near & far:
                        continue
                    if not (key or kinds):
                        best = near | far if best == NONE or count(near | far) < count(best) else best
                    elif not has_subset(found.threats, near | far | key):
                        keep(found.threats, near | far | key, _MOST_THREATS)
    return best


@kernel
def _grow(network: Network, lists: Array, queue: Array, border: int, groups: int) -> None:
    """The AND rule."""
    for point in range(POINTS):
        lists[point, _FULL, 0] = lists[point, _SEMI, 0] = 0
    done = queue[0, 0] = 0
    _add_full(lists, queue, border, word(0))
    while done < length(queue[0]):
        done += 1
        point, kind, carrier = low_half(queue[done, 0]), low_half(queue[done, 1]), queue[done, 2]
        if not _is_listed(lists[point, kind], carrier):
            continue
        key = bit(point) & ~groups
        for index in range(network.link_counts[point]):
            end, link = network.ends[point, index], network.carriers[point, index]
            if carrier & (link | bit(end)) or has_subset(lists[end, _FULL], carrier | link | key):
                continue
            if kind == _FULL and not key:
                _add_full(lists, queue, end, carrier | link)
            elif not has_subset(lists[end, _SEMI], carrier | link | key):
                _add_semi(lists, queue, end, carrier | link | key, groups)


@kernel
def _add_semi(lists: Array, queue: Array, point: int, carrier: int, groups: int) -> None:
    """The OR rule, with each other semi in turn as the second."""
    semis = lists[point, _SEMI]
    if not common_to(semis, carrier):
        for other in semis[1 : length(semis) + 1]:
            if carrier & ~other and not has_subset(lists[point, _FULL], carrier | other):
                union = narrow(semis, carrier & other, carrier | other)[1]
                if not has_subset(lists[point, _FULL], union):
                    _add_full(lists, queue, point, union)
    # A semi connection that ends on an empty cell would need two moves to be extended.
    if keep(semis, carrier, _MOST_SEMI) and groups >> point & 1:
        _enqueue(queue, point, _SEMI, carrier)


@kernel
def _add_full(lists: Array, queue: Array, point: int, carrier: int) -> None:
    if keep(lists[point, _FULL], carrier, _MOST_FULL):
        _enqueue(queue, point, _FULL, carrier)


@kernel
def _enqueue(queue: Array, point: int, kind: int, carrier: int) -> None:
    row = length(queue[0]) + 1
    if row < _LONGEST_QUEUE:
        queue[0, 0], queue[row, 0], queue[row, 1], queue[row, 2] = row, point, kind, carrier


@kernel
def _is_listed(carriers: Array, carrier: int) -> bool:
    is_listed = False
    for index in range(1, length(carriers) + 1):
        is_listed |= carriers[index] == carrier
    return is_listed
