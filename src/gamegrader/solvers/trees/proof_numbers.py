"""Negamax proof and disproof numbers: a node's pair is for the player who moves there."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sympy import Rational, oo

from gamegrader.solvers.trees.dag import Dag


class Pair(NamedTuple):
    proof: int | Rational
    disproof: int | Rational

    def swapped(self) -> "Pair":
        return Pair(self.disproof, self.proof)


UNKNOWN, WON, LOST = Pair(1, 1), Pair(0, oo), Pair(oo, 0)

Numbers = dict[str, Pair]
Rule = Callable[[Sequence[Pair]], Pair]


def negamax(children: Sequence[Pair]) -> Pair:
    proofs, disproofs = zip(*children, strict=True)
    return Pair(min(disproofs), sum(proofs))


def numbers(dag: Dag, known: Mapping[str, Pair] | None = None, rule: Rule = negamax) -> Numbers:
    """Every node's pair. A leaf that is not `known` has (1, 1)."""
    pairs = dict.fromkeys(dag, UNKNOWN) | dict(known or {})
    for node in reversed(dag.inner):
        pairs[node] = rule([pairs[child] for child in dag[node]])
    return pairs


def best_children(dag: Dag, pairs: Numbers, node: str) -> list[str]:
    least = min((pairs[child].disproof for child in dag[node]), default=None)
    return [child for child in dag[node] if pairs[child].disproof == least]


def descent(dag: Dag, pairs: Numbers) -> list[str]:
    """The nodes met by moving from the root to a child with the least d, over all ways to break ties."""
    met = {dag.root}
    for node in dag:
        if node in met:
            met.update(best_children(dag, pairs, node))
    return [node for node in dag if node in met]


def descent_leaves(dag: Dag, pairs: Numbers) -> list[str]:
    """The leaves at which the descent can end. In a tree, these are the most-proving leaves."""
    return [node for node in descent(dag, pairs) if not dag[node]]


def updated(dag: Dag, pairs: Numbers, leaf: str, pair: Pair) -> Numbers:
    """The pairs that change when a leaf gets a new one, from the leaf upwards."""
    changes = {leaf: pair}
    for node, children in reversed(dag.items()):
        if any(child in changes for child in children):
            new = negamax([changes.get(child, pairs[child]) for child in children])
            if new != pairs[node]:
                changes[node] = new
    return changes
