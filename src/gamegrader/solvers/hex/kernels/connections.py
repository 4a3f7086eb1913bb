"""Virtual connections, by the rules of H-search (Anshelevich 2002).

A full connection holds even if the opponent moves first, and a semi connection if its owner does.

- AND: two connections with nothing in common add up. Through a group the sum is full if both are. Through an
  empty cell, which must be played, two full ones make a semi.
- OR: semis between the same points make a full connection if no cell is in all of them.

An empty cell counts as played in a connection that ends on it. The cells that its stone would capture are as
good as stones too, so carriers may overlap there.

Only connections that start at a border are built, one link at a time. That finds edge templates and ladders
at a fraction of the cost of all pairs. Those from the two borders are then joined.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.carriers import (
    NONE,
    avoiding,
    clear,
    common_to,
    containing,
    drop_supersets,
    has_subset,
    keep,
    narrow,
    smaller,
    used,
)
from gamegrader.solvers.hex.kernels.grid import lowest
from gamegrader.solvers.hex.kernels.network import LONGEST_QUEUE, NEAR, POINTS, Network
from gamegrader.solvers.hex.kernels.words import Array, bit, count, place, word

# From one border. Larger ones crowd the lists and are seldom of use.
_LARGEST_CARRIER = 16


@kernel
def connect(network: Network) -> int:
    """Find the threats, and return the carrier of a full connection between the borders, or `NONE`."""
    fulls, semis, points = network["fulls"], network["semis"], network["empty"] | network["groups"]
    for side in range(2):
        _grow(network, side)
    clear(network["threats"])
    best = word(NONE)
    while points:
        point, key = place(points), lowest(points) & network["empty"]
        points &= points - 1
        both = _join(network, fulls[0, point], fulls[1, point], key, network["captures"][point])
        if not key:
            best = smaller(best, both)
            _join(network, semis[0, point], fulls[1, point], key, word(0))
            _join(network, fulls[0, point], semis[1, point], key, word(0))
    return best


@kernel
def _join(network: Network, nears: Array, fars: Array, key: int, captured: int) -> int:
    """Add the sums to the threats, and return the smallest, or `NONE`."""
    best, slots = word(NONE), used(nears)
    while slots:
        near = nears[place(slots)]
        slots &= slots - 1
        others = avoiding(fars, near & ~captured)
        while others:
            far = fars[place(others)]
            others &= others - 1
            carrier = near | far | key | (captured if near & far else word(0))
            if not has_subset(network["threats"], carrier):
                keep(network["threats"], carrier)
            best = smaller(best, carrier)
    return best


@kernel
def _grow(network: Network, side: int) -> None:
    """The AND rule."""
    fulls, semis, touching = network["fulls"][side], network["semis"][side], network["touching"]
    points = network["empty"] | network["groups"] | bit(NEAR + side)
    while points:
        clear(fulls[place(points)])
        clear(semis[place(points)])
        points &= points - 1
    done = network["queued"] = 0
    _add_full(network, side, NEAR + side, word(0))
    while done < network["queued"]:
        point, carrier = network["queued_points"][done] % POINTS, network["queued_carriers"][done]
        is_full = network["queued_points"][done] < POINTS
        done += 1
        listed = fulls[point] if is_full else semis[point]
        if not avoiding(listed, ~carrier) & containing(listed, carrier):
            continue
        key, ends = bit(point) & network["empty"], (touching[point] | network["bridged"][point]) & ~carrier
        while ends:
            end, total, is_bridged = place(ends), carrier | key, lowest(ends) & ~touching[point]
            ends &= ends - 1
            if is_bridged:
                common = touching[point] & touching[end] & network["empty"] & ~carrier
                if not common & (common - 1):
                    continue
                total |= lowest(common) | lowest(common & (common - 1))
            if has_subset(fulls[end], total) or count(total) > _LARGEST_CARRIER:
                continue
            if is_full and not key:
                _add_full(network, side, end, total)
            elif not has_subset(semis[end], total):
                _add_semi(network, side, end, total)


@kernel
def _add_semi(network: Network, side: int, point: int, carrier: int) -> None:
    """The OR rule, with each other semi in turn as the second."""
    fulls, semis = network["fulls"][side, point], network["semis"][side, point]
    captured = network["captures"][point]
    exposed = carrier & ~captured
    slots = 0 if common_to(semis, exposed) else used(semis) & ~containing(semis, exposed)
    while slots:
        other = semis[place(slots)]
        slots &= slots - 1
        if other != NONE and not has_subset(fulls, carrier | other):
            common, union = narrow(semis, exposed & other, carrier | other)
            # The captured cells are needed only if the semis overlap in them.
            if _common_within(semis, union, carrier & captured):
                union |= captured
            if not (common or has_subset(fulls, union)):
                _add_full(network, side, point, union)
    # A semi connection that ends on an empty cell would need two moves to be extended.
    if not has_subset(fulls, carrier) and keep(semis, carrier) and network["groups"] & bit(point):
        _enqueue(network, POINTS + point, carrier)


@kernel
def _common_within(carriers: Array, union: int, cells: int) -> int:
    """Those of `cells` that are in every carrier within `union`."""
    slots = avoiding(carriers, ~union)
    while slots and cells:
        cells &= carriers[place(slots)]
        slots &= slots - 1
    return cells


@kernel
def _add_full(network: Network, side: int, point: int, carrier: int) -> None:
    if keep(network["fulls"][side, point], carrier):
        drop_supersets(network["semis"][side, point], carrier)
        _enqueue(network, point, carrier)


@kernel
def _enqueue(network: Network, point: int, carrier: int) -> None:
    """For a semi connection, `POINTS` is added to the point."""
    row = network["queued"]
    if row < LONGEST_QUEUE:
        network["queued_points"][row], network["queued_carriers"][row] = point, carrier
        network["queued"] = row + 1
