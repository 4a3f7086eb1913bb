"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

HINTS = FormHints(
    {
        "options.coins": Hint("Most coins", "There may be one fewer."),
        "spaces": Hint("Most spaces in the row", ""),
        "to_work": Hint(
            "Positions to work out",
            "The values of the other positions are given. With 0, students work out the whole game.",
        ),
        "may_fail": Hint("The first choice may fail", "Otherwise the last gap is always best."),
        "offers": Hint(
            "Risky first choices", "With none, any space may be chosen, and it always works.", item="choice"
        ),
        "offers.space": Hint("Space", ""),
        "offers.percent": Hint("Chance that it works (%)", ""),
        "offers.lost": Hint("Turns that a failure takes", ""),
        "coins": Hint("Coins", "Press a space to put a coin on it, or to take one off.", "spaces"),
    }
)
