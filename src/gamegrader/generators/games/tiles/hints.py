"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "board": Hint(
            "Board", "Press two tiles to swap them. The goal is 1, 2, … with the blank last.", "tiles"
        ),
        "rows": Hint("Rows", ""),
        "cols": Hint("Columns", ""),
        "fewest": Hint("Fewest slides needed", ""),
        "most": Hint("Most slides needed", ""),
        "detours": Hint("Most detours", "A detour slides a tile away from its home."),
    }
)
