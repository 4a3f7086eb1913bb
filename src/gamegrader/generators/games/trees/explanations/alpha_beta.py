"""The working of `tree.alpha-beta`: a search as a table, and its cut-offs in words."""

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.trees.position import TreePosition, player, title
from gamegrader.solvers.trees.minimax import AlphaBeta, Window

RULES = (
    "Search it with alpha-beta, from left to right. A is passed the window (α, β) = (−∞, ∞), and "
    "each node passes its current window to the child that it searches. When a child returns a "
    "value, MAX raises α to it if it is greater, and MIN lowers β to it if it is less. A node skips "
    "its remaining children as soon as **α ≥ β**. Values and windows are never negated."
)


def _spell(window: Window) -> str:
    return "({}, {})".format(*window.bounds()).replace("oo", "∞")


def visits_table(search: AlphaBeta) -> Table:
    rows = [
        [
            f"{node.name} ({player(node)})",
            _spell(visit.windows[0]),
            ", ".join(map(str, visit.returns.values())),
            _spell(visit.windows[-1]),
            str((max if node.maximises else min)(visit.returns.values())),
        ]
        for node, visit in search.visits.items()
    ]
    return Table(header=["Node", "Is passed", "Children return", "Window becomes", "Returns"], rows=rows)


def trace(position: TreePosition) -> Document:
    """The cut-offs in words, and the tree with its windows."""
    search = AlphaBeta(position.nodes)
    notes = {node.name: _spell(visit.windows[0]) for node, visit in search.visits.items()}
    cut = [name for name, node in position.nodes.named.items() if node not in search.reached]
    legend = "Each node visited shows the window passed to it. Dashed edges are cut off."
    return [_cut_offs(search), legend, position.figure(notes=notes, cut=cut)]


def _cut_offs(search: AlphaBeta) -> str:
    """A line for each cut-off, in the order in which they happen."""
    cuts, lines = search.cuts(), []
    for node in sorted(cuts, key=lambda node: (int(node.leaves()[-1].name), -node.depth)):
        visit, setter = search.visits[node], search.bound_setter(node)
        alpha, beta = visit.windows[-1]
        skipped = " and ".join(title(child) for child in node.children if child not in visit.returns)
        deep = ", more than one level up: a deep cut-off" if setter is not node.parent else ""
        lines.append(
            f"- Once {title(cuts[node])} returns, {node.name} has α = {alpha} ≥ β = {beta} and skips "
            f"{skipped}. {player(setter)} already has a choice at least as good at {setter.name}{deep}."
        )
    return "\n".join(lines) or "No node has α ≥ β with a child still to search, so nothing is pruned."
