"""A space in the row of coins, as an answer."""

from dataclasses import dataclass
from random import Random

from gamegrader.generators.documents import Document, first_figure
from gamegrader.generators.notation import Notation, Unreadable, Widget, board_widget, plain_natural


@dataclass(frozen=True)
class Spaces(Notation[frozenset[int]]):
    """A space by its number. Someone who sees a tie may name several, as in `2 or 3` or `2-4`."""

    count: int

    form = "the number of a space"
    syntax = r"""
        value: ("any" "one|space"? "of|from|in")? listed(or_range(space), "or") -> frozenset
        space: ("empty"? "space|spaces|square|slot|spot|gap|index" "number|no.|at"?)?
            "#"? signed_whole -> _space
        guarded: never
        qualifiers: "coin|coins|from the right"
    """

    def read_plain(self, text: str) -> frozenset[int]:
        return frozenset(self._space(plain_natural(number)) for number in text.split(" or "))

    def _space(self, number: int) -> int:
        if not 0 <= number < self.count:
            raise Unreadable(f"The spaces run from 0 to {self.count - 1}.")
        return number

    def write(self, value: frozenset[int]) -> str:
        return " or ".join(map(str, sorted(value)))

    def guess(self, rng: Random) -> frozenset[int]:
        return frozenset([rng.randrange(self.count)])

    def widget(self, statement: Document) -> Widget | None:
        return board_widget("pick", first_figure(statement), mode="one", words=[])
