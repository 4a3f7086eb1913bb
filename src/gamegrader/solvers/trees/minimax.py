"""Minimax values and alpha-beta search. Values and windows are from MAX's side, never negated."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Rational, oo

from gamegrader.solvers.trees.nodes import Node, Tree

LARGEST_VALUE = 10**6
INFINITY = LARGEST_VALUE + 1

Choice = Callable[[Iterable[int]], int]


def values(tree: Tree, choices: tuple[Choice, Choice] = (max, min)) -> dict[str, int]:
    """The value of every node, by name, where MAX and MIN choose by `choices`."""
    result: dict[str, int] = {}
    for name, node in reversed(tree.named.items()):
        below = [result[child.name] for child in node.children]
        result[name] = choices[not node.maximises](below) if below else node.content
    return result


def backed_up(node: Node, values: Mapping[str, int]) -> int:
    """The value that a node gets from its children, where the inner ones have these `values`."""
    return (max if node.maximises else min)(values.get(child.name, child.content) for child in node.children)


def best_children(node: Node, values: Mapping[str, int]) -> list[Node]:
    best = backed_up(node, values)
    return [child for child in node.children if values.get(child.name, child.content) == best]


class Window(NamedTuple):
    alpha: int = -INFINITY
    beta: int = INFINITY

    def narrowed(self, value: int, maximises: bool) -> "Window":
        if maximises:
            return Window(max(self.alpha, value), self.beta)
        return Window(self.alpha, min(self.beta, value))

    def bounds(self) -> tuple[Rational, Rational]:
        alpha, beta = (bound * oo if abs(bound) == INFINITY else Rational(bound) for bound in self)
        return alpha, beta


class Variant(NamedTuple):
    """A way to run alpha-beta: by default, the textbook's. Each field departs from it in one way."""

    strict: bool = False
    """Cut only when alpha exceeds beta."""
    shallow: bool = False
    """Pass a child only the bound that its parent found, which misses the deep cut-offs."""
    right_to_left: bool = False
    swapped: bool = False


TEXTBOOK = Variant()


@dataclass
class Visit:
    windows: list[Window]
    """The window passed in, and then the window after each child searched."""
    returns: dict[Node, int] = field(default_factory=dict)
    """What each child searched returned."""


class AlphaBeta:
    """A search and its record. It fails soft; failing hard passes the same windows and cuts alike."""

    def __init__(self, tree: Tree, variant: Variant = TEXTBOOK) -> None:
        self._variant = variant
        self.visits: dict[Node, Visit] = {}
        """The inner nodes, in the order visited."""
        self.value = self._search(tree.root, Window())
        self.reached = {tree.root, *(child for visit in self.visits.values() for child in visit.returns)}
        self.pruned = [leaf for leaf in tree.leaves if leaf not in self.reached]

    def cuts(self) -> dict[Node, Node]:
        """Each node that left a child unsearched, with the child that caused the cut-off."""
        searched = {node: list(visit.returns) for node, visit in self.visits.items()}
        return {
            node: children[-1] for node, children in searched.items() if len(children) < len(node.children)
        }

    def bound_setter(self, cut: Node) -> Node:
        """The nearest ancestor that had itself found a value good enough for the cut at this node."""
        closed = self.visits[cut].windows[-1]
        path = cut.path()
        for ancestor, child in zip(path[-2::-2], path[::-2], strict=False):
            returns = self.visits[ancestor].returns
            earlier = list(returns.values())[: list(returns).index(child)]
            if any(value <= closed.alpha if cut.maximises else value >= closed.beta for value in earlier):
                return ancestor
        raise ValueError(f"there is no cut at {cut.name}")

    def _search(self, node: Node, window: Window) -> Rational:
        if not node.children:
            return node.content
        # The local window holds only the bound that this node's children have given it.
        variant, local = self._variant, Window()
        maximises = node.maximises != variant.swapped
        visit = self.visits[node] = Visit([window])
        for child in reversed(node.children) if variant.right_to_left else node.children:
            value = visit.returns[child] = self._search(child, local if variant.shallow else window)
            window, local = window.narrowed(value, maximises), local.narrowed(value, maximises)
            visit.windows.append(window)
            if window.alpha > window.beta or (window.alpha == window.beta and not variant.strict):
                break
        return local.alpha if maximises else local.beta
