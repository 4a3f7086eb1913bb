"""The words and controls of this problem type in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "transitions": Hint("Transitions", item="transition"),
        "discount": Hint("Discount", "Below 1, such as `1/2` or `0.9`."),
        "steps": Hint("Sweeps", ""),
        "states": Hint("States with actions", ""),
        "actions": Hint("Actions in each", ""),
    }
)
