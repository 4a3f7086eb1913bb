"""Nim against the solver."""

from typing import Any

from gamegrader.generators import PracticeGame
from gamegrader.generators.documents import Figure, Piles
from gamegrader.generators.notation import Notation, Take
from gamegrader.solvers import nim

NIM_BITS = 4


class NimGame(PracticeGame):
    title, problem = "Nim", "nim.winning-moves"
    options = ({"piles": 3, "bits": NIM_BITS}, {"piles": 2, "bits": NIM_BITS})

    def rules(self) -> str:
        return "Take one or more stones from one pile. Whoever takes the last stone wins."

    def figure(self) -> Figure:
        return Piles(sizes=self._piles())

    def notation(self) -> Notation[Any]:
        return Take(tuple(filter(None, self._piles())))

    def legal(self) -> list[str]:
        return [f"{pile}->{left}" for pile in sorted(set(self._piles())) for left in range(pile)]

    def best(self) -> str:
        piles = self._piles()
        wins = [(pile, left) for pile, left in zip(piles, nim.targets(piles), strict=True) if left < pile]
        return "{}->{}".format(*next(iter(wins), (max(piles), max(piles) - 1)))

    def may_reach(self, position: dict[str, Any]) -> bool:
        piles = list(filter(None, position["piles"]))
        return len(piles) <= len(self.start["piles"]) and all(pile < 2**NIM_BITS for pile in piles)

    def _piles(self) -> list[int]:
        piles = list(self.start["piles"])
        for pile, left in (map(int, move.split("->")) for move in self.moves):
            piles[piles.index(pile)] = left
        return piles
