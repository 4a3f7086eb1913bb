"""The problem type `impartial.graph`."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from graphlib import TopologicalSorter
from random import Random
from typing import Self

from pydantic import Field, ValidationError, field_validator
from sympy import Rational

from gamegrader.generators import (
    Name,
    NamedMistake,
    Part,
    Problem,
    Verdict,
    by_element,
    by_entry,
    diagnose,
    distinct_names,
    part,
)
from gamegrader.generators.documents import MOST_EDGES, Document, Graph, Table
from gamegrader.generators.games.impartial.notation import Nimber, NodeValues
from gamegrader.generators.notation import SetOf, Word
from gamegrader.solvers.impartial import mex

Values = dict[str, Rational]
Edges = tuple[tuple[Name, Name], ...]


class Mistake(NamedMistake):
    MAX_FOR_MEX = "Took one more than the largest value.", "The mex is the least value that no option has."
    OUTCOMES_ONLY = "Gave 1 for every winning node.", "A Grundy value can be larger than 1."
    WRONG_VALUE = "A value that is not the mex of the node's options."
    WINNERS_LISTED = "Listed the winning nodes."
    WINNING_NODE = "Listed a node that has a winning move."


class GameGraph(Problem):
    """Give the Grundy value of each node of a game's graph, and find the losing nodes.

    A value is right if it is the true one or follows from the student's own values for the node's options, so
    one slip costs one entry. `losing` earns partial credit, and follows through from values with one slip.
    """

    name = "impartial.graph"
    title = "Grundy values on a graph"
    mistakes = Mistake.meanings()

    edges: Edges = Field(
        min_length=1,
        max_length=MOST_EDGES,
        description="The moves, with no cycle.",
        examples=[[["A", "B"], ["A", "C"], ["B", "C"]]],
    )

    class Options(Problem.Options):
        nodes: int = Field(10, ge=7, le=16, description="How many nodes.")

    @field_validator("edges")
    @classmethod
    def check_edges(cls, edges: Edges) -> Edges:
        distinct_names(name for edge in edges for name in edge)
        try:
            Graph(edges=edges)
        except ValidationError as error:
            raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        return tuple(dict.fromkeys(edges))

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        names, edges = rng.sample("ABCDEFGHJKLMNPQR"[: options.nodes], options.nodes), []
        for at, name in enumerate(names[2:], 2):
            near = names[max(at - 4, 0) : at]
            edges += [(name, option) for option in rng.sample(near, min(rng.choice((1, 2, 2, 3)), at))]
        problem = cls(edges=sorted(edges))
        values = list(problem._values().values())
        is_rich = (
            len(values) == options.nodes and max(values) >= 3 and 3 <= values.count(0) <= len(values) / 2
        )
        return problem if is_rich and problem._values() not in problem._mistaken().values() else None

    def statement(self) -> Document:
        return [
            "A token is on a node of this graph, and two players take turns to move it along an arrow. A "
            "player who cannot move loses.",
            Graph(edges=self.edges),
        ]

    @part("values", weight=4)
    def ask_values(self) -> Part[Values]:
        def refute(given: Values, _: Values, slips: list[str]) -> Verdict:
            cause = diagnose(given, self._mistaken(), None)
            verdict = cause() if cause else Mistake.WRONG_VALUE(f"Your value for {slips[0]} is not right.")
            return verdict.explained(f"The values to correct first: {', '.join(slips)}.", *self.solution())

        mark = by_entry(refute, slips=self._slips, guessed=Fraction(2, 5))
        return Part(
            "Give the Grundy value of each node.", NodeValues(Nimber(), self._nodes), self._values, mark
        )

    @part("losing", title="Losing nodes")
    def ask_losing(self) -> Part[frozenset[str]]:
        def refute(node: str) -> Verdict:
            move = next(option for option in self._options[node] if not self._values()[option])
            return Mistake.WINNING_NODE(f"{node} is winning.").explained(f"The move to {move} wins.")

        def follows(given: frozenset[str], values: Values) -> bool:
            return given == _zeros(values) and len(self._slips(values, self._values())) == 1

        nodes = SetOf(Word.among(self._nodes))
        mark = by_element(
            nodes,
            refute,
            len(self._nodes),
            mistaken=lambda key: {Mistake.WINNERS_LISTED: set(self._nodes) - key},
        )
        prompt = "From which nodes does the player to move lose?"
        return Part(
            prompt,
            nodes,
            lambda: _zeros(self._values()),
            mark,
            ("values",),
            one_attempt=True,
            follow_through=follows,
        )

    def solution(self) -> Document:
        values = self._values()
        rows = [
            [
                node,
                ", ".join(f"{option} ({values[option]})" for option in options) or "no move",
                str(values[node]),
            ]
            for node, options in self._options.items()
        ]
        return [
            "Work back from the nodes with no move. A node's value is the mex of its options' values: the "
            "least of 0, 1, 2, … that none of them has.",
            Table(header=["Node", "Its options (and their values)", "Value"], rows=rows),
            f"The losing nodes are those of value 0: {', '.join(sorted(_zeros(values)))}.",
            Graph(
                edges=self.edges,
                notes={node: str(value) for node, value in values.items()},
                marked=sorted(_zeros(values)),
            ),
        ]

    def difficulty(self) -> int:
        """The edges."""
        return len(self.edges)

    @property
    def _nodes(self) -> list[str]:
        return distinct_names(name for edge in self.edges for name in edge)

    @cached_property
    def _options(self) -> dict[str, list[str]]:
        """Each node comes after its options."""
        options = {node: [head for tail, head in self.edges if tail == node] for node in self._nodes}
        return {node: options[node] for node in TopologicalSorter(options).static_order()}

    def _values(self, combine: Callable[[Iterable[int]], int] = mex) -> Values:
        values: Values = {}
        for node, options in self._options.items():
            values[node] = Rational(combine(values[option] for option in options))
        return values

    def _mistaken(self) -> dict[Mistake, Values]:
        return {
            Mistake.MAX_FOR_MEX: self._values(lambda values: max(values, default=-1) + 1),
            Mistake.OUTCOMES_ONLY: self._values(lambda values: min(mex(values), 1)),
        }

    def _slips(self, given: Values, key: Values) -> list[str]:
        return [
            n
            for n, options in self._options.items()
            if given[n] not in (key[n], mex(map(given.__getitem__, options)))
        ]


def _zeros(values: Values) -> frozenset[str]:
    return frozenset(node for node, value in values.items() if value == 0)
