"""The problem type `graph.heuristic`."""

from random import Random
from typing import Self

from pydantic import model_validator

from gamegrader.generators import NamedMistake, Part, Verdict, by_element, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.graphs.position import GraphPosition, costs_to_estimate, random_graph
from gamegrader.generators.notation import Edge, SetOf, Word

Arc = tuple[str, str]


class Mistake(NamedMistake):
    EQUALITY_FAILS = "Counted an estimate that is exactly at its limit as too high."
    NO_PATH = "Listed a node that cannot reach the goal."
    NOT_TOO_HIGH = "Listed another node whose estimate is low enough."
    NOT_AN_EDGE = "Listed a pair of nodes that no edge joins in that direction."
    DIRECTION_REVERSED = "Tested an edge from its head to its tail."
    CONSISTENT_EDGE = "Listed another edge that passes the test."


class GraphHeuristic(GraphPosition):
    """Find where a heuristic is not admissible, and where it is not consistent.

    Both answers are sets, with partial credit. An edge is typed `A->B`, and an undirected one in the
    direction in which it fails. A generated heuristic fails both tests, and meets each one's limit exactly
    somewhere.
    """

    name = "graph.heuristic"
    title = "Admissible and consistent heuristics"
    mistakes = Mistake.meanings()

    @model_validator(mode="after")
    def check_heuristic(self) -> Self:
        if not self.heuristic:
            raise ValueError("heuristic: this question needs one")
        return self

    @classmethod
    def draw(cls, rng: Random, options: GraphPosition.Options) -> Self | None:
        if not (fields := random_graph(rng, options)):
            return None
        costs = costs_to_estimate(rng, fields)
        heuristic = {node: cost and max(cost + rng.randint(-4, 2), 1) for node, cost in costs.items()}
        problem = cls(**fields, heuristic=heuristic)
        is_exact = any(heuristic[node] == path.cost > 0 for node, path in problem.to_goal.items())
        is_tight = any(problem._excess(arc) == 0 for arc in problem._arcs)
        counts = len(problem._overestimates()), len(problem._inconsistent())
        return problem if is_exact and is_tight and 1 <= counts[0] <= 3 and 2 <= counts[1] <= 4 else None

    def statement(self) -> Document:
        estimates = (
            f"Each node shows h, an estimate of the least cost from there to the goal, **{self.goal}**."
        )
        return [f"{self.introduction()} {estimates}", self.figure()]

    @part("overestimates", title="Admissibility")
    def ask_overestimates(self) -> Part[frozenset[str]]:
        def refute(node: str) -> Verdict:
            hint = f"h({node}) is not too high."
            if not (path := self.to_goal.get(node)):
                return Mistake.NO_PATH(hint).explained(f"No path leads from {node} to the goal.")
            mistake = Mistake.EQUALITY_FAILS if path.cost == self.heuristic[node] else Mistake.NOT_TOO_HIGH
            return mistake(hint).explained(f"The cheapest path from {node} costs {path.cost}.")

        nodes = SetOf(Word.among(self.nodes))
        prompt = (
            "At which nodes is h greater than the true cost? A node with no path to the goal is never one."
        )
        mark = by_element(nodes, refute, len(self.nodes), working=lambda: [self._true_costs()])
        return Part(prompt, nodes, self._overestimates, mark, one_attempt=True)

    @part("inconsistent", title="Consistency")
    def ask_inconsistent(self) -> Part[frozenset[Arc]]:
        def refute(arc: Arc) -> Verdict:
            tail, head = arc
            if arc not in self._arcs:
                return Mistake.NOT_AN_EDGE(f"No edge leads from {tail} to {head}.")
            mistake = Mistake.CONSISTENT_EDGE if self._excess(arc) else Mistake.EQUALITY_FAILS
            if self.heuristic[head] > self.arcs[tail][head] + self.heuristic[tail]:
                mistake = Mistake.DIRECTION_REVERSED
            return mistake(f"`{tail}->{head}` passes the test: {self._test(arc)}.")

        edges = SetOf(Edge(self.nodes), among=self._arcs)
        both_ways = (
            "" if self.directed else " Test each edge both ways, and give it in the direction that fails."
        )
        prompt = f"On which edges `u->v` is h(u) greater than the edge's cost plus h(v)?{both_ways}"
        mark = by_element(edges, refute, len(self._arcs), working=lambda: [self._edge_tests()])
        return Part(prompt, edges, self._inconsistent, mark)

    def solution(self) -> Document:
        nodes, edges = self.ask_overestimates().notation, self.ask_inconsistent().notation
        return [
            "Find each node's true cost, working out from the goal, and compare h with it.",
            self._true_costs(),
            f"Overestimates: {nodes.write(self._overestimates())}. Consistency is tested edge by edge.",
            self._edge_tests(),
            f"Inconsistent edges: `{edges.write(self._inconsistent())}`.",
        ]

    def difficulty(self) -> int:
        """The comparisons to make."""
        return len(self.nodes) + len(self._arcs)

    @property
    def _arcs(self) -> list[Arc]:
        return [(tail, head) for tail, heads in self.arcs.items() for head in heads]

    def _excess(self, arc: Arc) -> int:
        """1 if h falls by more than the edge's cost, 0 if by just that, and otherwise -1."""
        excess = self.heuristic[arc[0]] - self.arcs[arc[0]][arc[1]] - self.heuristic[arc[1]]
        return bool(excess > 0) - bool(excess < 0)

    def _overestimates(self) -> frozenset[str]:
        return frozenset(node for node, path in self.to_goal.items() if self.heuristic[node] > path.cost)

    def _inconsistent(self) -> frozenset[Arc]:
        return frozenset(arc for arc in self._arcs if self._excess(arc) > 0)

    def _test(self, arc: Arc) -> str:
        (tail, head), sign = arc, "<=>"[self._excess(arc) + 1]
        return f"{self.heuristic[tail]} {sign} {self.arcs[tail][head]} + {self.heuristic[head]}"

    def _true_costs(self) -> Table:
        high = self._overestimates()
        rows = [
            [
                node,
                "-".join(path.nodes),
                str(path.cost),
                f"{self.heuristic[node]}{', too high' * (node in high)}",
            ]
            for node, path in self.to_goal.items()
        ]
        rows += [
            [node, "none", "∞", str(h)] for node, h in self.heuristic.items() if node not in self.to_goal
        ]
        return Table(header=["Node", "Cheapest path", "True cost", "h"], rows=rows)

    def _edge_tests(self) -> Table:
        rows = [
            ["->".join(a), self._test(a), "fails" if self._excess(a) > 0 else "passes"] for a in self._arcs
        ]
        return Table(header=["Edge", "h(u) beside cost + h(v)", "Test"], rows=rows)
