"""The problem type `graph.search`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Self, get_args

from pydantic import Field, model_validator
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Verdict, by_key, diagnose, part
from gamegrader.generators.documents import Document, Table, first_figure
from gamegrader.generators.games.graphs.position import GraphPosition, costs_to_estimate, random_graph
from gamegrader.generators.games.graphs.rules import ALGORITHMS, INFORMED, in_words
from gamegrader.generators.notation import ListOf, Number, Rounded, Widget, Word, figure_widget
from gamegrader.solvers.graph_search import Algorithm, GoalTest, Path, Repeats, Rules, Step, priority, search

Nodes = tuple[str, ...]

_ALGORITHM = "Depth-first, breadth-first, uniform-cost, greedy best-first or A*."
_GOAL_TEST = "Whether the goal is recognised when it leaves the frontier, or when it is first generated."
_REPEATS = "Whether a node is expanded again: `never`, when a cheaper path can `reopen` it, or `always`."


class Mistake(NamedMistake):
    OTHER_GOAL_TEST = "Tested for the goal at the other time.", "Read again when the search stops."
    OTHER_ALGORITHM = "Ran another search.", "Read again which entry is taken from the frontier."
    GOAL_LEFT_OUT = "Did not list the goal last.", "List the goal too, as the last node."
    WRONG_ORDER = "Expanded a node out of turn."
    NOT_A_PATH = "Gave nodes that edges do not join from the start to the goal."
    CHEAPEST_PATH = "Gave the cheapest path, which this search does not find."
    WRONG_PATH = "Gave another path."
    EDGES_COUNTED = "Counted the edges of the path.", "Add the costs of the edges."
    WRONG_COST = "Any other cost."


class NodeOnGraph(Word):
    def widget(self, statement: Document) -> Widget | None:
        return figure_widget("pick", first_figure(statement), mode="one")


class Route(ListOf[str]):
    """A path as its nodes, or as its edges: `S->A, A->G`."""

    syntax = "value: in_turn -> _joined"

    def read_plain(self, text: str) -> Nodes:
        return self._joined(super().read_plain(text))

    def _joined(self, nodes: Nodes) -> Nodes:
        # No edge is a loop, so a node comes twice in a row only where two edges meet.
        is_by_edges = len(nodes) % 2 == 0 and nodes[1:-1:2] == nodes[2::2]
        return (*nodes[:1], *nodes[1::2]) if is_by_edges else nodes


class GraphSearch(GraphPosition):
    """Trace a depth-first, breadth-first, uniform-cost, greedy or A* search of a graph.

    Nodes are typed as `S A C`, `S->A->C` or `SAC`. An `order` that goes wrong earns the share of it that
    comes before the slip, leaving out the first two nodes. The `cost` follows through from the
    student's own path. A search may take up to 60 expansions.
    """

    name = "graph.search"
    title = "Searching a graph"
    mistakes = Mistake.meanings()

    algorithm: Algorithm = Field(description=_ALGORITHM, examples=["ucs"])
    goal_test: GoalTest = Field("expansion", description=_GOAL_TEST)
    repeats: Repeats = Field("never", description=_REPEATS)

    class Options(GraphPosition.Options):
        algorithm: Algorithm = Field("astar", description=_ALGORITHM)
        goal_test: GoalTest = Field("expansion", description=_GOAL_TEST)
        repeats: Repeats = Field("never", description=_REPEATS)

    @model_validator(mode="after")
    def check_search(self) -> Self:
        if self.algorithm in INFORMED and not self.heuristic:
            raise ValueError(f"heuristic: {ALGORITHMS[self.algorithm]} needs one")
        if self.start not in self.to_goal:
            raise ValueError(f"goal: no path leads from {self.start} to {self.goal}")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        if not (fields := random_graph(rng, options)):
            return None
        costs, rules = costs_to_estimate(rng, fields), options.model_dump(include=set(Rules._fields))
        heuristic = {node: rng.randint((cost + 2) // 3, cost) for node, cost in costs.items()}
        problem = cls(**fields, **rules, heuristic=heuristic if options.algorithm in INFORMED else {})
        order = _order(problem._steps)
        others = (
            _order(steps) for mistake, steps in problem._mistaken() if mistake is Mistake.OTHER_ALGORITHM
        )
        is_rich = len(problem._found.nodes) < len(order) <= 2 * options.nodes and order not in others
        return problem if is_rich else None

    def statement(self) -> Document:
        lead = f"Search it from **{self.start}** for **{self.goal}**, by **{ALGORITHMS[self.algorithm]}**."
        return [
            f"{self.introduction()} {lead}",
            self.figure(self.algorithm in INFORMED),
            in_words(self._rules, self.nodes),
        ]

    @part("order", weight=3, title="Nodes expanded")
    def ask_order(self) -> Part[Nodes]:
        def refute(given: Nodes, key: Nodes) -> Verdict:
            agreed = next(at for at in range(len(key) + 1) if given[at : at + 1] != key[at : at + 1])
            score = Fraction(max(agreed - 2, 0), max(len(key) - 2, len(given) - 2, 1))
            mistaken = ((mistake, _order(steps)) for mistake, steps in self._mistaken())
            if cause := Mistake.GOAL_LEFT_OUT if given == key[:-1] else diagnose(given, mistaken, None):
                return cause(score=score)
            slip = f"Node {agreed + 1} in your list, {given[agreed]}, is not right." if given[agreed:] else ""
            return Mistake.WRONG_ORDER(slip or "The search goes on after that.", score=score)

        prompt = "Which nodes are expanded, in order? Put the goal last."
        return Part(prompt, self._nodes, lambda: _order(self._steps), by_key(refute, working=self.solution))

    @part("path")
    def ask_path(self) -> Part[Nodes]:
        def refute(given: Nodes, _: Nodes) -> Verdict:
            if fault := self._fault(given):
                return Mistake.NOT_A_PATH(fault)
            is_cheapest = self._cost(given) == self.to_goal[self.start].cost < self._found.cost
            return (Mistake.CHEAPEST_PATH if is_cheapest else Mistake.WRONG_PATH)(
                "The search returns another path."
            )

        mark = by_key(refute, working=self._conclusion)
        route = Route(self._nodes.item)
        return Part("Which path does it return?", route, lambda: self._found.nodes, mark, one_attempt=True)

    @part("cost")
    def ask_cost(self) -> Part[Rational | Rounded]:
        mark = by_key(
            Mistake.WRONG_COST("The path that is returned does not cost {given}."),
            mistaken=lambda _: {Mistake.EDGES_COUNTED: len(self._found.nodes) - 1},
            working=self._conclusion,
        )
        return Part(
            "What does that path cost?",
            Number(),
            lambda: self._found.cost,
            mark,
            follows=("path",),
            follow_through=lambda given, path: not self._fault(path) and given == self._cost(path),
        )

    def solution(self) -> Document:
        def entry(path: Path) -> str:
            is_ranked = self.algorithm not in ("dfs", "bfs")
            return "-".join(path.nodes) + f" ({priority(self.algorithm, path, self.heuristic)})" * is_ranked

        rows = [[taken.end, ", ".join(map(entry, frontier)) or "stop"] for taken, frontier in self._steps]
        return [
            Table(header=["Taken", "The frontier then, next entry first"], rows=rows),
            *self._conclusion(),
        ]

    def difficulty(self) -> int:
        """The nodes expanded."""
        return len(self._steps)

    @property
    def _rules(self) -> Rules:
        return Rules(self.algorithm, self.goal_test, self.repeats)

    @property
    def _nodes(self) -> ListOf[str]:
        # A click cannot pick a node twice.
        return ListOf((NodeOnGraph if self.repeats == "never" else Word).among(self.nodes))

    @cached_property
    def _steps(self) -> list[Step]:
        return search(self.arcs, self.start, self.goal, self.heuristic, self._rules)

    @property
    def _found(self) -> Path:
        return self._steps[-1].taken

    def _mistaken(self) -> Iterator[tuple[Mistake, list[Step]]]:
        tests = [test for test in get_args(GoalTest) if test != self.goal_test]
        others = [a for a in ALGORITHMS if a != self.algorithm and (self.heuristic or a not in INFORMED)]
        variants = [(Mistake.OTHER_GOAL_TEST, self._rules._replace(goal_test=test)) for test in tests]
        variants += [(Mistake.OTHER_ALGORITHM, Rules(other, self.goal_test)) for other in others]
        for mistake, rules in variants:
            yield mistake, search(self.arcs, self.start, self.goal, self.heuristic, rules)

    def _fault(self, path: Nodes) -> str:
        if (*path[:1], *path[-1:]) != (self.start, self.goal):
            return f"A path goes from {self.start} to {self.goal}."
        return next(
            (f"No edge leads from {a} to {b}." for a, b in pairwise(path) if b not in self.arcs[a]), ""
        )

    def _cost(self, path: Nodes) -> Rational:
        return sum(self.arcs[tail][head] for tail, head in pairwise(path))

    def _conclusion(self) -> Document:
        nodes, cost = self._found
        costs = " + ".join(str(self.arcs[tail][head]) for tail, head in pairwise(nodes)) or "0"
        figure = self.figure(self.algorithm in INFORMED, bold=list(pairwise(nodes)))
        return [f"The search returns {' → '.join(nodes)}, which costs {costs} = {cost}.", figure]


def _order(steps: Sequence[Step]) -> Nodes:
    return tuple(step.taken.end for step in steps)
