"""Hex against the solver."""

from typing import Any

from gamegrader.generators import PracticeGame
from gamegrader.generators.documents import Figure
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
from gamegrader.generators.notation import Cell, Notation
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.search import Search, from_the_centre


class HexGame(PracticeGame):
    title, problem = "Hex", "hex.winning-moves"

    def rules(self) -> str:
        return f"{self._start.rules()} You are {self._start.mover}."

    def figure(self) -> Figure:
        return self._start.figure([self._start.cells([move]) for move in self.moves])

    def notation(self) -> Notation[Any]:
        return Cell(self._start.size, self._start.size)

    def legal(self) -> list[str]:
        position = self._position()
        return [] if position.is_over else self._start.listed(position.empty).split(", ")

    def best(self) -> str:
        position = self._position()
        search, cells = Search(position.board), from_the_centre(position.board, position.empty)
        if ends := [cell for cell in cells if position.play(cell).is_over]:
            return self._start.name_of(ends[0])
        # In a lost position, the move that leaves the fewest ways to win.
        return self._start.name_of(
            min(cells, key=lambda cell: len(search.winning_moves(position.play(cell))))
        )

    def may_reach(self, position: dict[str, Any]) -> bool:
        return position["size"] == self.start["size"] and all(
            set(self.start[colour]) <= set(position[colour]) for colour in ("black", "white")
        )

    @property
    def _start(self) -> HexWinningMoves:
        return HexWinningMoves.model_validate(self.start)

    def _position(self) -> Position:
        start = self._start
        position = start.position
        for move in self.moves:
            position = position.play(start.cells([move]))
        return position
