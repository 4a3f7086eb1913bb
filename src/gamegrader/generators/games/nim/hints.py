"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_PLAY = {"normal": "Wins", "misere": "Loses", "either": "Varies by student"}

HINTS = FormHints(
    {
        "piles": Hint("Pile sizes", "", item="pile"),
        "options.piles": Hint("Piles", ""),
        "nim.win-probability:piles": Hint("Piles", ""),
        "bits": Hint("Bits in a pile's size", "With 6 bits, a pile has up to 63 stones."),
        "max_piles": Hint("Most piles", ""),
        "max_bits": Hint("Most bits in a pile's size", ""),
        "leading_bits": Hint(
            "Restrict the piles' leading bits", "Otherwise one formula answers every student."
        ),
        "starts": Hint(
            "Leading bits of the first piles",
            "For each pile, those that it may have, such as 101.",
            item="pile",
        ),
        "others": Hint("Leading bits of the other piles", "As many as the first piles are given."),
        "binary_only": Hint("Binary only", "No size is shown in decimal, and answers are in binary."),
        "take": Hint(
            "Stones that a move may take", "If you give none, it may take any number.", item="amount"
        ),
        "limited": Hint(
            "Allow only some amounts to be taken", "Otherwise a class shares a few dozen graphs."
        ),
        "odd": Hint("Include odd numbers of piles", "Those positions always win."),
        "fewest_edges": Hint("Fewest edges", ""),
        "most_edges": Hint("Most edges", ""),
        "play": Hint("Making the last move", "", choices=_PLAY),
        "misere": Hint("Misère play"),
        "endgame": Hint("Endgames only"),
        "losing": Hint("Include losing positions", "About half of them."),
    }
)
