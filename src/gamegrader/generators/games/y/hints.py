"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "rows": Hint(
            "Board", "", "marks", {"b": "Black stones", "w": "White stones"}, settings={"figure": "y"}
        ),
        "size": Hint("Board size", ""),
        "empty": Hint("Empty cells", "At most a third of the board."),
    }
)
