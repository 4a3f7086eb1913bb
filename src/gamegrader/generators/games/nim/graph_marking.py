"""How a student's graph of Nim positions, and its losing nodes, are marked."""

from collections import Counter
from dataclasses import dataclass, replace

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, Verdict, mark_set, table_score, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.documents.graphs import MOST_EDGES, MOST_NODES
from gamegrader.generators.documents.graphs import Graph as Picture
from gamegrader.generators.games.nim.notation import NimEdge, NimEdges, NimPosition, Step, position_set
from gamegrader.solvers.nim_graph import Graph, Position, losing_nodes


@dataclass(frozen=True)
class StateGraph:
    graph: Graph
    misere: bool
    node: NimPosition

    def edges(self) -> frozenset[Step]:
        return frozenset((tail, head) for tail, heads in self.graph.items() for head in heads)

    def losing(self) -> frozenset[Position]:
        return losing_nodes(self.graph, self.misere)

    def picture(
        self, marked: frozenset[Position] = frozenset(), bold: frozenset[Step] = frozenset()
    ) -> Document:
        """Nothing, if the graph is too large to draw."""
        name, edges = self.node.write, sorted(self.edges(), reverse=True)
        if len(self.graph) > MOST_NODES or len(edges) > MOST_EDGES:
            return []
        picture = Picture(
            nodes=list(map(name, reversed(list(self.graph)))),
            edges=[(name(tail), name(head)) for tail, head in edges],
            marked=sorted(map(name, marked)),
            bold=[(name(tail), name(head)) for tail, head in sorted(bold)],
        )
        return [picture]

    def mark_edges(self, given: frozenset[Step], key: frozenset[Step]) -> Verdict:
        if given == key:
            return RIGHT
        verdict = mark_set(NimEdges(NimEdge(self.node)), given, key, self._refute_edge, len(key))
        mistaken = {
            "reversed-edges": {(head, tail) for tail, head in key},
            "one-stone-only": {(tail, head) for tail, head in key if sum(tail) - sum(head) == 1},
            "end-forgotten": {(tail, head) for tail, head in key if head},
            "first-moves-only": {(tail, head) for tail, head in key if tail == max(self.graph)},
        }
        code = next((code for code, edges in mistaken.items() if given == edges), verdict.code)
        picture = self.picture(bold=key - given) if key - given else []
        feedback = [*verdict.feedback, *(picture and ["The missing edges are bold.", *picture])]
        # Every small graph holds the smaller ones, so half of the edges are no sign of work.
        return Verdict(table_score(len(given ^ key), len(key)), code, verdict.hint, feedback)

    def mark_losing(
        self, given: frozenset[Position], key: frozenset[Position], edges: frozenset[Step] | None
    ) -> Verdict:
        if given == key:
            return RIGHT
        if edges and self._follows(given, edges):
            return FOLLOW_THROUGH
        verdict = mark_set(position_set(self.node.piles), given, key, self._refute_node, len(self.graph))
        other_rule = "normal-rule-in-misere" if self.misere else "misere-rule-in-normal"
        mistaken = {
            other_rule: losing_nodes(self.graph, not self.misere),
            "listed-winning": self.graph.keys() - key,
            "end-forgotten": key - {()},
        }
        code = next((code for code, nodes in mistaken.items() if given == nodes), verdict.code)
        picture = self.picture(marked=key)
        feedback = [*verdict.feedback, *(picture and ["The losing positions are marked.", *picture])]
        return replace(verdict, code=code, feedback=feedback)

    def _follows(self, given: frozenset[Position], edges: frozenset[Step]) -> bool:
        """The student's own graph counts if it is nearly right, and only the end has no move in it."""
        own: dict[Position, list[Position]] = {node: [] for edge in edges for node in edge}
        for tail, head in edges:
            own[tail].append(head)
        is_game = all(sum(t) > sum(h) for t, h in edges) and all(heads for node, heads in own.items() if node)
        is_near = 4 * len(edges ^ self.edges()) <= len(self.edges())
        return is_game and is_near and given == losing_nodes(own, self.misere)

    def _refute_edge(self, edge: Step) -> Verdict:
        (tail, head), text = edge, NimEdge(self.node).write(edge)
        if tail not in self.graph:
            return self._unreachable(tail)
        if sum(head) >= sum(tail):
            return wrong("illegal-edge", f"`{text}` takes no stones away.")
        if (Counter(tail) - Counter(head)).total() > 1:
            return wrong("two-piles-changed", f"`{text}` changes more than one pile.")
        return wrong("illegal-edge", f"`{text}` splits a pile.")

    def _refute_node(self, node: Position) -> Verdict:
        if node not in self.graph:
            return self._unreachable(node)
        hint = f"`{self.node.write(node)}` is not losing"
        replies = [self.node.write(head) for head in self.graph[node] if head in self.losing()]
        why = f"it has a move to `{replies[0]}`" if replies else "the opponent has taken the last stone"
        return wrong("winning-node", f"{hint}.", feedback=[f"{hint}: {why}."])

    def _unreachable(self, node: Position) -> Verdict:
        return wrong("unreachable", f"No play from the start reaches `{self.node.write(node)}`.")
