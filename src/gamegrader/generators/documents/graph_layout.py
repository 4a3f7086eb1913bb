"""Where the nodes and edges of a graph go across the page, after Sugiyama, Tagawa and Toda (1981).

An edge has a lane of its own in each row that it crosses, and moves sideways only between rows, so it meets
no node on its way.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean

Arrow = tuple[str, str]
Stop = str | tuple[Arrow, int]
"""A node, or the lane of an edge in a row."""

_SWEEPS = 8
_LANE = 0.24


def route(edge: Arrow, row_of: Mapping[str, int]) -> list[Stop]:
    tail, head = edge
    return [tail, *((edge, row) for row in range(row_of[tail] + 1, row_of[head])), head]


def across(
    row_of: Mapping[str, int], edges: Sequence[Arrow], widths: Mapping[str, float]
) -> dict[Stop, float]:
    """The centre of each node and lane, from a left margin of 0."""
    rows: list[list[Stop]] = [[] for _ in range(max(row_of.values()) + 1)]
    for node, row in row_of.items():
        rows[row].append(node)
    above, below = defaultdict[Stop, list[Stop]](list), defaultdict[Stop, list[Stop]](list)
    for edge in edges:
        for upper, lower in pairwise(route(edge, row_of)):
            above[lower].append(upper)
            below[upper].append(lower)
            if not isinstance(lower, str):
                rows[lower[1]].append(lower)
    room = {stop: widths[stop] if isinstance(stop, str) else _LANE for row in rows for stop in row}
    places = {stop: x for row in rows for stop, x in _spread(dict.fromkeys(row, 0), room).items()}
    layouts = []
    for sweep in range(_SWEEPS):
        for stops in reversed(rows) if sweep % 2 else rows:
            pulls = {s: (below[s] or above[s]) if sweep % 2 else (above[s] or below[s]) for s in stops}
            places |= _spread({s: fmean([places[o] for o in pulls[s] or [s]]) for s in stops}, room)
        layouts.append(dict(places))
    best = min(layouts, key=lambda layout: _slant(layout, below))
    left = min(x - room[stop] / 2 for stop, x in best.items())
    return {stop: x - left for stop, x in best.items()}


def _slant(places: Mapping[Stop, float], below: Mapping[Stop, list[Stop]]) -> float:
    return sum((places[upper] - places[lower]) ** 2 for upper in below for lower in below[upper])


def _spread(wanted: Mapping[Stop, float], room: Mapping[Stop, float]) -> dict[Stop, float]:
    """The places nearest to those wanted that do not overlap: stops that crowd each other move as a block."""
    stops = sorted(wanted, key=wanted.__getitem__)
    packed = [end - room[s] / 2 for s, end in zip(stops, accumulate(room[s] for s in stops), strict=True)]
    blocks: list[list[float]] = []
    for stop, x in zip(stops, packed, strict=True):
        blocks.append([wanted[stop] - x])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    shifts = [shift for block in blocks for shift in [fmean(block)] * len(block)]
    return {stop: x + shift for stop, x, shift in zip(stops, packed, shifts, strict=True)}
