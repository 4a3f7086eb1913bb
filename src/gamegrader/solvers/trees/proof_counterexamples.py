"""Graphs on which proof numbers mislead, and a search that grows a small one to a required shape."""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, cycle, islice, product
from typing import Literal, NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees.dag import FIRST, SECOND, Dag
from gamegrader.solvers.trees.proof_numbers import Pair, descent_leaves, numbers
from gamegrader.solvers.trees.proof_sets import MOST_LEAVES, minimum_dag_sets, minimum_sets

Property = Literal["many-disproof-sets", "wrong-number", "missed-most-proving"]

BUDGET = 10_000
"""Graphs measured in one search."""


def true_numbers(dag: Dag) -> Pair:
    return Pair(len(minimum_dag_sets(dag, FIRST).example), len(minimum_dag_sets(dag, SECOND).example))


def most_proving(dag: Dag) -> frozenset[str]:
    return minimum_dag_sets(dag, FIRST).members & minimum_dag_sets(dag, SECOND).members


def has_property(wanted: Property, dag: Dag) -> bool:
    match wanted:
        case "many-disproof-sets":
            return minimum_sets(dag, SECOND)[dag.root].number > len(dag)
        case "wrong-number":
            return numbers(dag)[dag.root] != true_numbers(dag)
        case "missed-most-proving":
            return most_proving(dag).isdisjoint(descent_leaves(dag, numbers(dag)))


class Shape(NamedTuple):
    nodes: int
    leaves: int
    height: int
    proof: int
    disproof: int


def shape_of(dag: Dag) -> Shape:
    return Shape(len(dag), len(dag.leaves), max(dag.depths.values()), *numbers(dag)[dag.root])


class Bounds(NamedTuple):
    """What a shape must be. None allows anything."""

    nodes: range
    leaves: int | None = None
    height: int | None = None
    proof: int | None = None
    disproof: int | None = None

    def distance(self, shape: Shape) -> int | None:
        """How far the shape is from fitting. None if it is too large, since graphs only grow."""
        gaps = [0 if want is None else want - has for want, has in zip(self[1:], shape[1:], strict=True)]
        leaves, height, proof, disproof = gaps
        room = self.nodes[-1] - shape.nodes
        if min(leaves, height) < 0 or room < max(leaves + height, bool(proof or disproof)):
            return None
        return max(self.nodes[0] - shape.nodes, 0) + height + leaves + 2 * (abs(proof) + abs(disproof))


def _two_levels(widths: list[int], pool: int) -> list[tuple[str, str]]:
    """The edges of a root whose children have these numbers of leaves, taken in turn from `pool` leaves."""
    leaves, edges = cycle(range(pool)), []
    for move, width in enumerate(widths):
        edges += [("root", f"move {move}"), *((f"move {move}", f"leaf {n}") for n in islice(leaves, width))]
    return edges


def small_examples(wanted: Property, proof: int, disproof: int) -> Iterator[Dag]:
    """Small graphs with these numbers at the root, of the kind that has the property."""
    if wanted == "many-disproof-sets":
        # One leaf is chosen under each move, so the choices multiply while the nodes only add.
        for pool in range(proof * disproof, MOST_LEAVES + 1) if disproof > 1 else ():
            even, over = divmod(pool - proof, disproof - 1)
            yield Dag.from_edges(
                _two_levels([proof, *(even + (n < over) for n in range(disproof - 1))], pool)
            )
    elif wanted == "wrong-number":
        # A leaf under two moves is counted twice.
        for pool in range(proof, min(proof * disproof, MOST_LEAVES + 1)):
            yield Dag.from_edges(_two_levels([proof] * disproof, pool))
    elif proof > 1:
        # The best move needs a single leaf, but counts it so often that the others look cheaper.
        ways = [edge for n in range(proof + 1) for edge in (("best", f"way {n}"), (f"way {n}", "hidden"))]
        for pool in range(proof, min(proof * (disproof - 1) + 1, MOST_LEAVES)):
            yield Dag.from_edges([("root", "best"), *ways, *_two_levels([proof] * (disproof - 1), pool)])


def lengthened(dag: Dag, height: int) -> Dag:
    """The graph with a chain of forced moves below its deepest leaf, which changes no pair."""
    leaf = max(reversed(dag), key=dag.depths.__getitem__)
    chain = [leaf, *(f"chain {n}" for n in range(dag.depths[leaf], height))]
    return Dag(dag | {node: chain[place + 1 : place + 2] for place, node in enumerate(chain)})


def _with_new_root(dag: Dag) -> Dag:
    """The graph under a new root, which swaps the players."""
    return Dag({str(len(dag)): [dag.root]} | dag)


def _extensions(dag: Dag) -> Iterator[Dag]:
    """Each graph with one more node: a new root, or a new leaf."""
    new = str(len(dag))
    yield _with_new_root(dag)
    for node, children in dag.items():
        yield Dag(dag | {node: [*children, new], new: []})


def find(wanted: Property, bounds: Bounds) -> Dag:
    """A counterexample within the bounds, grown best-first from the small ones. It may miss one."""
    fresh: list[Dag] = []
    for proof, disproof in product(*([n] if n else range(1, 5) for n in (bounds.proof, bounds.disproof))):
        plain = list(small_examples(wanted, proof, disproof))
        fresh += [lengthened(dag, bounds.height) for dag in plain] if bounds.height else []
        fresh += [*plain, *map(_with_new_root, small_examples(wanted, disproof, proof))]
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
        if visits[shape] < 2 and has_property(wanted, dag):
            if not distance:
                return dag
            visits[shape] += 1
            fresh = list(_extensions(dag))
    raise OverBudget(
        "no counterexample was found within these bounds; allow more nodes, or require less of it"
    )
