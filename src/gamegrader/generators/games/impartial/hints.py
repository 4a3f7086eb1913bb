"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint
from gamegrader.generators.games.impartial.rules import RULES

_GAMES = {
    "wythoff": "Wythoff's game",
    "chomp": "Chomp",
    "staircase": "Staircase Nim",
    "fibonacci": "Fibonacci Nim",
    "moore": "Moore's Nim",
}

HINTS = FormHints(
    {
        "rule": Hint("Rule", RULES),
        "rules": Hint(
            "Rules to choose from", f"With none, each student gets a rule of their own. {RULES}", item="rule"
        ),
        "digits": Hint("Most stones a move takes", "For a rule that is drawn."),
        "splits": Hint("Most moves that split a heap", "For a rule that is drawn."),
        "upto": Hint("Largest heap", ""),
        "amounts": Hint("Most amounts to choose from", ""),
        "impartial.outcomes:largest": Hint("Most stones a move takes", ""),
        "impartial.winning-move:largest": Hint("Largest heap", ""),
        "impartial.outcomes:take": Hint("Stones that a move may take", "", item="amount"),
        "take": Hint(
            "Or the stones that a move may take", "For a subtraction game. Give no rule then.", item="amount"
        ),
        "impartial.outcomes:pins": Hint("Show a row of pins", "They are knocked down from one end."),
        "pins": Hint("Show a row of pins, as in Kayles", "The rule is stated in words, with no octal code."),
        "heaps": Hint("Heap sizes", "", item="heap"),
        "options.heaps": Hint("Heaps", ""),
        "show_values": Hint("Show the table of Grundy values", ""),
        "edges": Hint("Moves", "From one node to another.", item="move"),
        "nodes": Hint("Nodes", ""),
        "game": Hint("Game", "", choices=_GAMES),
        "position": Hint("Position", item="number"),
        "k": Hint("Most heaps in one move", "", when={"game": ["moore"]}),
        "losing": Hint("Include losing positions", "About a third of them."),
    }
)
