"""Sequences of single characters, which may be run together: tiles slid, and lettered lines."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random
from string import ascii_uppercase

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.tokenizer import Token
from gamegrader.generators.notation.words import Word

MOST_SLIDES = 500


class _Steps(Notation[Value]):
    """In turn, or each after its number."""

    syntax = r"""
        steps: listed(step, joiner) | listed(numbered, never) if are_several -> in_order
        numbered: here rank(numbering | "step|move" integer ":") (step -> collected -> _only) -> as_entries
        qualifiers: "reverse|reversed|backwards|blank"
        another: step
    """

    def _only(self, steps: tuple[object, ...]) -> object:
        if steps[1:]:
            raise Unreadable("Give one step after each number.")
        return steps[0]


@dataclass(frozen=True)
class TilesSlid(_Steps[tuple[int, ...] | None]):
    """The tiles slid, in order, or None for a puzzle that cannot be solved."""

    tiles: int
    is_solved: bool = False
    """Whether the board shown is the goal. If it is not, “none” means that there is no solution."""

    form = "the number on each tile that you slide, in order, or “impossible”"
    syntax = r"""
        value: "puzzle|puzzle is|has|puzzle has"? hopeless "exists"? => None
            / ("solved|already solved|0 moves|0 slides|0|empty|()|[]|{}" | when(is_solved) no) -> collected
            / no => None / (steps count? | how_many ":|,|\n" steps -> swapped) -> _checked
        hopeless: "impossible|unsolvable|not possible|not solvable|no solution"
            | "can't be solved|cannot be solved"
        no: none | "no slides|no moves needed"
        step: no_way "first|slide|move|the|tile|tiles"{3} !how_many digits no_way -> _tiles
        no_way: barring(like('[udlr]+|up|down|left|right|north|south|east|west|[←↑↓]'),
            'Leave out directions, which could be those of the tile or of the blank.')
        joiner: then | "-|/" | bar
        # The 3 of `4 5 8, 3 moves` or of `4 5 8 (3)` is no tile.
        count: ",|-|=|in|\n"? how_many | round(how_many | integer)
        how_many: integer "moves|slides|steps"
        guarded: never
    """

    def _tiles(self, digits: str) -> list[int]:
        if unknown := [digit for digit in digits if not 0 < int(digit) <= self.tiles]:
            raise Unreadable(f"There is no tile {unknown[0]}.")
        return list(map(int, digits))

    def _checked(self, slides: tuple[int, ...], count: int | None = None) -> tuple[int, ...]:
        if count not in (None, len(slides)):
            raise Unreadable("Give only the tiles, and not the number of slides.")
        if len(slides) > MOST_SLIDES:
            raise Unreadable(f"An answer may have {MOST_SLIDES} slides at most.")
        return slides

    def write(self, value: tuple[int, ...] | None) -> str:
        return "impossible" if value is None else ", ".join(map(str, value)) or "already solved"

    def guess(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.randint(1, self.tiles) for _ in range(rng.randint(1, 15)))


@dataclass(frozen=True)
class LineOrder(_Steps[tuple[int, ...]]):
    """Lines, typed as the letters that this student sees and known by their places in the file."""

    shown: tuple[int, ...]
    """The line that is lettered A, the one that is B, and so on."""
    originals: tuple[int, ...]
    """For each line, the first that reads the same."""
    use_all: bool

    syntax = r"""
        value: with_tokens(steps) -> _lines
        step: "line|lines|first"? _letters.entries
        joiner: then | "<" !"-" | "/" | bar
    """

    @property
    def form(self) -> str:
        return f"the letters of {'all ' if self.use_all else ''}the lines, first to last, separated by commas"

    @property
    def _letters(self) -> Word:
        return Word.among(ascii_uppercase[: len(self.shown)])

    def _lines(self, order: tuple[str, ...], tokens: list[Token]) -> tuple[int, ...]:
        letters = ascii_uppercase[: len(self.shown)]
        dashes = sum(one.text == "-" and not after.space for one, after in pairwise(tokens))
        if dashes and not self.use_all and not 1 < dashes == len(order) - 1:
            raise Unreadable("Is that dash a range? Put commas between the letters.")
        if twice := [letter for letter in letters if order.count(letter) > 1]:
            raise Unreadable(f"Line {twice[0]} is given twice.")
        if self.use_all and (missing := [letter for letter in letters if letter not in order]):
            raise Unreadable(f"Every line is used, and {missing[0]} is not here.")
        return tuple(self.shown[letters.index(letter)] for letter in order)

    def letter(self, line: int) -> str:
        return ascii_uppercase[self.shown.index(line)]

    def write(self, value: tuple[int, ...]) -> str:
        return ", ".join(map(self.letter, value))

    def identity(self, value: tuple[int, ...]) -> str:
        return "".join(ascii_uppercase[self.originals[line]] for line in value)

    def guess(self, rng: Random) -> tuple[int, ...]:
        return tuple(rng.sample(self.shown, len(self.shown)))
