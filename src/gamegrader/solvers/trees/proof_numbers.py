"""Negamax proof numbers: a node's pair is for the player who moves there."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sympy import Rational, oo

from gamegrader.solvers.trees.nodes import Tree

Dag = Mapping[str, Sequence[str]]
"""The children of every node. The root is first, and each node comes before its children."""


class Pair(NamedTuple):
    proof: int | Rational
    disproof: int | Rational

    def swapped(self) -> "Pair":
        return Pair(self.disproof, self.proof)


UNKNOWN, WON, LOST = Pair(1, 1), Pair(0, oo), Pair(oo, 0)

Numbers = Mapping[str, Pair]
Rule = Callable[[Sequence[Pair]], Pair]


def dag_of(tree: Tree) -> Dag:
    return {name: [child.name for child in node.children] for name, node in tree.named.items()}


def root_of(dag: Dag) -> str:
    return next(iter(dag))


def leaves_of(dag: Dag) -> list[str]:
    return [node for node, children in dag.items() if not children]


def depths(dag: Dag) -> dict[str, int]:
    """The length of the longest path from the root to each node."""
    depth = dict.fromkeys(dag, 0)
    for node, children in dag.items():
        for child in children:
            depth[child] = max(depth[child], depth[node] + 1)
    return depth


def negamax(children: Sequence[Pair]) -> Pair:
    proofs, disproofs = zip(*children, strict=True)
    return Pair(min(disproofs), sum(proofs))


def numbers(dag: Dag, known: Numbers | None = None, rule: Rule = negamax) -> dict[str, Pair]:
    """Every node's pair, from the bottom up. A leaf that is not `known` is (1, 1)."""
    pairs = dict.fromkeys(dag, UNKNOWN) | dict(known or {})
    for node, children in reversed(list(dag.items())):
        if children:
            pairs[node] = rule([pairs[child] for child in children])
    return pairs


def best_children(dag: Dag, pairs: Numbers, node: str) -> list[str]:
    least = min((pairs[child].disproof for child in dag[node]), default=None)
    return [child for child in dag[node] if pairs[child].disproof == least]


def descent(dag: Dag, pairs: Numbers) -> list[str]:
    """The nodes met by moving from the root to a child with the least d, over all ways to break ties."""
    met = {root_of(dag)}
    for node in dag:
        if node in met:
            met.update(best_children(dag, pairs, node))
    return [node for node in dag if node in met]


def descent_leaves(dag: Dag, pairs: Numbers) -> list[str]:
    """In a tree, these are the most-proving leaves."""
    return [node for node in descent(dag, pairs) if not dag[node]]


def updated(dag: Dag, pairs: Numbers, leaf: str, pair: Pair, rule: Rule = negamax) -> dict[str, Pair]:
    """The pairs that change when a leaf gets a new one, from the leaf upwards."""
    changes = {leaf: pair}
    for node, children in reversed(list(dag.items())):
        if any(child in changes for child in children):
            new = rule([changes.get(child, pairs[child]) for child in children])
            if new != pairs[node]:
                changes[node] = new
    return changes
