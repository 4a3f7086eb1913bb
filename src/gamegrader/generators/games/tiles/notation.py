"""Answers about sliding tiles: the tiles slid, and an estimate from a list of magnitudes."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from gamegrader.generators.documents import Document, first_figure, to_svg
from gamegrader.generators.games.tiles.figure import TileBoards
from gamegrader.generators.notation import Count, Notation, StepSequence, Unreadable, Widget, plain_match

MOST_SLIDES = 500


@dataclass(frozen=True)
class TilesSlid(StepSequence[tuple[int, ...] | None]):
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

    def read_plain(self, text: str) -> tuple[int, ...]:
        return self._checked(tuple(self._tiles(plain_match("[0-9](, [0-9])*", text)[0][::3])))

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

    def widget(self, statement: Document) -> Widget | None:
        if not isinstance(boards := first_figure(statement), TileBoards):
            return None
        words = {"none": self.write(None), "also": self.write(()) if self.is_solved else ""}
        start, goal = boards.panels[0].tiles, to_svg(boards.model_copy(update={"panels": boards.panels[-1:]}))
        return {"kind": "tiles", "cols": boards.cols, "tiles": start, "goal": goal, "replaces": True, **words}


@dataclass(frozen=True)
class Magnitude(Notation[int]):
    """`10,000`, `10^4`, `1e4`, `10k` or `about ten thousand`."""

    numbers: tuple[int, ...]
    """The choices, in ascending order."""

    count = Count()
    syntax = r"""
        value: "≈|nearest to|closest to"? (dotted / count | "a" => 1 | scale) scale* count.unit?
            -> times -> _choice
        scale: "ten" => 10 | "hundred" => 100 | "thousand|k" => 1000 | "million|m" => 1000000
            | "billion" => 1000000000
        # No one gives a magnitude to three decimal places, so the point in `10.000` groups digits.
        dotted: like('[1-9]\d?\d?\.000') !(tight "." tight digits) -> _thousands
        guarded: scale
    """

    def read_plain(self, text: str) -> int:
        return self._choice(int(plain_match("[1-9][0-9]{0,2}(,[0-9]{3}){0,4}", text)[0].replace(",", "")))

    def _thousands(self, digits: str) -> int:
        return int(digits.replace(".", ""))

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(map(self.write, self.numbers))

    @property
    def form(self) -> str:
        return f"one of {'; '.join(self.choices)}"

    def nearest(self, *counts: int) -> tuple[int, ...]:
        """The choices from the nearest by ratio to the least count to that for the greatest, with ties."""
        # Two neighbouring choices are equally near to the square root of their product.
        products = [lower * higher for lower, higher in pairwise(self.numbers)]
        first, last = bisect_left(products, min(counts) ** 2), bisect_right(products, max(counts) ** 2)
        return self.numbers[first : last + 1]

    def _choice(self, number: int) -> int:
        if number not in self.numbers:
            raise Unreadable("That is not one of the choices.")
        return int(number)

    def write(self, value: int) -> str:
        return f"{value:,}"

    def guess(self, rng: Random) -> int:
        return rng.choice(self.numbers)
