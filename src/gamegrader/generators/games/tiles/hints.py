"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "board": Hint("Board", "Press two tiles to swap them.", "tiles"),
        "goal": Hint(
            "Goal", "Press two tiles to swap them. It has the board's size.", "tiles", advanced=True
        ),
        "magnitudes": Hint(
            "Choices for the positions searched",
            "Students pick the nearest by ratio.",
            item="choice",
            advanced=True,
        ),
        "rows": Hint("Rows", ""),
        "cols": Hint("Columns", ""),
        "fewest": Hint("Fewest slides needed", ""),
        "most": Hint("Most slides needed", ""),
        "detours": Hint("Most detours", "A detour slides a tile away from its home."),
    }
)
