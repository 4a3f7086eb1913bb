"""Proof sets: leaves that, if one player wins them all, make the root a win for that player.

Those of the `SECOND` player are disproof sets.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial, reduce
from math import prod
from operator import and_, or_
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.trees.dag import Dag

MOST_LEAVES = 20
MOST_STEPS = 200 << MOST_LEAVES
"""Edges times sets of leaves."""


class MinimumSets(NamedTuple):
    example: frozenset[str]
    number: int
    """How many sets there are of this size."""

    @property
    def size(self) -> int:
        return len(self.example)


def minimum_sets(
    tree: Dag, player: int, join: Callable[[Iterable[int]], int] = prod
) -> dict[str, MinimumSets]:
    """The minimum sets of every node of a tree. Subtrees share no leaf, so sizes add and choices multiply."""

    def any_child(children: list[MinimumSets]) -> MinimumSets:
        best = min(reversed(children), key=lambda child: child.size)
        return MinimumSets(best.example, sum(child.number for child in children if child.size == best.size))

    def every_child(children: list[MinimumSets]) -> MinimumSets:
        examples, counts = zip(*children, strict=True)
        return MinimumSets(frozenset().union(*examples), join(counts))

    return tree.evaluate(player, lambda leaf: MinimumSets(frozenset([leaf]), 1), any_child, every_child)


def count_minimal(tree: Dag, player: int) -> int:
    """How many of the player's sets, of any size, have no leaf to spare."""
    return tree.evaluate(player, lambda _: 1, sum, prod)[tree.root]


def is_proof_set(dag: Dag, player: int, leaves: Collection[str]) -> bool:
    return dag.evaluate(player, leaves.__contains__, any, all)[dag.root]


def escaping_line(tree: Dag, player: int, leaves: Collection[str]) -> list[str]:
    """A line of play that avoids `leaves` (not a proof set), though the player heads for most of them."""
    is_won = tree.evaluate(player, leaves.__contains__, any, all)
    leaves_below = tree.evaluate(player, lambda leaf: int(leaf in leaves), sum, sum)
    line = [tree.root]
    while open_children := [child for child in tree[line[-1]] if not is_won[child]]:
        choose = max if tree.mover(line[-1]) == player else min
        line.append(choose(open_children, key=leaves_below.__getitem__))
    return line


class DagSets(NamedTuple):
    example: frozenset[str]
    members: frozenset[str]
    """The leaves that are in some minimum set."""


def minimum_dag_sets(dag: Dag, player: int) -> DagSets:
    """The minimum sets of a DAG's root, by trying every set of leaves at once.

    Bit s of an integer answers for the set whose members are the bits of s.
    """
    leaves, edges = dag.leaves, len(dag.edges)
    if len(leaves) > MOST_LEAVES or edges << len(leaves) > MOST_STEPS:
        raise OverBudget(
            f"a graph with {len(leaves)} leaves and {edges} edges is too large "
            "for every set of its leaves to be tried"
        )
    holding, of_size = _subsets(leaves)
    proving = dag.evaluate(player, holding.__getitem__, partial(reduce, or_), partial(reduce, and_))[dag.root]
    least = next(sets & proving for sets in of_size if sets & proving)
    last = least.bit_length() - 1
    return DagSets(
        frozenset(leaf for place, leaf in enumerate(leaves) if last >> place & 1),
        frozenset(leaf for leaf in leaves if least & holding[leaf]),
    )


def _subsets(leaves: list[str]) -> tuple[dict[str, int], list[int]]:
    """The sets that hold each leaf, and the sets of each size."""
    holding, of_size = dict[str, int](), [1]
    for place, leaf in enumerate(leaves):
        half = 1 << place
        holding = {earlier: sets | sets << half for earlier, sets in holding.items()}
        holding[leaf] = ((1 << half) - 1) << half
        of_size = [old | new << half for old, new in zip([*of_size, 0], [0, *of_size], strict=True)]
    return holding, of_size
