"""A move and a result in tic-tac-toe, where people name the players X and O."""

import re
from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.normalise import Keep, normalise
from gamegrader.generators.notation.tokens import Cell, Word, cell_name
from gamegrader.generators.notation.typed import Typed

CELLS = tuple(cell_name(row, col) for row in range(3) for col in range(3))

_ROWS = {"top": 0, "upper": 0, "bottom": 2, "lower": 2}
_COLS = {"left": 0, "right": 2}
_SIDE = "(?:top|upper|bottom|lower|left|right|middle|centre|center)"
_PLACE = rf"\b(?:in (?:the )?)?({_SIDE})(?:[ -]({_SIDE}))?\b(?: (?:corner|edge|side|square)\b)?"
_COLUMN, _ROW = r"(?:col(?:umn)? )?([a-c])", r"(?:row )?([1-3])"
_PLAYER = r"(?:player )?\b(x|o|opponent)\b"
_BEST_PLAY = r"(?:,? with (?:best|perfect|optimal) play)?"
_OPPOSITES = {"win": "lose", "draw": "draw", "lose": "win"}
_RESULTS = {
    "win": ("wins", "winning", "won", "w", "victory"),
    "draw": (
        *("draws", "drawn", "drawing", "d", "tie", "ties", "tied", "stalemate", "cat's game", "cats game"),
        *("nobody wins", "no one wins", "no-one wins", "neither wins", "neither player wins", "no winner"),
    ),
    "lose": ("loses", "losing", "loss", "lost", "loose", "looses", "loosing", "l", "defeat"),
}


@dataclass(frozen=True)
class Square(Cell):
    """`b2`, and also `X at b2`, `2b`, `(b, 2)`, `column b, row 2` or `centre`."""

    rows: int = 3
    cols: int = 3
    empty: tuple[str, ...] = CELLS

    def parse(self, typed: Typed) -> str:
        typed = typed.replace(
            r"\b[xo](?:\b(?! ?\d)(?:'s| (?:to|on|in)\b)?|(?=[a-c]\d))|\b(?:put|place)\b", " "
        )
        typed = typed.replace(_PLACE, _named_place)
        either_way = rf"^\(?(?:{_COLUMN}[-, ]*{_ROW}|{_ROW}[-, ]*{_COLUMN})\)?\Z"
        return super().parse(typed.replace(either_way, lambda m: (m[1] or m[4]) + (m[2] or m[3])))

    def guess(self, rng: Random) -> str:
        """Even someone who does no work can see which cells are taken."""
        return rng.choice(self.empty)


def _named_place(match: re.Match[str]) -> str:
    words = [word for word in match.groups() if word]
    rows, cols = ([side[word] for word in words if word in side] for side in (_ROWS, _COLS))
    return match[0] if len(rows) > 1 or len(cols) > 1 else cell_name((*rows, 1)[0], (*cols, 1)[0])


@dataclass(frozen=True)
class Result(Word):
    """Win, draw or lose for the mover. `O wins` and `a win for O` are turned round if X is to move."""

    mover: str = "x"

    @classmethod
    def of(cls, mover: str) -> "Result":
        return cls(_RESULTS, mover)

    @property
    def pattern(self) -> str:
        verbs = r"(?: (?:is|will|would|can|must|always|forces?|has|gets?|an?|forced)\b)*"
        before = rf"(?:{_PLAYER}{verbs} |forced? (?:a )?)?"
        return rf"{before}({super().pattern})(?: for (?:the )?{_PLAYER})?{_BEST_PLAY}"

    def read(self, raw: str) -> str:
        result, whole = super().read(raw), normalise(raw, Keep.NAME)
        # A lead-in is dropped unread, which will not do for "for O it is a loss" or "O = win".
        names_opponent = set(re.findall(_PLAYER, whole.text)) - {self.mover}
        return self.parse(whole) if names_opponent else result

    def build(self, match: re.Match[str], typed: Typed) -> str:
        if match[1] and match[3]:
            raise typed.unexpected(match.start(3))
        result = self._meanings[match[2]]
        return result if (match[1] or match[3]) in (None, self.mover) else _OPPOSITES[result]
