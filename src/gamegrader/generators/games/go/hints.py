"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_BOARD = {"figure": "go", "sized_by": ["rows", "cols"]}

HINTS = FormHints(
    {
        "rows": Hint("Rows", ""),
        "cols": Hint("Columns", ""),
        "go.extra-stone:cols": Hint("Columns", "The board may have 9 points in all."),
        "go.minimax:options.cols": Hint("Columns", "The board may have 9 points in all."),
        "go.proof-tree:options.cols": Hint("Columns", "The board may have 9 points in all."),
        "komi": Hint("Komi", "The points that White is given, such as 6.5."),
        "stone": Hint("Colour of the extra stone", ""),
        "options.stone": Hint("Colour of the extra stone", "", choices={"either": "Varies by student"}),
        "to_move": Hint("To move", ""),
        "black": Hint("Black stones", "", "stones", settings=_BOARD | {"colour": "black"}),
        "white": Hint("White stones", "", "stones", settings=_BOARD | {"colour": "white"}),
        "moves": Hint(
            "Moves",
            "Play the game so far, Black first. The preview shows it with the captures made.",
            "moves",
            settings=_BOARD | {"may_pass": True},
        ),
        "marked": Hint(
            "Points to ask about", "If you mark none, up to 4 are chosen for you.", "cells", settings=_BOARD
        ),
        "options.moves": Hint("Moves played"),
        "max_moves": Hint("Longest game", "In moves."),
        "superko": Hint("Include a point that superko forbids", ""),
        "max_search": Hint("Most positions for the solver to search", "", advanced=True),
        "go.proof-tree:max_nodes": Hint("Most nodes in a proof", "Of the smallest proof of either bound."),
        "go.search-cost:max_nodes": Hint("Most nodes visited"),
        "window": Hint("The root's window", "α, then β. Leave it out for the full window."),
        "narrow_window": Hint(
            "Give each student a narrower root window", "Otherwise the value is easy to guess."
        ),
        "neutral": Hint("Include points that count for nobody", ""),
        "pass_first": Hint("The search tries passing first", ""),
        "options.pass_first": Hint(
            "The search tries passing first", "Otherwise few searches are short, so students' counts repeat."
        ),
    }
)
