"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_FRACTIONS = "Fractions such as `1/3` are kept exact."
_FROM_ZERO = Hint("Largest payoff", "The least is 0.")

HINTS = FormHints(
    {
        "rows": Hint("Rows", ""),
        "cols": Hint("Columns", ""),
        "largest": Hint("Largest payoff", "Payoffs may be as far below 0."),
        **{f"matrix.{name}:largest": _FROM_ZERO for name in ("nash", "pure", "dominance", "all-equilibria")},
        "row_names": Hint("Names of the rows", "Answers may use them.", item="name", advanced=True),
        "column_names": Hint("Names of the columns", "", item="name", advanced=True),
        "mixed": Hint("A mix of strategies may dominate", ""),
        "denominator": Hint("Largest denominator", "Of the strategies' probabilities."),
        "pure": Hint("Allow games with a pure equilibrium", ""),
        "matrix": Hint("The row player's payoffs", _FRACTIONS),
        "row_payoffs": Hint("The row player's payoffs", _FRACTIONS),
        "column_payoffs": Hint("The column player's payoffs", "In the same rows and columns."),
        "row": Hint("The row player's strategy", item="row"),
        "column": Hint("The column player's strategy", item="column"),
    }
)
