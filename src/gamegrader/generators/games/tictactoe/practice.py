"""Tic-tac-toe against the solver."""

from typing import Any

from gamegrader.generators import PracticeGame
from gamegrader.generators.documents import Figure
from gamegrader.generators.games.tictactoe.figure import TicTacToeBoard
from gamegrader.generators.games.tictactoe.notation import CELLS
from gamegrader.generators.notation import Cell, Notation
from gamegrader.solvers import tictactoe


class TicTacToeGame(PracticeGame):
    title, problem, options = "Tic-tac-toe", "tictactoe.best-move", ({"most": 3},)

    def rules(self) -> str:
        return f"Three in a row, column or diagonal wins. You are {self.start['to_move'].upper()}."

    def figure(self) -> Figure:
        return TicTacToeBoard(**self.start, play=tuple(self.moves))

    def notation(self) -> Notation[Any]:
        return Cell(3, 3)

    def legal(self) -> list[str]:
        return [CELLS[cell] for cell in self._position().moves]

    def best(self) -> str:
        return CELLS[tictactoe.best_play(self._position())[0]]

    def is_drawn(self) -> bool:
        return not self.legal() and tictactoe.value(self._position()) == tictactoe.DRAW

    def may_reach(self, position: dict[str, Any]) -> bool:
        return True

    def _position(self) -> tictactoe.Position:
        board, turns = list(self.start["board"]), "xo" if self.start["to_move"] == "x" else "ox"
        for turn, move in enumerate(self.moves):
            board[CELLS.index(move)] = turns[turn % 2]
        marks = {mark: sum(1 << cell for cell, sign in enumerate(board) if sign == mark) for mark in "xo"}
        return tictactoe.Position(marks.pop(turns[len(self.moves) % 2]), *marks.values())
