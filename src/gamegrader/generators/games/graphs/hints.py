"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_ALGORITHMS = {
    "dfs": "Depth-first",
    "bfs": "Breadth-first",
    "ucs": "Uniform-cost",
    "greedy": "Greedy best-first",
    "astar": "A*",
}
_GOAL_TESTS = {"expansion": "When the goal is taken", "generation": "When the goal is first seen"}
_REPEATS = {"never": "Never", "reopen": "After a cheaper path", "always": "Always: there is no closed set"}

HINTS = FormHints(
    {
        "edges": Hint("Edges", "From, to and cost.", item="edge"),
        "directed": Hint("The edges are arrows", ""),
        "start": Hint("Start", ""),
        "goal": Hint("Goal", ""),
        "heuristic": Hint("Heuristic", item="node"),
        "places": Hint("Places in the picture", item="node", advanced=True),
        "nodes": Hint("Nodes", ""),
        "largest": Hint("Largest cost", ""),
        "algorithm": Hint("Search", "", choices=_ALGORITHMS),
        "goal_test": Hint("It stops", "", choices=_GOAL_TESTS),
        "repeats": Hint("A node is expanded again", "", choices=_REPEATS),
    }
)
