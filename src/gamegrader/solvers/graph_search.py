"""The textbook searches of a graph with positive costs."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from sympy import Rational

from gamegrader.solvers import OverBudget

Arcs = Mapping[str, Mapping[str, Rational]]
"""For each node, its children in the order to try them, each with the cost of the edge."""
Algorithm = Literal["dfs", "bfs", "ucs", "greedy", "astar"]
GoalTest = Literal["expansion", "generation"]
Repeats = Literal["never", "reopen", "always"]

MOST_EXPANSIONS = 60


class Rules(NamedTuple):
    algorithm: Algorithm
    goal_test: GoalTest = "expansion"
    repeats: Repeats = "never"


class Path(NamedTuple):
    nodes: tuple[str, ...]
    cost: Rational

    @property
    def end(self) -> str:
        return self.nodes[-1]


class Step(NamedTuple):
    taken: Path
    frontier: list[Path]
    """What is left once it has been expanded, with the next to be taken first."""


def priority(algorithm: Algorithm, path: Path, heuristic: Mapping[str, Rational]) -> Rational:
    estimate = heuristic[path.end] if algorithm in ("greedy", "astar") else 0
    return estimate if algorithm == "greedy" else path.cost + estimate


def search(arcs: Arcs, start: str, goal: str, heuristic: Mapping[str, Rational], rules: Rules) -> list[Step]:
    """The last step takes the path that is returned. The goal must be reachable."""
    algorithm, frontier = rules.algorithm, [Path((start,), Rational(0))]
    cheapest, expanded, steps = {start: Rational(0)}, set[str](), list[Step]()

    def is_kept(child: Path) -> bool:
        if rules.repeats == "always" or algorithm == "dfs" or child.end not in cheapest:
            return True
        is_cheaper = algorithm in ("ucs", "astar") and child.cost < cheapest[child.end]
        return bool(is_cheaper and (child.end not in expanded or rules.repeats == "reopen"))

    while (path := frontier.pop(0)).end != goal:
        if len(steps) == MOST_EXPANSIONS:
            raise OverBudget(f"the search has not reached the goal after {MOST_EXPANSIONS} expansions")
        expanded.add(path.end)
        reached = (Path((*path.nodes, node), path.cost + cost) for node, cost in arcs[path.end].items())
        children = {child.end: child for child in reached if is_kept(child)}
        if rules.goal_test == "generation" and goal in children:
            return [*steps, Step(path, [children[goal]]), Step(children[goal], [])]
        if rules.repeats != "always":
            frontier = [waiting for waiting in frontier if waiting.end not in children]
            children = {n: child for n, child in children.items() if algorithm != "dfs" or n not in expanded}
        cheapest |= {node: child.cost for node, child in children.items()}
        frontier = [*children.values(), *frontier] if algorithm == "dfs" else [*frontier, *children.values()]
        if algorithm not in ("dfs", "bfs"):
            frontier.sort(key=lambda waiting: (priority(algorithm, waiting, heuristic), waiting.end.lower()))
        steps.append(Step(path, frontier.copy()))
    return [*steps, Step(path, [])]


def cheapest_paths(arcs: Arcs, goal: str) -> dict[str, Path]:
    """From each node that can reach the goal, by Dijkstra's method run backwards."""
    found, waiting = dict[str, Path](), [Path((goal,), Rational(0))]
    while waiting:
        waiting.remove(path := min(waiting, key=lambda each: each.cost))
        if (head := path.nodes[0]) not in found:
            found[head] = path
            waiting += [Path((n, *path.nodes), path.cost + arcs[n][head]) for n in arcs if head in arcs[n]]
    return found
