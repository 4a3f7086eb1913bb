"""An alpha-beta search in words, and what the usual misunderstandings make of it."""

from collections.abc import Iterator

from sympy import Rational, oo

from gamegrader.generators.documents import Table
from gamegrader.generators.games.trees.label_notation import Bounds
from gamegrader.generators.games.trees.position import player, title
from gamegrader.solvers.trees.minimax import INFINITY, AlphaBeta, Method, Window
from gamegrader.solvers.trees.nodes import Node, Tree

Passed = dict[str, Bounds]

_INFINITE = {INFINITY: oo, -INFINITY: -oo}

METHODS = {
    "missed-deep-cut-off": Method(shallow=True),
    "cut-only-when-greater": Method(strict=True),
    "right-to-left": Method(right_to_left=True),
    "max-min-swapped": Method(root_minimises=True),
}
HINTS = {
    "missed-deep-cut-off": "A bound holds all the way down from the node that found it, not just one level.",
    "bounds-not-inherited": "A node passes on both of its bounds, the one that it was given too.",
    "cut-only-when-greater": "Read again exactly when a node stops searching its children.",
    "right-to-left": "You searched from right to left.",
    "max-min-swapped": "You have the players the wrong way round. See who moves at the root.",
    "negamax-windows": "You negated the windows where MIN moves. Give every window from MAX's side.",
    "bounds-reversed": "You put β first. A window is (α, β).",
    "window-on-leaving": "Give the window that a node is passed, before its own children change it.",
    "leaf-values-listed": "You seem to have listed values. Give the leaves' numbers, counted from the left.",
    "evaluated-leaves-listed": "List the leaves that the search skips, not those that it evaluates.",
    "cut-too-early": "The search has to evaluate a child before that child's value can cause a cut-off.",
}


def bounds(window: Window) -> Bounds:
    alpha, beta = (_INFINITE.get(bound, Rational(bound)) for bound in window)
    return alpha, beta


def passed(search: AlphaBeta) -> Passed:
    return {node.name: bounds(visit.windows[0]) for node, visit in search.visits.items()}


def pruned(search: AlphaBeta) -> frozenset[int]:
    return frozenset(int(leaf.name) for leaf in search.pruned)


def window_mistakes(tree: Tree, search: AlphaBeta, given: Passed) -> Iterator[str]:
    """The misunderstandings that would give these wrong windows."""
    key = passed(search)
    for code, method in METHODS.items():
        if given == passed(other := AlphaBeta(tree, method)):
            yield "bounds-not-inherited" if method.shallow and other.pruned == search.pruned else code
    if given.keys() != key.keys():
        return
    if given == {name: (a, b) if tree.named[name].maximises else (-b, -a) for name, (a, b) in key.items()}:
        yield "negamax-windows"
    if all(given[name] == key[name][::-1] for name in key if name != tree.root.name):
        yield "bounds-reversed"
    # One such window may be a slip. Courses differ on whether the child that cuts updates it first.
    is_held = all(given[node.name] in map(bounds, visit.windows) for node, visit in search.visits.items())
    if is_held and sum(given[name] != key[name] for name in key) > 1:
        yield "window-on-leaving"


def pruning_mistakes(tree: Tree, search: AlphaBeta, given: frozenset[int]) -> Iterator[str]:
    """The misunderstandings that would give this wrong list of leaves."""
    key, numbers = pruned(search), frozenset(range(1, len(tree.leaves) + 1))
    if given and (given == {leaf.content for leaf in search.pruned} or given - numbers):
        yield "leaf-values-listed"
    for code, method in METHODS.items():
        # An empty list is more likely to come from no search at all.
        if given == pruned(AlphaBeta(tree, method)) and (given or method.strict or method.shallow):
            yield code
    if key and given == numbers - key:
        yield "evaluated-leaves-listed"
    causes = {int(leaf.name) for cut in search.cuts() for leaf in _last_searched(search, cut).leaves()}
    if key < given <= key | causes:
        yield "cut-too-early"


def spell(window: Window) -> str:
    return "({}, {})".format(*bounds(window)).replace("oo", "∞")


def steps(search: AlphaBeta) -> Table:
    rows = [
        [
            f"{node.name} ({player(node)})",
            spell(visit.windows[0]),
            ", ".join(map(str, visit.returns.values())),
            spell(visit.windows[-1]),
            str((max if node.maximises else min)(visit.returns.values())),
        ]
        for node, visit in search.visits.items()
    ]
    return Table(header=["Node", "Is passed", "Children return", "Window becomes", "Returns"], rows=rows)


def cut_offs(search: AlphaBeta) -> str:
    in_time = sorted(search.cuts(), key=lambda node: (int(node.leaves()[-1].name), -node.depth))
    lines = [f"- {_cut_off(search, node)}" for node in in_time]
    return "\n".join(lines) or "No node has α ≥ β with a child still to search, so nothing is pruned."


def _last_searched(search: AlphaBeta, node: Node) -> Node:
    return list(search.visits[node].returns)[-1]


def _cut_off(search: AlphaBeta, node: Node) -> str:
    visit, setter = search.visits[node], search.bound_setter(node)
    alpha, beta = visit.windows[-1]
    skipped = " and ".join(title(child) for child in node.children if child not in visit.returns)
    deep = ", more than one level up: a deep cut-off" if setter is not node.parent else ""
    return (
        f"Once {title(_last_searched(search, node))} returns, {node.name} has α = {alpha} ≥ β = {beta} "
        f"and skips {skipped}. {player(setter)} already has a choice at least as good at {setter.name}{deep}."
    )
