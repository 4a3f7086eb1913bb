"""The rules of a search in words. Textbooks differ, so a statement leaves nothing to convention."""

from collections.abc import Sequence

from gamegrader.solvers.graph_search import Algorithm, Rules

ALGORITHMS: dict[Algorithm, str] = {
    "dfs": "depth-first search",
    "bfs": "breadth-first search",
    "ucs": "uniform-cost search",
    "greedy": "greedy best-first search",
    "astar": "A\\* search",
}
INFORMED = "greedy", "astar"

_TIES = "A tie goes to the node that is first in the alphabet."
_TAKEN = {
    "dfs": "Go deeper whenever you can, and back up when you cannot. Try children in alphabetical order.",
    "bfs": "The frontier is a queue of paths, which a node's children join in alphabetical order.",
    "ucs": f"The frontier holds paths. Take the one with the least cost, g. {_TIES}",
    "greedy": f"The frontier holds paths. Take the one whose last node has the least h. {_TIES}",
    "astar": f"The frontier holds paths. Take the one with the least g + h, where g is its cost. {_TIES}",
}
_STOPS = {
    "expansion": "Stop when the goal is **taken to be expanded**, not when it is first seen.",
    "generation": "Stop as soon as the goal is **a child of the node being expanded**.",
}


def in_words(rules: Rules, nodes: Sequence[str]) -> str:
    """The `nodes` are in alphabetical order."""
    lines = [_TAKEN[rules.algorithm], _repeats(rules), _STOPS[rules.goal_test]]
    # Nobody would guess that N10 comes before N2, or a before B.
    if not (all(map(str.isalpha, nodes)) and sorted(nodes) == list(nodes)):
        lines.append(f"The alphabetical order of the nodes is {', '.join(nodes)}.")
    return "\n".join(f"- {line}" for line in lines)


def _repeats(rules: Rules) -> str:
    if rules.repeats == "always":
        twins = (
            "" if rules.algorithm in ("dfs", "bfs") else " Of two paths that tie at one node, take the older."
        )
        return f"There is no closed set: every path is kept, and a node may be expanded many times.{twins}"
    if rules.algorithm == "dfs":
        return "A node is expanded once at most."
    if rules.algorithm in ("bfs", "greedy"):
        return "A node is expanded once at most, and keeps the first path that reached it."
    if rules.repeats == "reopen":
        return (
            "A strictly cheaper path to a node replaces the one before, and the node is then expanded again."
        )
    return (
        "A node is expanded once at most. Until then, a strictly cheaper path to it replaces the one before."
    )
