"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_WINS_FOR = {
    "moved": "The player who moved into it",
    "to-move": "The player to move there",
    "root": "The player to move at the root",
}
_PAYOFFS = {"Player 1": ["payoffs", 0], "Player 2": ["payoffs", 1]}
_RATIO = {"rule": ["ratio"]}

HINTS = FormHints(
    {
        "tree": Hint("Tree", "", "tree", settings={"leaf": 0}),
        "tree.backward-induction:tree": Hint(
            "Tree", "", "tree", settings={"leaf": {"payoffs": [0, 0]}, "paths": _PAYOFFS}
        ),
        "tree.prune-range:tree": Hint("Tree", "Give one leaf the value `x`.", "tree", settings={"leaf": 0}),
        "root": Hint("At the root", "", choices={"max": "MAX moves", "min": "MIN moves"}),
        "levels": Hint("Levels", item="level"),
        "probabilities": Hint("Probabilities", item="node"),
        "leaf": Hint("The marked leaf"),
        "mcts.step:tree": Hint(
            "Tree",
            "Each node shows wins/visits. Black moves at the root.",
            "tree",
            settings={"counts": ["wins", "visits"]},
        ),
        "depth": Hint("Depth", "In moves."),
        "branching": Hint("Most children of a node", ""),
        "leaves": Hint("Leaves", "By default, as near to 18 as the shape allows."),
        "ragged": Hint("Cut one or two branches short", ""),
        "largest": Hint("Largest value of a leaf", ""),
        "negative": Hint("Include negative values", ""),
        "deep_cut": Hint(
            "Include a deep cut-off", "Its bound was found three or more levels up, which takes a depth of 4."
        ),
        "equal_cut": Hint("Include a cut-off at α = β", "A test of α > β would miss it."),
        "rule": Hint(
            "A child's score",
            "",
            choices={"ucb1": "UCB1: w/v + c·√(ln N / v)", "ratio": "Ratio: (w + a)/(v + b)"},
        ),
        "c": Hint("The constant c", "Such as `1.4` or `sqrt(2)`.", when={"rule": ["ucb1"]}),
        "a": Hint("Added wins, a", "", when=_RATIO),
        "b": Hint("Added visits, b", "", when=_RATIO),
        "wins_for": Hint("A node counts the wins of", "", choices=_WINS_FOR),
        "scored_for": Hint(
            "A score uses the wins of",
            "",
            choices={"chooser": "The player choosing", "root": "The root's player, at every level"},
        ),
        "ties": Hint(
            "Of equally good children",
            "",
            choices={"any": "Any is chosen", "leftmost": "The leftmost is chosen"},
        ),
        "unvisited": Hint(
            "An unvisited child", "", choices={"first": "Comes first", "scored": "Scores a/b"}, when=_RATIO
        ),
        "simulations": Hint("Visits to the root", "There may be up to 9 more."),
        "winner": Hint("The playout is won by", ""),
    }
)
