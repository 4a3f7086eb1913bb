"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_RULE = "An octal code, such as `0.77` for Kayles. For splitting a heap equally, write `equal-split`."

HINTS = FormHints(
    {
        "rule": Hint("Rule", _RULE),
        "rules": Hint(
            "Rules to choose from", f"With none, each student gets a rule of their own. {_RULE}", item="rule"
        ),
        "digits": Hint("Most stones a move takes", "For a rule that is drawn."),
        "splits": Hint("Most moves that split a heap", "For a rule that is drawn."),
        "upto": Hint("Largest heap", ""),
        "amounts": Hint("Most amounts to choose from", ""),
        "impartial.outcomes:largest": Hint("Most stones a move takes", ""),
        "impartial.winning-move:largest": Hint("Largest heap", ""),
        "take": Hint("Stones that a move may take", "", item="amount"),
        "heaps": Hint("Heap sizes", "", item="heap"),
        "options.heaps": Hint("Heaps", ""),
        "show_values": Hint("Show the table of Grundy values", ""),
        "losing": Hint("Include losing positions", "About a third of them."),
    }
)
