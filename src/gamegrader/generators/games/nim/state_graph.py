"""The problem type `nim.state-graph`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, by_element, by_key, part, within_budget
from gamegrader.generators.documents import Document, Piles
from gamegrader.generators.games.nim.full_tree import MOST_EDGES, CountMistake, FullTree
from gamegrader.generators.games.nim.graph_marking import GraphMistake, StateGraph
from gamegrader.generators.games.nim.notation import Step, position_set
from gamegrader.generators.notation import Count
from gamegrader.solvers import OverBudget, nim_graph
from gamegrader.solvers.nim_graph import Position

MOST_STONES = 100

_PLAIN_STARTS = [
    start
    for start in map(nim_graph.position, combinations_with_replacement(range(7), 6))
    if len(start) > 1 and start[0] > 1 and sum(start) <= 10
]
_LARGEST_PILE = 12
_ROOT_CHILDREN = range(3, 9)
_TRIES = 500


class NimStateGraph(Problem):
    """Draw the graph of a small Nim game, find its losing positions, and count its full tree.

    A position is typed as `(2,1)`, `[1 0 2]` or `21`, in any order and with or without zeros. The graph is a
    list of edges, of paths, or of each position's children: `21 -> 11, 2, 1`. A missing or extra edge costs
    one edge; past a quarter of the edges it costs more, and half earn nothing. `losing` earns partial credit
    as a set, and follows through from a graph that is nearly right.

    `children` and `nodes` work for up to 100 stones, and the other parts for graphs of up to 400 edges.

    Plain Nim has only a few dozen games that are small enough to draw. So by default each student's game lets
    a move `take` only certain numbers of stones, which gives thousands. Such a game ends when no pile allows
    a move, and may have several ends. With `limited = false` the game is plain Nim, and **a class shares**
    46 instances (23 starts, in normal and misère play).
    """

    name = "nim.state-graph"
    title = "The state graph of Nim"
    position_kind = "nim"
    mistakes = GraphMistake.meanings() | CountMistake.meanings()

    piles: tuple[Annotated[int, Field(ge=0, le=MOST_STONES, strict=True)], ...] = Field(
        min_length=1, max_length=10, description="The size of each pile.", examples=[[3, 2]]
    )
    misere: bool = Field(False, strict=True, description="Whoever makes the last move loses.")
    take: tuple[Annotated[int, Field(ge=1, le=MOST_STONES, strict=True)], ...] = Field(
        (), max_length=10, description="The numbers of stones that a move may take. By default, any."
    )

    @field_validator("piles")
    @classmethod
    def check_stones(cls, piles: tuple[int, ...]) -> tuple[int, ...]:
        if not 1 <= sum(piles) <= MOST_STONES:
            raise ValueError(f"there must be 1 to {MOST_STONES} stones in all, not {sum(piles)}")
        return piles

    @field_validator("take")
    @classmethod
    def check_take(cls, take: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        if take and "piles" in info.data and min(take) > max(info.data["piles"]):
            raise ValueError("the game is already over, since no pile has enough stones for a move")
        return tuple(sorted(set(take)))

    class Options(Problem.Options):
        fewest_edges: int = Field(10, ge=4, le=60, description="The fewest edges in the graph.")
        most_edges: int = Field(38, ge=8, le=100, description="The most edges in the graph.")
        play: Literal["normal", "misere", "either"] = Field(
            "either", description="Whether making the last move wins, loses, or is drawn for each student."
        )
        limited: bool = Field(
            True, description="Let a move take only certain amounts. Otherwise there are only 46 instances."
        )

        @model_validator(mode="after")
        def check_edges(self) -> Self:
            if self.fewest_edges > self.most_edges:
                raise ValueError("“fewest_edges” cannot be more than “most_edges”")
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        misere = rng.random() < 1 / 2 if options.play == "either" else options.play == "misere"
        games = _limited_games(rng) if options.limited else [(rng.choice(_PLAIN_STARTS), ())]
        for start, take in games:
            with suppress(OverBudget):
                graph = nim_graph.state_graph(start, options.most_edges, take)
                if sum(map(len, graph.values())) >= options.fewest_edges:
                    return cls(piles=tuple(rng.sample(start, len(start))), misere=misere, take=take)
        return None

    def statement(self) -> Document:
        result = f"**{'loses' if self.misere else 'wins'}**"
        rules = f"A move takes one or more stones from one pile. Whoever takes the last stone {result}."
        if self.take:
            *others, last = map(str, self.take)
            amounts = f"{', '.join(others)} or {last}" if others else last
            rules = (
                f"In this version a move takes **exactly {amounts}** from one pile. The game ends when no "
                f"pile allows a move, and whoever made the last move {result}."
            )
        return [
            f"A game of {'**misère** ' if self.misere else ''}Nim starts with pile sizes "
            f"{', '.join(map(str, self.piles))}. {rules}",
            Piles(sizes=self.piles),
            "Its **graph** has one node for each position that play can reach, the start and any end "
            "included, and an edge from each position to each that one move reaches. The order of the piles "
            "does not matter, nor do empty piles. Write a position as its sizes in brackets, or `(0)` if no "
            "stones are left.",
            "In its **full tree** nothing is merged: a node has a child for every move, even where equal "
            "piles make two children alike.",
        ]

    @part("edges", weight=4, title="Graph")
    def ask_edges(self) -> Part[frozenset[Step]]:
        prompt = "Give every edge of the graph, as `position -> position, position, …`."
        graph = self._graph
        return Part(prompt, graph.notation, graph.edges, by_key(graph.refute_edges))

    @part("losing", weight=2, title="Losing positions")
    def ask_losing(self) -> Part[frozenset[Position]]:
        prompt = "Which nodes of the graph are losing for the player to move? An end is a node too."
        graph, nodes = self._graph, position_set(self.piles)
        mark = by_element(
            nodes, graph.refute_node, graph.size, mistaken=graph.mistaken_losing, working=graph.show_losing
        )
        return Part(prompt, nodes, graph.losing, mark, follows=("edges",), follow_through=graph.follows)

    @part("children", title="Children of the root")
    def ask_children(self) -> Part[Rational]:
        prompt, tree = "How many children does the root of the full tree have?", self._tree
        miscounted = CountMistake.MISCOUNTED("That is not the number of moves from the start.")
        mark = by_key(miscounted, mistaken=tree.mistaken_children, working=tree.children_working)
        return Part(prompt, Count(), lambda: Rational(tree.root_children()), mark, one_attempt=True)

    @part("nodes", weight=3, title="Size of the tree")
    def ask_nodes(self) -> Part[Rational]:
        prompt = "How many nodes does the full tree have, root and leaves included?"
        tree = self._tree
        mark = by_key(CountMistake.MISCOUNTED(), mistaken=tree.mistaken_nodes, working=tree.nodes_working)
        return Part(prompt, Count(), lambda: Rational(tree.nodes()), mark)

    def solution(self) -> Document:
        graph, tree = self._graph, self._tree
        listed = within_budget(graph.working, ["The graph is too large to list."])
        return [*listed, *tree.children_working(), *tree.nodes_working()]

    def difficulty(self) -> int:
        """The edges of the graph."""
        return within_budget(lambda: len(self._graph.edges()), MOST_EDGES)

    def canonical(self) -> object:
        game = [self.misere, *nim_graph.position(self.piles)]
        return [*game, tuple(n for n in self.take if n <= max(self.piles))] if self.take else game

    @property
    def _graph(self) -> StateGraph:
        return StateGraph(self.piles, self.misere, self.take)

    @property
    def _tree(self) -> FullTree:
        return FullTree(self.piles, self.take)


def _limited_games(rng: Random) -> Iterator[tuple[Position, tuple[int, ...]]]:
    """Starts with their amounts. Each pile allows a move, and each amount fits in some pile."""
    # This is chosen first, or it would nearly always be 4 or 5.
    children = rng.choice(_ROOT_CHILDREN)
    for _ in range(_TRIES):
        take = tuple(sorted(rng.sample(range(1, _LARGEST_PILE + 1), rng.randint(2, 5))))
        start = nim_graph.position(rng.randint(take[0], _LARGEST_PILE) for _ in range(rng.randint(2, 3)))
        if take[-1] <= start[0] and FullTree(start, take).root_children() == children:
            yield start, take
