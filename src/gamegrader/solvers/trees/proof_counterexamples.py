"""Graphs on which proof numbers mislead, and a search that grows a small one to a required shape."""

from collections import Counter
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count, cycle, islice, product
from typing import Literal, NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees.proof_dags import MOST_LEAVES, from_edges, minimum
from gamegrader.solvers.trees.proof_numbers import (
    Dag,
    Pair,
    depths,
    descent_leaves,
    leaves_of,
    numbers,
    root_of,
)
from gamegrader.solvers.trees.proof_sets import FIRST, SECOND, smallest

Property = Literal["many-disproof-sets", "wrong-number", "missed-most-proving"]

BUDGET = 10_000
"""Graphs measured in one search."""


def has_many_disproof_sets(tree: Dag) -> bool:
    return smallest(tree, SECOND)[root_of(tree)].number > len(tree)


def true_numbers(dag: Dag) -> Pair:
    return Pair(len(minimum(dag, FIRST).example), len(minimum(dag, SECOND).example))


def has_wrong_number(dag: Dag) -> bool:
    return numbers(dag)[root_of(dag)] != true_numbers(dag)


def most_proving(dag: Dag) -> frozenset[str]:
    return minimum(dag, FIRST).members & minimum(dag, SECOND).members


def misses_most_proving(dag: Dag) -> bool:
    return most_proving(dag).isdisjoint(descent_leaves(dag, numbers(dag)))


HOLDS: dict[Property, Callable[[Dag], bool]] = {
    "many-disproof-sets": has_many_disproof_sets,
    "wrong-number": has_wrong_number,
    "missed-most-proving": misses_most_proving,
}


class Shape(NamedTuple):
    nodes: int
    leaves: int
    height: int
    proof: int
    disproof: int


def shape_of(dag: Dag) -> Shape:
    return Shape(len(dag), len(leaves_of(dag)), max(depths(dag).values()), *numbers(dag)[root_of(dag)])


class Bounds(NamedTuple):
    """What a shape must be. None allows anything."""

    nodes: range
    leaves: int | None = None
    height: int | None = None
    proof: int | None = None
    disproof: int | None = None

    def distance(self, shape: Shape) -> int | None:
        """0 if the shape fits, and None if it is too large: a graph that grows never gets back."""
        gaps = [0 if want is None else want - has for want, has in zip(self[1:], shape[1:], strict=True)]
        leaves, height, proof, disproof = gaps
        room = self.nodes[-1] - shape.nodes
        if min(leaves, height) < 0 or room < max(leaves + height, bool(proof or disproof)):
            return None
        return max(self.nodes[0] - shape.nodes, 0) + height + leaves + 2 * (abs(proof) + abs(disproof))


def fan(widths: list[int], pool: int) -> list[tuple[str, str]]:
    """A root whose children have these numbers of leaves, dealt round from `pool` different ones."""
    leaves, edges = cycle(range(pool)), []
    for move, width in enumerate(widths):
        edges += [("root", f"move {move}"), *((f"move {move}", f"leaf {n}") for n in islice(leaves, width))]
    return edges


def seeds(wanted: Property, proof: int, disproof: int) -> Iterator[Dag]:
    """Small graphs with these numbers at the root, of the kind that has the property."""
    if wanted == "many-disproof-sets":
        # One leaf is chosen under each move, so the choices multiply while the nodes only add.
        for pool in range(proof * disproof, MOST_LEAVES + 1) if disproof > 1 else ():
            even, over = divmod(pool - proof, disproof - 1)
            yield from_edges(fan([proof, *(even + (n < over) for n in range(disproof - 1))], pool))
    elif wanted == "wrong-number":
        # A leaf under two moves is counted twice.
        for pool in range(proof, min(proof * disproof, MOST_LEAVES + 1)):
            yield from_edges(fan([proof] * disproof, pool))
    elif proof > 1:
        # The best move needs a single leaf, but counts it so often that the others look cheaper.
        ways = [edge for n in range(proof + 1) for edge in (("best", f"way {n}"), (f"way {n}", "hidden"))]
        for pool in range(proof, min(proof * (disproof - 1) + 1, MOST_LEAVES)):
            yield from_edges([("root", "best"), *ways, *fan([proof] * (disproof - 1), pool)])


def lengthened(dag: Dag, height: int) -> Dag:
    """With a chain of forced moves below its deepest leaf, which changes no pair."""
    depth = depths(dag)
    leaf = max(reversed(depth), key=depth.__getitem__)
    chain = [leaf, *(f"chain {n}" for n in range(depth[leaf], height))]
    return {**dag, **{node: chain[place + 1 : place + 2] for place, node in enumerate(chain)}}


def raised(dag: Dag) -> Dag:
    """Under a new root, which swaps the players."""
    return {str(len(dag)): [root_of(dag)], **dag}


def grown(dag: Dag) -> Iterator[Dag]:
    """Each graph with one more node: a new root, or a new leaf."""
    new = str(len(dag))
    yield raised(dag)
    for node, children in dag.items():
        yield {**dag, node: [*children, new], new: []}


def find(wanted: Property, bounds: Bounds) -> Dag:
    """Grows the seeds best-first, through graphs that all have the property. It may miss one that exists."""
    fresh: list[Dag] = []
    for proof, disproof in product(*([n] if n else range(1, 5) for n in (bounds.proof, bounds.disproof))):
        plain = list(seeds(wanted, proof, disproof))
        fresh += [lengthened(dag, bounds.height) for dag in plain] if bounds.height else []
        fresh += [*plain, *map(raised, seeds(wanted, disproof, proof))]
    queue: list[tuple[int, int, Shape, Dag]] = []
    order, visits, budget = count(), Counter[Shape](), BUDGET
    while (budget := budget - len(fresh)) >= 0:
        for dag in fresh:
            shape = shape_of(dag)
            if shape.leaves <= MOST_LEAVES and (distance := bounds.distance(shape)) is not None:
                heappush(queue, (distance, next(order), shape, dag))
        if not queue:
            break
        distance, _, shape, dag = heappop(queue)
        fresh = []
        # Graphs of one shape mostly grow alike, so two stand for all.
        if visits[shape] < 2 and HOLDS[wanted](dag):
            if not distance:
                return dag
            visits[shape] += 1
            fresh = list(grown(dag))
    raise OverBudget(
        "no counterexample was found within these bounds; allow more nodes, or require less of it"
    )
