"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "stalks": Hint("Stalks", item="stalk"),
        "options.stalks": Hint("Stalks", ""),
        "longest": Hint("Most edges in a stalk", ""),
        "rows": Hint("Board", item="row"),
        "size": Hint("Side of the board", ""),
        "free": Hint("Free squares", ""),
    }
)
