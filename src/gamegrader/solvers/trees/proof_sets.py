"""Proof sets of a tree: leaves that, if all are won by one player, make the root a win for that player."""

from collections.abc import Callable, Collection, Iterable
from math import prod
from typing import NamedTuple

from gamegrader.solvers.trees.proof_numbers import Dag, depths, root_of

FIRST, SECOND = 0, 1
"""The player who moves at the root, whose sets are proof sets, and the other, whose sets disprove."""


class Smallest(NamedTuple):
    example: frozenset[str]
    number: int
    """How many sets there are of this size."""

    @property
    def size(self) -> int:
        return len(self.example)


def smallest(tree: Dag, player: int, joined: Callable[[Iterable[int]], int] = prod) -> dict[str, Smallest]:
    """The minimum sets of every node. Subtrees share no leaf, so sizes add and choices multiply."""
    depth, sets = depths(tree), dict[str, Smallest]()
    for node, children in reversed(list(tree.items())):
        below = [sets[child] for child in children]
        if not children:
            sets[node] = Smallest(frozenset([node]), 1)
        elif depth[node] % 2 == player:
            best = min(reversed(below), key=lambda child: child.size)
            sets[node] = Smallest(best.example, sum(c.number for c in below if c.size == best.size))
        else:
            union = frozenset[str]().union(*(child.example for child in below))
            sets[node] = Smallest(union, joined(child.number for child in below))
    return sets


def count_irredundant(tree: Dag, player: int) -> int:
    """How many of the player's sets, of any size, have no leaf to spare."""
    depth, counts = depths(tree), dict[str, int]()
    for node, children in reversed(list(tree.items())):
        below = [counts[child] for child in children]
        counts[node] = sum(below) if children and depth[node] % 2 == player else prod(below)
    return counts[root_of(tree)]


def secured(dag: Dag, player: int, leaves: Collection[str]) -> set[str]:
    """The nodes from which the player can force the game to end in `leaves`."""
    depth, won = depths(dag), set(leaves)
    for node, children in reversed(list(dag.items())):
        enough = any if depth[node] % 2 == player else all
        if children and enough(child in won for child in children):
            won.add(node)
    return won


def settles(dag: Dag, player: int, leaves: Collection[str]) -> bool:
    return root_of(dag) in secured(dag, player, leaves)


def escape(tree: Dag, player: int, leaves: Collection[str]) -> list[str]:
    """Where `leaves` settle nothing: a line to another leaf, though the player heads for most of them."""
    won, held = secured(tree, player, leaves), dict[str, int]()
    for node, children in reversed(list(tree.items())):
        held[node] = (node in leaves) + sum(held[child] for child in children)
    line = [root_of(tree)]
    while open_children := [child for child in tree[line[-1]] if child not in won]:
        choose = max if (len(line) - 1) % 2 == player else min
        line.append(choose(open_children, key=held.__getitem__))
    return line
