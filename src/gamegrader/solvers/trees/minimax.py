"""Minimax values and alpha-beta search. Values and windows are from the root's side, never negated."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gamegrader.solvers.trees.nodes import Node, Tree

LARGEST_VALUE = 10**6
INFINITY = LARGEST_VALUE + 1

Choice = Callable[[Iterable[int]], int]


def values(tree: Tree, choices: tuple[Choice, Choice] = (max, min)) -> dict[Node, int]:
    """The value of every node, where the root's player and the other one choose by `choices`."""
    found: dict[Node, int] = {}
    for node in reversed(tree.named.values()):
        below = [found[child] for child in node.children]
        found[node] = choices[node.depth % 2](below) if below else node.content
    return found


def best_moves(tree: Tree) -> list[Node]:
    found = values(tree)
    return [child for child in tree.root.children if found[child] == found[tree.root]]


class Window(NamedTuple):
    alpha: int = -INFINITY
    beta: int = INFINITY

    def narrowed(self, value: int, maximises: bool) -> "Window":
        if maximises:
            return Window(max(self.alpha, value), self.beta)
        return Window(self.alpha, min(self.beta, value))


class Method(NamedTuple):
    """By default the textbook's search. Each field departs from it in one way."""

    strict: bool = False
    """Cut only when alpha exceeds beta."""
    shallow: bool = False
    """Pass a child only the bound that its parent found, which misses the deep cut-offs."""
    right_to_left: bool = False
    root_minimises: bool = False


TEXTBOOK = Method()


@dataclass
class Visit:
    windows: list[Window]
    """The window passed in, and then the window after each child searched."""
    returns: dict[Node, int] = field(default_factory=dict)
    """What each child searched returned."""


class AlphaBeta:
    """A search and its record. It fails soft; failing hard passes the same windows and cuts alike."""

    def __init__(self, tree: Tree, method: Method = TEXTBOOK) -> None:
        self._method = method
        self.visits: dict[Node, Visit] = {}
        """The inner nodes, in the order visited."""
        self.value = self._search(tree.root, Window())
        self.reached = {tree.root, *(child for visit in self.visits.values() for child in visit.returns)}
        self.pruned = [leaf for leaf in tree.leaves if leaf not in self.reached]

    def cuts(self) -> list[Node]:
        """The nodes that left a child unsearched."""
        return [node for node, visit in self.visits.items() if len(visit.returns) < len(node.children)]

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

    def _search(self, node: Node, window: Window) -> int:
        if not node.children:
            return int(node.content)
        method, own = self._method, Window()
        maximises = node.maximises != method.root_minimises
        visit = self.visits[node] = Visit([window])
        for child in reversed(node.children) if method.right_to_left else node.children:
            value = visit.returns[child] = self._search(child, own if method.shallow else window)
            window, own = window.narrowed(value, maximises), own.narrowed(value, maximises)
            visit.windows.append(window)
            if window.alpha > window.beta or (window.alpha == window.beta and not method.strict):
                break
        return own.alpha if maximises else own.beta
