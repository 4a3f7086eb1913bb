"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_MARKS = {"x": "X", "o": "O"}

HINTS = FormHints(
    {
        "board": Hint("Board", "", "marks", _MARKS, settings={"figure": "tictactoe", "width": 3}),
        "to_move": Hint("To move", "", choices=_MARKS),
        "fewest": Hint("Fewest marks on the board", ""),
        "most": Hint("Most marks on the board", ""),
        "max_best": Hint("Most best moves", ""),
        "blocks": Hint("Include positions where a line must be blocked at once", ""),
    }
)
