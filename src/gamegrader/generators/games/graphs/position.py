"""The graph that these types share, and how one is drawn at random."""

from functools import cached_property
from itertools import combinations, product
from random import Random
from typing import Any, Self

from pydantic import Field, StrictBool, model_validator

from gamegrader.generators import ExactNumber, Name, Problem, distinct_names
from gamegrader.generators.games.graphs.figure import MOST_EDGES, MOST_NODES, Network, Place
from gamegrader.solvers.graph_search import Arcs, Path, cheapest_paths

_DIRECTED = "Whether an edge can be followed only from its first node to its second."
_ROWS = 3


class GraphPosition(Problem):
    """A graph with a start and a goal."""

    position_kind = "search-graph"

    edges: tuple[tuple[Name, Name, ExactNumber], ...] = Field(
        min_length=1,
        max_length=MOST_EDGES,
        description="Each is two nodes and a cost above 0.",
        examples=[[["S", "A", 2], ["A", "G", 3], ["S", "G", 6]]],
    )
    directed: StrictBool = Field(True, description=_DIRECTED)
    start: Name = Field("S", description="Where a search starts.")
    goal: Name = Field("G", description="Where it ends.")
    heuristic: dict[Name, ExactNumber] = Field(
        {}, description="Each node's estimate of its cost to the goal."
    )
    places: dict[Name, tuple[Place, Place]] = Field(
        {},
        description=(
            "Each node's column and row in the picture. If one is missing or in the way, all are laid out "
            "anew."
        ),
    )

    class Options(Problem.Options):
        nodes: int = Field(8, ge=6, le=14, description="How many nodes.")
        directed: bool = Field(True, description=_DIRECTED)
        largest: int = Field(9, ge=3, le=50, description="The largest cost of an edge.")

    @model_validator(mode="after")
    def check_graph(self) -> Self:
        seen: set[tuple[str, str]] = set()
        for tail, head, cost in self.edges:
            if tail == head or cost <= 0:
                raise ValueError(f"edges: {tail}->{head} must join two nodes, at a cost above 0")
            if (tail, head) in seen:
                raise ValueError(f"edges: {tail}->{head} is given twice")
            seen |= {(tail, head)} if self.directed else {(tail, head), (head, tail)}
        if len(self.nodes) > MOST_NODES:
            raise ValueError(f"edges: a graph may have {MOST_NODES} nodes at most")
        for field, names in ("start", [self.start]), ("goal", [self.goal]), ("heuristic", self.heuristic):
            if unknown := [name for name in names if name not in self.nodes]:
                raise ValueError(f"{field}: no edge has the node {unknown[0]}")
        if self.heuristic and (missing := [name for name in self.nodes if name not in self.heuristic]):
            raise ValueError(f"heuristic: there is none for {missing[0]}")
        return self

    @cached_property
    def nodes(self) -> list[str]:
        return distinct_names(name for edge in self.edges for name in edge[:2])

    @cached_property
    def arcs(self) -> Arcs:
        costs = {(tail, head): cost for tail, head, cost in self.edges}
        costs |= {} if self.directed else {(head, tail): cost for tail, head, cost in self.edges}
        return {a: {b: costs[a, b] for b in self.nodes if (a, b) in costs} for a in self.nodes}

    @cached_property
    def to_goal(self) -> dict[str, Path]:
        return cheapest_paths(self.arcs, self.goal)

    def figure(self, shows_heuristic: bool = True, **marks: Any) -> Network:
        notes = {node: f"h={estimate}" for node, estimate in self.heuristic.items() if shows_heuristic}
        return Network(edges=self.edges, directed=self.directed, notes=notes, places=self.places, **marks)

    def introduction(self) -> str:
        ways = "only in the direction of its arrow" if self.directed else "in either direction"
        return f"Each edge of this graph shows its cost, and can be followed {ways}."


def random_graph(rng: Random, options: GraphPosition.Options) -> dict[str, Any] | None:
    """The fields of a graph on a grid, whose edges do not cross. It may have up to two dead ends."""
    columns = (options.nodes - 2) // _ROWS + 1
    cells = rng.sample(list(product(range(1, columns + 1), range(_ROWS))), options.nodes - 2)
    inner = dict(zip("ABCDEFHIJKLM", cells, strict=False))
    places = {"S": (0, 1), **inner, "G": (columns + 1, 1)}
    dead_ends = rng.sample(list(inner), rng.randint(0, options.directed))
    pairs, edges, middles = list(combinations(sorted(places, key=places.__getitem__), 2)), [], set()
    for tail, head in rng.sample(pairs, len(pairs)):
        (x, y), (u, v) = places[tail], places[head]
        # Two diagonals cross just when they have the same middle.
        if max(u - x, abs(v - y)) == 1 and (x + u, y + v) not in middles and rng.random() < 0.9:
            middles.add((x + u, y + v))
            is_turned = rng.random() < (0.5 if x == u else 0.12) and tail != "S" and head != "G"
            ends = (head, tail) if is_turned else (tail, head)
            edges += [] if ends[0] in dead_ends else [(*ends, rng.randint(1, options.largest))]
    fields = {"edges": sorted(edges), "directed": options.directed, "places": places}
    entered = {name for edge in edges for name in edge[options.directed : 2]}
    if len(edges) < options.nodes + 2 or entered | {"S"} != places.keys():
        return None
    costs = true_costs(fields)
    return fields if "S" in costs and len(costs) >= len(places) - 2 else None


def true_costs(fields: dict[str, Any]) -> dict[str, int]:
    """From each node of a random graph that can reach its goal."""
    arcs: dict[str, dict[str, int]] = {name: {} for name in fields["places"]}
    for tail, head, cost in fields["edges"]:
        arcs[tail][head] = cost
        arcs[head] |= {} if fields["directed"] else {tail: cost}
    return {node: int(path.cost) for node, path in cheapest_paths(arcs, "G").items()}


def costs_to_estimate(rng: Random, fields: dict[str, Any]) -> dict[str, int]:
    """The true costs, and for a dead end one that does not give it away."""
    costs = true_costs(fields)
    return {node: costs.get(node, rng.randint(2, costs["S"] + 2)) for node in fields["places"]}
