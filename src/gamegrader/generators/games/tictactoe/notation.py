"""A move and a result in tic-tac-toe, where people name the players X and O."""

from dataclasses import dataclass

from gamegrader.generators.notation import Cell, Word, cell_name

CELLS = tuple(cell_name(row, col) for row in range(3) for col in range(3))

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

    syntax = r"""
        value: mark? (cell | both(number, column) | "the"? longest(place) "corner|edge|side|square"?)
            | ("xa|oa" => 0 | "xb|ob" => 1 | "xc|oc" => 2) number -> swapped -> cell_name
        mark: "put|place"? "an|a"? "x|o" !integer "to|on|in|at|plays|:"?
        both(r, c): (r "-|,"? c | c "-|,"? r -> swapped) -> cell_name
        number: "row"? ("1" => 0 | "2" => 1 | "3" => 2)
        column: "column|col"? ("a" => 0 | "b" => 1 | "c" => 2)
        place: both(height, width) | (height (=> 1) | (=> 1) width) -> cell_name
        height: "top|upper" => 0 | "middle|centre|center" => 1 | "bottom|lower" => 2
        width: "left" => 0 | "middle|centre|center" => 1 | "right" => 2
        guarded: value
    """
    read_plain_entry = Cell.read_plain_entry


@dataclass(frozen=True)
class Result(Word):
    """Win, draw or lose for the mover. `O wins` and `a win for O` are turned round if X is to move."""

    mover: str = "x"

    syntax = r"""
        value: (result | (player verb{4} result | result "for" player -> swapped) -> _for_the_mover)
            (","? "with" "best|perfect|optimal" "play")?
        result: "forced"? spelling
        verb: "is|will|would|can|must|always|force|forces|has|get|gets|a|an"
        player: "the|player"? (like('[xo]') | "opponent|other player" => 'opponent')
        qualifiers: !agreed(player (=> mover)) player
    """
    read_plain_entry = Word.read_plain_entry

    @classmethod
    def of(cls, mover: str) -> "Result":
        return cls(_RESULTS, mover)

    def _for_the_mover(self, player: str, result: str) -> str:
        return result if player == self.mover else _OPPOSITES[result]
