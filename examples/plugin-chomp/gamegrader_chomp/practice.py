"""Chomp against the solver."""

from functools import reduce
from typing import Any

from gamegrader.generators import PracticeGame
from gamegrader_chomp.figure import ChompBar
from gamegrader_chomp.notation import Bite
from gamegrader_chomp.rules import MOST_COLUMNS, MOST_ROWS, Bar, after_bite, bites, winning_bites
from gamegrader_chomp.winning_bite import RULES


class ChompGame(PracticeGame):
    title = "Chomp"
    problem = "chomp.winning-bite"
    options = ({"rows": 3, "columns": 6},)

    @property
    def bar(self) -> Bar:
        return reduce(after_bite, self.moves, tuple(self.start["rows"]))

    def rules(self) -> str:
        return RULES

    def figure(self) -> ChompBar:
        return ChompBar(rows=self.bar)

    def notation(self) -> Bite:
        return Bite(MOST_ROWS, MOST_COLUMNS)

    def legal(self) -> list[str]:
        return bites(self.bar)

    def best(self) -> str:
        # In a lost position, the smallest bite leaves the student the most room to go wrong.
        return (winning_bites(self.bar) or self.legal())[-1]

    def may_reach(self, position: dict[str, Any]) -> bool:
        return len(position["rows"]) <= 3 and position["rows"][0] <= 6
