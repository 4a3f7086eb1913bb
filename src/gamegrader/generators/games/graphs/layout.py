"""Where to draw the nodes of a graph that was given no places. A point is a complex number."""

from cmath import phase, rect
from functools import lru_cache
from itertools import combinations

Edges = tuple[tuple[str, str], ...]
Places = dict[str, complex]

_TRIES = 12
_CLEAR = 0.4
"""The least distance from a node to an edge that passes it, where nodes are 1 apart."""
_CROSSING = 1.5
"""How much wider a picture may be, to have one crossing fewer."""


@lru_cache(maxsize=256)
def layout(edges: Edges) -> Places:
    """The plainest of some spring layouts and a circle. The first node is towards the left."""
    import networkx  # Generated graphs have places, so most processes never need it.

    graph = networkx.Graph(edges)
    springs = (networkx.spring_layout(graph, seed=seed, iterations=100) for seed in range(_TRIES))
    tried = (
        _spread({name: complex(*place) for name, place in places.items()}, edges)
        for places in (networkx.circular_layout(graph), *springs)
    )
    best = min(tried, key=lambda places: abs(_span(places)) + _CROSSING * _crossings(places, edges))
    level = {name: place * rect(1, -phase(_span(best))) for name, place in best.items()}
    is_on_right = level[edges[0][0]].real * len(level) > sum(level.values()).real
    return {name: -place if is_on_right else place for name, place in level.items()}


def _span(places: Places) -> complex:
    return max((b - a for a, b in combinations(places.values(), 2)), key=abs)


def _spread(places: Places, edges: Edges) -> Places:
    scale = 1 / max(tightest_gap(places, edges), 1e-9)
    return {name: scale * place for name, place in places.items()}


def tightest_gap(places: Places, edges: Edges) -> float:
    """It is 1 or more if no node is too near another, or an edge."""
    gaps = [abs(a - b) for a, b in combinations(places.values(), 2)]
    for tail, head in edges:
        start, along = places[tail], places[head] - places[tail]
        others = ((place - start) / along for name, place in places.items() if name not in (tail, head))
        gaps += [abs(other.imag * along) / _CLEAR for other in others if 0 < other.real < 1]
    return min(gaps)


def _crossings(places: Places, edges: Edges) -> int:
    def parts(edge: tuple[str, str], other: tuple[str, str]) -> bool:
        start, end = map(places.__getitem__, edge)
        one, two = (((places[name] - start) / (end - start)).imag for name in other)
        return one * two < 0

    return sum(parts(a, b) and parts(b, a) for a, b in combinations(edges, 2) if not set(a) & set(b))
