"""The graph of a Nim game: its picture, its working, and the mistakes in a student's edges and nodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gamegrader.generators import MistakenAnswers, NamedMistake, Verdict, by_element, documents, table_score
from gamegrader.generators.documents import Document
from gamegrader.generators.games.nim.full_tree import MOST_EDGES
from gamegrader.generators.games.nim.notation import NimEdge, NimEdges, NimPosition, Step, position_set
from gamegrader.solvers.nim_graph import Graph, Position, Take, losing_nodes, state_graph


class GraphMistake(NamedMistake):
    REVERSED_EDGES = "Draws each edge from the child to the parent."
    ONE_STONE_ONLY = "Draws only the moves that take one stone."
    FIRST_MOVES_ONLY = "Draws only the moves from the start."
    END_FORGOTTEN = "Leaves out the positions in which the game is over."
    TWO_PILES_CHANGED = "Draws an edge that changes more than one pile."
    AMOUNT_NOT_ALLOWED = "Draws an edge that takes a number of stones that the rules do not allow."
    ILLEGAL_EDGE = "Draws another edge that is not a move."
    UNREACHABLE = "Gives a position that the game cannot reach."
    NORMAL_RULE_IN_MISERE = "Gives the losing positions of normal play in misère play."
    MISERE_RULE_IN_NORMAL = "Gives the losing positions of misère play in normal play."
    LISTED_WINNING = "Lists the winning positions."
    WINNING_NODE = "Lists a winning position as losing."


@dataclass(frozen=True)
class StateGraph:
    piles: Sequence[int]
    misere: bool
    take: Take = ()

    @cached_property
    def graph(self) -> Graph:
        return state_graph(self.piles, MOST_EDGES, self.take)

    @property
    def node(self) -> NimPosition:
        return NimPosition(self.piles, self.take)

    @property
    def notation(self) -> NimEdges:
        return NimEdges(NimEdge(self.node))

    def size(self) -> int:
        return len(self.graph)

    def edges(self) -> frozenset[Step]:
        return frozenset((tail, head) for tail, heads in self.graph.items() for head in heads)

    def losing(self) -> frozenset[Position]:
        return losing_nodes(self.graph, self.misere)

    def picture(
        self, marked: frozenset[Position] = frozenset(), bold: frozenset[Step] = frozenset()
    ) -> Document:
        """The graph as a figure, or nothing if it is too large to draw."""
        name, edges = self.node.write, sorted(self.edges(), reverse=True)
        if len(self.graph) > documents.MOST_NODES or len(edges) > documents.MOST_EDGES:
            return []
        picture = documents.Graph(
            nodes=list(map(name, reversed(list(self.graph)))),
            edges=[(name(tail), name(head)) for tail, head in edges],
            marked=sorted(map(name, marked)),
            bold=[(name(tail), name(head)) for tail, head in sorted(bold)],
        )
        return [picture]

    def working(self) -> Document:
        return [
            "List the moves from the start, then from each new position, with the piles sorted so that "
            "equal positions meet in one node.",
            *(self.picture(self.losing()) or [f"`{self.notation.write(self.edges())}`"]),
            f"A position with no move is {'winning' if self.misere else 'losing'} for the player to move. "
            "Work upwards: any other is losing when none of its edges leads to a losing one. The losing "
            f"positions are `{position_set(self.piles).write(self.losing())}`.",
        ]

    def show_losing(self) -> Document:
        picture = self.picture(marked=self.losing())
        return picture and ["The losing positions are marked.", *picture]

    def refute_edges(self, given: frozenset[Step], key: frozenset[Step]) -> Verdict:
        mark = by_element(self.notation, self._refute_edge, len(key), mistaken=self._mistaken_edges)
        # Every small graph holds the smaller ones, so half of the edges are no sign of work.
        verdict = replace(mark(given, key), score=table_score(len(given ^ key), len(key)))
        picture = self.picture(bold=key - given) if key - given else []
        return verdict.explained("The missing edges are bold.", *picture) if picture else verdict

    def _mistaken_edges(self, key: frozenset[Step]) -> MistakenAnswers[GraphMistake]:
        yield GraphMistake.REVERSED_EDGES, {(head, tail) for tail, head in key}
        yield GraphMistake.ONE_STONE_ONLY, {(tail, head) for tail, head in key if sum(tail) - sum(head) == 1}
        yield GraphMistake.END_FORGOTTEN, {(tail, head) for tail, head in key if self.graph[head]}
        yield GraphMistake.FIRST_MOVES_ONLY, {(tail, head) for tail, head in key if tail == max(self.graph)}

    def mistaken_losing(self, key: frozenset[Position]) -> MistakenAnswers[GraphMistake]:
        other_rule = GraphMistake.NORMAL_RULE_IN_MISERE if self.misere else GraphMistake.MISERE_RULE_IN_NORMAL
        yield other_rule, losing_nodes(self.graph, not self.misere)
        yield GraphMistake.LISTED_WINNING, self.graph.keys() - key
        yield GraphMistake.END_FORGOTTEN, {node for node in key if self.graph[node]}

    def follows(self, given: frozenset[Position], edges: frozenset[Step]) -> bool:
        """Whether the nodes follow from the student's edges, which must be nearly right and make a game."""
        drawn: dict[Position, list[Position]] = {node: [] for edge in edges for node in edge}
        for tail, head in edges:
            drawn[tail].append(head)
        is_game = all(sum(t) > sum(h) for t, h in edges) and all(
            heads for node, heads in drawn.items() if not self.node.is_end(node)
        )
        is_near = 4 * len(edges ^ self.edges()) <= len(self.edges())
        return is_game and is_near and given == losing_nodes(drawn, self.misere)

    def _refute_edge(self, edge: Step) -> Verdict:
        (tail, head), text = edge, NimEdge(self.node).write(edge)
        if tail not in self.graph:
            return self._unreachable(tail)
        if sum(head) >= sum(tail):
            return GraphMistake.ILLEGAL_EDGE(f"`{text}` takes no stones away.")
        if (Counter(tail) - Counter(head)).total() > 1:
            return GraphMistake.TWO_PILES_CHANGED(f"`{text}` changes more than one pile.")
        if (Counter(head) - Counter(tail)).total() > 1:
            return GraphMistake.ILLEGAL_EDGE(f"`{text}` splits a pile.")
        return GraphMistake.AMOUNT_NOT_ALLOWED(f"`{text}` takes {sum(tail) - sum(head)}, which no move may.")

    def refute_node(self, node: Position) -> Verdict:
        if node not in self.graph:
            return self._unreachable(node)
        hint = f"`{self.node.write(node)}` is not losing"
        replies = [self.node.write(head) for head in self.graph[node] if head in self.losing()]
        why = f"it has a move to `{replies[0]}`" if replies else "the opponent has made the last move"
        return GraphMistake.WINNING_NODE(f"{hint}.", feedback=[f"{hint}: {why}."])

    def _unreachable(self, node: Position) -> Verdict:
        return GraphMistake.UNREACHABLE(f"No play from the start reaches `{self.node.write(node)}`.")
