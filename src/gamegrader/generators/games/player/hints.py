"""The words and controls of this problem type in the builder."""

from gamegrader.generators import FormHints, Hint

_GAMES = {"subtraction": "A subtraction game", "nim": "Nim", "tictactoe": "Tic-tac-toe", "hex": "Hex"}
_SUBTRACTION, _NIM, _HEX = ({"game": [game]} for game in ("subtraction", "nim", "hex"))

HINTS = FormHints(
    {
        "game": Hint("Game", "", choices=_GAMES),
        "games": Hint("Games played", "The mark is the share that the program wins."),
        "take": Hint("Stones that a move may take", "", item="number", when=_SUBTRACTION),
        "options.take": Hint(
            "Stones that a move may take",
            "With none, each student gets numbers of their own.",
            item="number",
            when=_SUBTRACTION,
        ),
        "stones": Hint("Most stones", "", when=_SUBTRACTION),
        "piles": Hint("Most piles", "", when=_NIM),
        "largest": Hint("Most stones in a pile", "", when=_NIM),
        "misere": Hint(
            "Misère play", "A player who cannot move wins.", when={"game": ["subtraction", "nim"]}
        ),
        "size": Hint("Board size", "", when=_HEX),
        "empty": Hint("Most empty cells", "With more, a program must search more cleverly.", when=_HEX),
        "positions": Hint("Starting positions", item="position", settings={"is_code": True}),
        "steps": Hint("Steps allowed for each game", advanced=True),
    }
)
