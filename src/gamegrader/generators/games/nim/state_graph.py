from contextlib import suppress
from itertools import combinations_with_replacement
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document, Piles
from gamegrader.generators.games.nim.full_tree import MOST_EDGES, FullTree
from gamegrader.generators.games.nim.graph_marking import StateGraph
from gamegrader.generators.games.nim.notation import NimEdge, NimEdges, NimPosition, Step, position_set
from gamegrader.generators.notation import Count
from gamegrader.solvers import OverBudget, nim_graph
from gamegrader.solvers.nim_graph import Position

MOST_STONES = 100

_STARTS = [
    start
    for start in map(nim_graph.position, combinations_with_replacement(range(7), 6))
    if len(start) > 1 and start[0] > 1 and sum(start) <= 10
]


class NimStateGraph(Problem):
    """Draw the graph of a small Nim game, find its losing positions, and count its full tree.

    A position is typed as `(2,1)`, `[1 0 2]` or `21`, in any order and with or without zeros. The graph is a
    list of edges, of paths, or of each position's children: `21 -> 11, 2, 1`. A missing or extra edge costs
    one edge; past a quarter of the edges it costs more, and half earn nothing. `losing` earns partial credit
    as a set, and follows through from a graph that is nearly right.

    `children` and `nodes` work for up to 100 stones, and the other parts for graphs of up to 400 edges.

    **A class shares these instances**, since few games are small enough to draw. The default options give 46
    (23 starts, in normal and misère play), and an assignment's default band of difficulty keeps about half.
    `difficulty = [10, 38]` keeps them all.
    """

    name = "nim.state-graph"
    has_few_instances = True
    position_kind = "nim"
    mistakes = {
        "reversed-edges": "Draws each edge from the child to the parent.",
        "one-stone-only": "Draws only the moves that take one stone.",
        "first-moves-only": "Draws only the moves from the start.",
        "end-forgotten": "Leaves out the position with no stones.",
        "two-piles-changed": "Draws an edge that changes more than one pile.",
        "illegal-edge": "Draws another edge that is not a move.",
        "unreachable": "Gives a position that the game cannot reach.",
        "normal-rule-in-misere": "Gives the losing positions of normal play in misère play.",
        "misere-rule-in-normal": "Gives the losing positions of misère play in normal play.",
        "listed-winning": "Lists the winning positions.",
        "winning-node": "Lists a winning position as losing.",
        "merged-equal-piles": "Counts the same move in equal piles once.",
        "counted-piles": "Counts one child for each pile.",
        "counted-positions": "Counts distinct positions instead of the nodes of the tree.",
        "counted-leaves": "Counts only the leaves.",
        "root-forgotten": "Leaves the root out of the count.",
        "miscounted": "Gives another wrong count.",
    }

    piles: tuple[Annotated[int, Field(ge=0, le=MOST_STONES, strict=True)], ...] = Field(
        min_length=1, max_length=10, description="The size of each pile.", examples=[[3, 2]]
    )
    misere: bool = Field(False, strict=True, description="Whoever takes the last stone loses.")

    @field_validator("piles")
    @classmethod
    def check_stones(cls, piles: tuple[int, ...]) -> tuple[int, ...]:
        if not 1 <= sum(piles) <= MOST_STONES:
            raise ValueError(f"there must be 1 to {MOST_STONES} stones in all, not {sum(piles)}")
        return piles

    class Options(Problem.Options):
        fewest_edges: int = Field(10, ge=4, le=60, description="The fewest edges in the graph.")
        most_edges: int = Field(38, ge=8, le=100, description="The most edges in the graph.")
        play: Literal["normal", "misere", "either"] = Field(
            "either", description="Whether taking the last stone wins, loses, or is drawn for each student."
        )

        @model_validator(mode="after")
        def check_edges(self) -> Self:
            if self.fewest_edges > self.most_edges:
                raise ValueError("“fewest_edges” cannot be more than “most_edges”")
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        start = rng.choice(_STARTS)
        try:
            graph = nim_graph.state_graph(start, options.most_edges)
        except OverBudget:
            return None
        if sum(map(len, graph.values())) < options.fewest_edges:
            return None
        misere = rng.random() < 1 / 2 if options.play == "either" else options.play == "misere"
        return cls(piles=tuple(rng.sample(start, len(start))), misere=misere)

    def statement(self) -> Document:
        return [
            f"A game of {'**misère** ' if self.misere else ''}Nim starts with pile sizes "
            f"{', '.join(map(str, self.piles))}. A move takes one or more stones from one pile. "
            f"Whoever takes the last stone **{'loses' if self.misere else 'wins'}**.",
            Piles(sizes=self.piles),
            "Its **graph** has one node for each position that play can reach, the start and the end "
            "included, and an edge from each position to each that one move reaches. The order of the piles "
            "does not matter, nor do empty piles. Write a position as its sizes in brackets, or `(0)` for "
            "the end.",
            "In its **full tree** nothing is merged: a node has a child for every move, even where equal "
            "piles make two children alike.",
        ]

    @part("edges", weight=4)
    def ask_edges(self) -> Part[frozenset[Step]]:
        return Part(
            "Give every edge of the graph, as `position -> position, position, …`.",
            NimEdges(NimEdge(self._node)),
            lambda: self._graph().edges(),
            lambda given, key: self._graph().mark_edges(given, key),
        )

    @part("losing", weight=2)
    def ask_losing(self) -> Part[frozenset[Position]]:
        return Part(
            "Which nodes of the graph are losing for the player to move? The end is a node too.",
            position_set(self.piles),
            lambda: self._graph().losing(),
            lambda given, key, edges: self._graph().mark_losing(given, key, edges),
            follows=("edges",),
        )

    @part("children")
    def ask_children(self) -> Part[Rational]:
        prompt = "How many children does the root of the full tree have?"
        return Part(
            prompt,
            Count(),
            lambda: Rational(sum(self.piles)),
            FullTree(self.piles).mark_children,
            one_attempt=True,
        )

    @part("nodes", weight=3)
    def ask_nodes(self) -> Part[Rational]:
        prompt = "How many nodes does the full tree have, root and leaves included?"
        return Part(
            prompt,
            Count(),
            lambda: Rational(sum(nim_graph.nodes_by_depth(self.piles))),
            FullTree(self.piles).mark_nodes,
        )

    def solution(self) -> Document:
        drawn: Document = ["The graph is too large to list."]
        with suppress(OverBudget):
            graph = self._graph()
            drawn = [
                "List the moves from the start, then from each new position, with the piles sorted so that "
                "equal positions meet in one node.",
                *(graph.picture(graph.losing()) or [f"`{self.ask_edges().notation.write(graph.edges())}`"]),
                f"The end is {'winning' if self.misere else 'losing'} for the player to move. Work upwards: "
                "a position is losing when none of its edges leads to a losing one. The losing positions "
                f"are `{position_set(self.piles).write(graph.losing())}`.",
            ]
        tree = FullTree(self.piles)
        return [*drawn, tree.children_worked(), *tree.nodes_worked()]

    def difficulty(self) -> int:
        """The edges of the graph."""
        with suppress(OverBudget):
            return len(self._graph().edges())
        return MOST_EDGES

    def canonical(self) -> object:
        return [self.misere, *self._start]

    @property
    def _start(self) -> Position:
        return nim_graph.position(self.piles)

    @property
    def _node(self) -> NimPosition:
        return NimPosition(self.piles)

    def _graph(self) -> StateGraph:
        return StateGraph(nim_graph.state_graph(self.piles, MOST_EDGES), self.misere, self._node)
