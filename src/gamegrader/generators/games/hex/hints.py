"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_BOARD = {"figure": "hex", "sized_by": ["size"]}

HINTS = FormHints(
    {
        "size": Hint("Board size", ""),
        "to_move": Hint("To move", ""),
        "black": Hint("Black stones", "", "stones", settings=_BOARD | {"colour": "black"}),
        "white": Hint("White stones", "", "stones", settings=_BOARD | {"colour": "white"}),
        "play": Hint("Moves played", "The player to move goes first.", "moves", settings=_BOARD),
        "moves": Hint("White's moves", "", "moves", settings=_BOARD | {"colour": "white"}),
        "pairs": Hint("Pairs", control="cell-pairs", settings=_BOARD),
        "first_move": Hint(
            "First move", "Choose one if the tree must start with it.", "cell", settings=_BOARD
        ),
        "order": Hint(
            "Order of search", "With none chosen, cells are tried row by row.", "cell-order", settings=_BOARD
        ),
        "threats": Hint("Threats", item="threat"),
        "threats.move": Hint("Move", control="cell", settings=_BOARD),
        "threats.carrier": Hint("Cells it needs", control="cells", settings=_BOARD),
        "player": Hint("Player"),
        "strategy": Hint(
            "Strategy", "Cells joined by `&` and `|`, such as `b2 & (a3 | b3)`.", settings={"is_code": True}
        ),
        "max_cells": Hint("Most cells in an answer", "Repeats count."),
        "hex.proof-tree:max_cells": Hint(
            "Most cells in an answer", "Repeats count.", when={"written_as": ["and-or"]}
        ),
        "written_as": Hint(
            "Students write",
            "They then count the nodes of their own tree.",
            choices={"tree": "The proof tree", "and-or": "An AND/OR strategy that expands to one"},
        ),
        "goal": Hint("Students aim for", "", choices={"fewest": "Few calls", "most": "Many calls"}),
        "target": Hint("Calls for full marks", ""),
        "baseline": Hint(
            "Calls for no marks", "By default twice the target, or half of it when they aim for many."
        ),
        "book": Hint("Black's strategy book", "", "file"),
        "options.book": Hint(
            "Strategy book",
            "For the centre opening. Without one, each student gets a book of their own.",
            "file",
        ),
        "hex.follow-strategy:options.size": Hint("Board size", "Your own book sets it instead."),
        "options.moves": Hint("White's moves", "By default 3, or 6 with your own book."),
        "options.pairs": Hint("Pairs", ""),
        "options.max_cells": Hint("Most cells in a connection", "Only empty cells count."),
        "cells": Hint("Most cells in the strategy", ""),
        "lost": Hint("Sometimes ask about the losing player", "In a fifth of the problems."),
        "stones": Hint("Stones on the board", ""),
        "fewest": Hint("Fewest stones still needed", ""),
        "empty": Hint("Empty cells", ""),
        "max_threats": Hint("Most threats shown", ""),
        "max_region": Hint("Most cells in the region", ""),
        "depth": Hint("Depth"),
        "give_first_move": Hint("Give students the first move", ""),
        "most_calls": Hint("Most calls"),
        "max_winning": Hint("Most winning moves", ""),
    }
)
