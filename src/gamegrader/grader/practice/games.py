"""Games against the solver. One starts from a generated instance, and is kept as the moves since."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from gamegrader.generators.documents import Figure, Piles
from gamegrader.generators.games.hex.winning_moves import HexWinningMoves
from gamegrader.generators.games.tictactoe.figure import TicTacToeBoard
from gamegrader.generators.games.tictactoe.notation import CELLS
from gamegrader.generators.notation import Cell, Notation, Take
from gamegrader.solvers import nim, tictactoe
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.search import Search, from_the_centre

NIM_BITS = 4


class Game(ABC):
    """The person moves first, and whoever moves last has won, unless it is a draw."""

    title: ClassVar[str]
    problem: ClassVar[str]
    options: ClassVar[Sequence[dict[str, Any]]] = ({},)
    """For drawing a start. The next is tried when the starts of one all lead to graded positions."""

    def __init__(self, start: dict[str, Any], moves: Sequence[str]) -> None:
        self.start, self.moves = start, moves

    @abstractmethod
    def rules(self) -> str: ...

    @abstractmethod
    def figure(self) -> Figure: ...

    @abstractmethod
    def notation(self) -> Notation[Any]: ...

    @abstractmethod
    def legal(self) -> list[str]:
        """None once the game is over."""

    @abstractmethod
    def best(self) -> str: ...

    @abstractmethod
    def may_reach(self, position: dict[str, Any]) -> bool:
        """Whether play from the start could come to an instance of this type or a related one.

        Where there are few starts it must say the same of them all, or the missing ones would give it away.
        """

    def is_drawn(self) -> bool:
        return False


class Nim(Game):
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


class Hex(Game):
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


class TicTacToe(Game):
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
        marks = {mark: sum(1 << cell for cell, own in enumerate(board) if own == mark) for mark in "xo"}
        return tictactoe.Position(marks.pop(turns[len(self.moves) % 2]), *marks.values())


GAMES: dict[str, type[Game]] = {game.problem: game for game in (Nim, Hex, TicTacToe)}
