"""The positions that a game of Nim can reach, as a graph and as a tree."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product, zip_longest
from math import comb

from gamegrader.solvers import OverBudget

Position = tuple[int, ...]
"""Piles up to order: largest first, and none empty."""
Graph = Mapping[Position, Sequence[Position]]
Take = Sequence[int]
"""The numbers of stones that a move may take, in order. With none, it may take any."""


def position(piles: Iterable[int]) -> Position:
    return tuple(sorted(filter(None, piles), reverse=True))


def sizes_left(pile: int, take: Take = ()) -> list[int]:
    return [pile - amount for amount in take or range(1, pile + 1) if amount <= pile]


def children(node: Position, take: Take = ()) -> list[Position]:
    """One for each move, so equal piles give the same child more than once."""
    return [
        position((*node[:index], left, *node[index + 1 :]))
        for index, pile in enumerate(node)
        for left in sizes_left(pile, take)
    ]


def state_graph(piles: Iterable[int], most_edges: int, take: Take = ()) -> Graph:
    """Each position's distinct children. A position is listed after all of its children."""
    graph: dict[Position, list[Position]] = {}
    waiting, edges = [position(piles)], 0
    while waiting:
        if (node := waiting.pop()) not in graph:
            graph[node] = sorted(set(children(node, take)), reverse=True)
            waiting += graph[node]
            if (edges := edges + len(graph[node])) > most_edges:
                raise OverBudget(f"the graph has more than {most_edges:,} edges")
    return {node: graph[node] for node in sorted(graph, key=lambda node: (sum(node), node))}


def losing_nodes(graph: Graph, misere: bool) -> frozenset[Position]:
    """Backward induction, on any graph whose edges all take stones away."""
    losing: set[Position] = set()
    for node in sorted(graph, key=sum):
        if losing.isdisjoint(graph[node]) if graph[node] else not misere:
            losing.add(node)
    return frozenset(losing)


def subtree_sizes(graph: Graph, take: Take = ()) -> dict[Position, int]:
    """The nodes of the full tree below each position, itself included."""
    sizes: dict[Position, int] = {}
    for node in graph:
        sizes[node] = 1 + sum(sizes[child] for child in children(node, take))
    return sizes


def merged_tree_size(graph: Graph) -> int:
    """The nodes of the tree in which a node's equal children are one."""
    sizes: dict[Position, int] = {}
    for node, distinct in graph.items():
        sizes[node] = 1 + sum(sizes[child] for child in distinct)
    return max(sizes.values())


def nodes_by_depth(piles: Iterable[int], take: Take = ()) -> list[int]:
    """Of the full tree."""
    return _interleavings(runs_of_moves(pile, take) for pile in piles)


def complete_games(piles: Iterable[int], take: Take = ()) -> int:
    """The leaves of the full tree."""
    return sum(_interleavings(runs_of_moves(pile, take, to_the_end=True) for pile in piles))


def runs_of_moves(pile: int, take: Take = (), to_the_end: bool = False) -> list[int]:
    """How many sequences of 0, 1, 2, … moves one pile allows. Those `to_the_end` leave it no move."""
    runs: list[list[int]] = []
    for size in range(pile + 1):
        after = [runs[left] for left in sizes_left(size, take)]
        runs.append([int(not (to_the_end and after)), *map(sum, zip_longest(*after, fillvalue=0))])
    return runs[pile]


def _interleavings(runs_of_piles: Iterable[Sequence[int]]) -> list[int]:
    """Sequences of moves by length, from each pile's own. Runs of j and k moves mix in C(j + k, k) ways."""
    counts = [1]
    for runs in runs_of_piles:
        longer = [0] * (len(counts) + len(runs) - 1)
        for (j, count), (k, ways) in product(enumerate(counts), enumerate(runs)):
            longer[j + k] += count * ways * comb(j + k, k)
        counts = longer
    return counts
