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
        "odd": Hint("Include odd numbers of piles", "Those positions always win."),
        "fewest_edges": Hint("Fewest edges", ""),
        "most_edges": Hint("Most edges", ""),
        "play": Hint("Taking the last stone", "", choices=_PLAY),
        "misere": Hint("Misère play"),
        "endgame": Hint("Endgames only"),
        "losing": Hint("Include losing positions", "About half of them."),
    }
)
