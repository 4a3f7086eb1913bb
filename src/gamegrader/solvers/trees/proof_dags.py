"""Graphs in which a node may have several parents: whether one is a game, and its true minimum sets."""

from collections.abc import Iterable
from functools import reduce
from graphlib import TopologicalSorter
from operator import and_, or_
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees.proof_numbers import Dag, depths, leaves_of, root_of

MOST_LEAVES = 20
MOST_STEPS = 200 << MOST_LEAVES
"""Edges times sets of leaves."""


class Minimum(NamedTuple):
    example: frozenset[str]
    members: frozenset[str]
    """The leaves that are in some minimum set."""


def from_edges(edges: Iterable[tuple[str, str]]) -> Dag:
    """Raises `graphlib.CycleError`. If several nodes have no parent, any of them may come first."""
    children: dict[str, list[str]] = {}
    order = TopologicalSorter[str]()
    for tail, head in edges:
        children.setdefault(tail, []).append(head)
        order.add(head, tail)
    return {node: children.get(node, []) for node in order.static_order()}


def edges_of(dag: Dag) -> list[tuple[str, str]]:
    return [(node, child) for node, children in dag.items() for child in children]


def parents(dag: Dag) -> dict[str, list[str]]:
    above: dict[str, list[str]] = {node: [] for node in dag}
    for node, child in edges_of(dag):
        above[child].append(node)
    return above


def out_of_turn(dag: Dag) -> str | None:
    """The first node that is reached after both an odd and an even number of moves."""
    depth, above = depths(dag), parents(dag)
    return next((node for node in dag if len({depth[parent] % 2 for parent in above[node]}) > 1), None)


def minimum(dag: Dag, player: int) -> Minimum:
    """Tries every set of leaves at once: bit s of an integer answers for the set whose bits are s."""
    leaves, depth = leaves_of(dag), depths(dag)
    if len(leaves) > MOST_LEAVES or len(edges_of(dag)) << len(leaves) > MOST_STEPS:
        raise OverBudget(
            f"a graph with {len(leaves)} leaves and {len(edges_of(dag))} edges is too large "
            "for every set of its leaves to be tried"
        )
    holding, of_size = _subsets(len(leaves))
    wins = dict(zip(leaves, holding, strict=True))
    for node, children in reversed(list(dag.items())):
        if children:
            wins[node] = reduce(or_ if depth[node] % 2 == player else and_, (wins[c] for c in children))
    least = next(found for sets in of_size if (found := sets & wins[root_of(dag)]))
    last = least.bit_length() - 1
    return Minimum(
        frozenset(leaf for place, leaf in enumerate(leaves) if last >> place & 1),
        frozenset(leaf for leaf in leaves if least & wins[leaf]),
    )


def _subsets(count: int) -> tuple[list[int], list[int]]:
    """The sets that hold each leaf, and the sets of each size."""
    holding, of_size = list[int](), [1]
    for place in range(count):
        half = 1 << place
        holding = [*(sets | sets << half for sets in holding), ((1 << half) - 1) << half]
        of_size = [old | new << half for old, new in zip([*of_size, 0], [0, *of_size], strict=True)]
    return holding, of_size
