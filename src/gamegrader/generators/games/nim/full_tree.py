"""The tree of a Nim game in which nothing is merged: how it is counted, and miscounted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from sympy import Rational

from gamegrader.generators import MistakenAnswers, NamedMistake, Verdict, within_budget
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.nim.notation import NimPosition
from gamegrader.solvers import nim_graph

MOST_EDGES = 400
"""With ten piles, about as many as fit in an answer."""


class CountMistake(NamedMistake):
    MERGED_EQUAL_PILES = "Counts the same move in equal piles once."
    COUNTED_PILES = "Counts one child for each pile."
    COUNTED_POSITIONS = "Counts distinct positions instead of the nodes of the tree."
    COUNTED_LEAVES = "Counts only the leaves."
    ROOT_FORGOTTEN = "Leaves the root out of the count."
    MISCOUNTED = "Gives another wrong count.", "That is not the number of nodes."


@dataclass(frozen=True)
class FullTree:
    piles: Sequence[int]
    take: nim_graph.Take = ()

    def root_children(self) -> int:
        return len(nim_graph.children(tuple(self.piles), self.take))

    def nodes(self) -> int:
        return sum(nim_graph.nodes_by_depth(self.piles, self.take))

    def children_working(self) -> Document:
        if self.take:
            moves = " + ".join(str(len(nim_graph.sizes_left(pile, self.take))) for pile in self.piles)
            return [
                f"Pile by pile, the amounts that fit give the root {moves} = {self.root_children()} children."
            ]
        return [f"A pile of $n$ allows $n$ moves, so the root has a child for each stone: {sum(self.piles)}."]

    def nodes_working(self) -> Document:
        if not (graph := within_budget(self._graph, None)):
            depths = nim_graph.nodes_by_depth(self.piles, self.take)
            runs = (
                "Count each pile's runs of $k$ moves"
                if self.take
                else r"A pile of $n$ allows $\binom{n}{k}$ runs of $k$ moves"
            )
            return [
                f"A node of the full tree is a sequence of moves. {runs}, "
                r"and runs of $j$ and $k$ moves interleave in $\binom{j+k}{k}$ ways. "
                f"Depth by depth, that gives {' + '.join(map(str, depths))} = {sum(depths)} nodes."
            ]
        sizes, rows, name = nim_graph.subtree_sizes(graph, self.take), [], NimPosition(self.piles).write
        for node, size in sizes.items():
            counts = Counter(nim_graph.children(node, self.take))
            factors = {child: f"{times}×" if times > 1 else "" for child, times in counts.items()}
            terms = [f"{factor}{sizes[child]}" for child, factor in factors.items()]
            listed = [f"{factor}{name(child)}" for child, factor in factors.items()]
            rows.append([name(node), " ".join(listed), " + ".join(["1", *terms]), str(size)])
        return [
            "The tree under a position has that node and the trees under its children, once for each move.",
            Table(header=["Position", "Children", "Sum", "Nodes"], rows=rows),
            f"So the full tree has {sizes[nim_graph.position(self.piles)]} nodes.",
        ]

    def mistaken_children(self, _: Rational) -> MistakenAnswers[Verdict]:
        merged = CountMistake.MERGED_EQUAL_PILES("In the full tree, equal piles give separate children.")
        yield merged, FullTree(tuple(set(self.piles)), self.take).root_children()
        yield CountMistake.COUNTED_PILES("A pile can allow more than one move."), sum(map(bool, self.piles))

    def mistaken_nodes(self, key: Rational) -> MistakenAnswers[Verdict]:
        # Naming this mistake in the hint would give the key away.
        hint = CountMistake.MISCOUNTED.hint
        yield CountMistake.ROOT_FORGOTTEN(hint, feedback=["That leaves out the root."]), key - 1
        yield (
            CountMistake.COUNTED_LEAVES("That counts only the leaves."),
            nim_graph.complete_games(self.piles, self.take),
        )
        hint = "That counts positions, but the tree has a node for each way of reaching one."
        yield CountMistake.COUNTED_POSITIONS(hint), prod(pile + 1 for pile in self.piles)
        graph = self._graph()
        yield CountMistake.COUNTED_POSITIONS(hint), len(graph)
        hint = "That merges moves in equal piles."
        yield CountMistake.MERGED_EQUAL_PILES(hint), nim_graph.merged_tree_size(graph)

    def _graph(self) -> nim_graph.Graph:
        return nim_graph.state_graph(self.piles, MOST_EDGES, self.take)
