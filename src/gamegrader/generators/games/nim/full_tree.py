"""The tree of a Nim game in which nothing is merged: how it is counted, and miscounted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import prod

from sympy import Rational

from gamegrader.generators import RIGHT, Verdict, wrong
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.nim.notation import NimPosition
from gamegrader.solvers import OverBudget, nim_graph

MOST_EDGES = 400
"""With ten piles, about as many as fit in an answer."""


@dataclass(frozen=True)
class FullTree:
    piles: Sequence[int]

    def mark_children(self, given: Rational, key: Rational) -> Verdict:
        if given == key:
            return RIGHT
        code, hint = "miscounted", "That is not the number of moves from the start."
        if given == sum(set(self.piles)):
            code, hint = "merged-equal-piles", "In the full tree, equal piles give separate children."
        elif given == len(nim_graph.position(self.piles)):
            code, hint = "counted-piles", "A pile can allow more than one move."
        return wrong(code, hint, feedback=[hint, self.children_worked()])

    def mark_nodes(self, given: Rational, key: Rational) -> Verdict:
        if given == key:
            return RIGHT
        other = "That is not the number of nodes."
        named = ((code, why) for count, code, why in self._miscounts(int(key)) if given == count)
        code, why = next(named, ("miscounted", other))
        hint = other if code == "root-forgotten" else why
        return wrong(code, hint, feedback=[why, *self.nodes_worked()])

    def children_worked(self) -> str:
        return f"A pile of $n$ allows $n$ moves, so the root has a child for each stone: {sum(self.piles)}."

    def nodes_worked(self) -> Document:
        try:
            sizes = nim_graph.subtree_sizes(nim_graph.state_graph(self.piles, MOST_EDGES))
        except OverBudget:
            depths = nim_graph.nodes_by_depth(self.piles)
            return [
                r"A node of the full tree is a sequence of moves. A pile of $n$ allows $\binom{n}{k}$ runs "
                r"of $k$ moves, and runs of $j$ and $k$ moves interleave in $\binom{j+k}{k}$ ways. "
                f"Depth by depth, that gives {' + '.join(map(str, depths))} = {sum(depths)} nodes."
            ]
        rows, name = [], NimPosition(self.piles).write
        for node, size in sizes.items():
            counts = Counter(nim_graph.children(node))
            factors = {child: f"{times}×" if times > 1 else "" for child, times in counts.items()}
            terms = [f"{factor}{sizes[child]}" for child, factor in factors.items()]
            listed = [f"{factor}{name(child)}" for child, factor in factors.items()]
            rows.append([name(node), " ".join(listed), " + ".join(["1", *terms]), str(size)])
        return [
            "The tree under a position has that node and the trees under its children, once for each move.",
            Table(header=["Position", "Children", "Sum", "Nodes"], rows=rows),
            f"So the full tree has {sizes[nim_graph.position(self.piles)]} nodes.",
        ]

    def _miscounts(self, nodes: int) -> Iterator[tuple[int, str, str]]:
        positions = "That counts positions, but the tree has a node for each way of reaching one."
        yield nodes - 1, "root-forgotten", "That leaves out the root."
        yield nim_graph.complete_games(self.piles), "counted-leaves", "That counts only the leaves."
        yield prod(pile + 1 for pile in self.piles), "counted-positions", positions
        with suppress(OverBudget):
            graph = nim_graph.state_graph(self.piles, MOST_EDGES)
            yield len(graph), "counted-positions", positions
            yield nim_graph.merged_tree_size(graph), "merged-equal-piles", "That merges moves in equal piles."
