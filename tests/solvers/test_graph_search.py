"""The searches beside the textbooks' own pseudocode, and cheapest paths beside all paths."""

from collections import deque
from itertools import pairwise
from random import Random

import pytest

from gamegrader.solvers import OverBudget
from gamegrader.solvers.graph_search import Rules, cheapest_paths, search

NODES = "ABCDEGS"


def graphs():
    for rng in map(Random, range(150)):
        arcs = {a: {b: rng.randint(1, 4) for b in NODES if a != b and rng.random() < 0.3} for a in NODES}
        if any(simple_paths(arcs, "S")):
            yield arcs, {node: rng.randint(0, 6) * (node != "G") for node in NODES}


def simple_paths(arcs, *path):
    if path[-1] == "G":
        yield path
    else:
        for child in arcs[path[-1]].keys() - set(path):
            yield from simple_paths(arcs, *path, child)


def cost(arcs, path):
    return sum(arcs[a][b] for a, b in pairwise(path))


def depth_first(arcs, h, path=("S",), order=None):
    order = [] if order is None else order
    order.append(path[-1])
    if path[-1] == "G":
        return order, path
    tries = (depth_first(arcs, h, (*path, child), order) for child in arcs[path[-1]] if child not in order)
    return next(filter(None, tries), None)


def breadth_first(arcs, h):
    paths, queue, order = {"S": ("S",)}, deque("S"), []
    while "G" not in order:
        order.append(node := queue.popleft())
        for child in arcs[node]:
            if child not in paths:
                paths[child] = (*paths[node], child)
                queue.append(child)
    return order, paths["G"]


def best_first(by_cost, by_estimate, reopens=False):
    def run(arcs, h):
        paths, waiting, order = {"S": ("S",)}, {"S"}, []
        while "G" not in order:
            node = min(waiting, key=lambda n: (by_cost * cost(arcs, paths[n]) + by_estimate * h[n], n))
            waiting.remove(node)
            order.append(node)
            for child in arcs[node].keys() if node != "G" else ():
                path, may_change = (*paths[node], child), by_cost and (child in waiting or reopens)
                if child not in paths or (may_change and cost(arcs, path) < cost(arcs, paths[child])):
                    paths[child] = path
                    waiting.add(child)
        return order, paths["G"]

    return run


@pytest.mark.parametrize(
    ("rules", "textbook"),
    [
        (Rules("dfs"), depth_first),
        (Rules("bfs"), breadth_first),
        (Rules("ucs"), best_first(1, 0)),
        (Rules("greedy"), best_first(0, 1)),
        (Rules("astar"), best_first(1, 1)),
        (Rules("astar", repeats="reopen"), best_first(1, 1, reopens=True)),
    ],
)
def test_a_search_expands_and_returns_what_the_textbook_does(rules, textbook):
    for arcs, h in graphs():
        steps = search(arcs, "S", "G", h, rules)
        assert ([step.taken.end for step in steps], steps[-1].taken.nodes) == textbook(arcs, h)
        assert steps[-1].taken.cost == cost(arcs, steps[-1].taken.nodes)


def test_testing_on_generation_stops_at_the_first_parent_of_the_goal():
    for arcs, h in graphs():
        order, _ = best_first(1, 0)(arcs, h)
        parent = next(at for at, node in enumerate(order) if "G" in arcs[node])
        steps = search(arcs, "S", "G", h, Rules("ucs", "generation"))
        assert [step.taken.end for step in steps] == [*order[: parent + 1], "G"]


def test_cheapest_paths_are_the_least_of_all_paths():
    for arcs, _ in graphs():
        costs = {node: [cost(arcs, path) for path in simple_paths(arcs, node)] for node in NODES}
        found = cheapest_paths(arcs, "G")
        assert {node: path.cost for node, path in found.items()} == {n: min(c) for n, c in costs.items() if c}
        assert all(cost(arcs, path.nodes) == path.cost for path in found.values())


def test_with_no_closed_set_a_node_is_expanded_again_and_an_endless_search_is_stopped():
    arcs = {"S": {"A": 1, "B": 1}, "A": {"C": 1}, "B": {"C": 1}, "C": {"G": 5}, "G": {}}
    steps = search(arcs, "S", "G", {}, Rules("ucs", repeats="always"))
    assert "".join(step.taken.end for step in steps) == "SABCCG"
    with pytest.raises(OverBudget):
        search({"S": {"A": 1, "G": 1}, "A": {"S": 1}}, "S", "G", {}, Rules("dfs", repeats="always"))
