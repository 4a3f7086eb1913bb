"""One cell, where there may be none that will do."""

from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.lists import SetOf
from gamegrader.generators.notation.tokens import Cell
from gamegrader.generators.notation.typed import Typed


@dataclass(frozen=True)
class CellOrNone(Cell):
    """A cell's name, or `none`."""

    empty: tuple[str, ...] = ()

    form = "a cell (its column letter, then its row number), or “none”"

    def parse(self, typed: Typed) -> str:
        typed = typed.replace(r"\bpoints?\b", "cell").replace(r"\b(?:extra )?(?:black )?stone(?: on)?\b", " ")
        cells = SetOf(Cell(self.rows, self.cols)).parse(typed)
        return super().parse(typed) if cells else "none"

    def guess(self, rng: Random) -> str:
        """Even someone who does no work can see which cells are taken."""
        return rng.choice(self.empty or ("none",))
