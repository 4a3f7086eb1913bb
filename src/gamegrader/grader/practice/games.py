"""Games against the solver. One starts from a generated instance, and is kept as the moves since."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from gamegrader.generators import Problem
from gamegrader.generators.documents import Figure, Piles
from gamegrader.generators.documents.tictactoe import TicTacToeBoard
from gamegrader.generators.notation import Cell, Notation, Take
from gamegrader.generators.notation.tictactoe import CELLS
from gamegrader.generators.problems.hex.winning_moves import HexWinningMoves
from gamegrader.grader import lines
from gamegrader.solvers import nim, tictactoe
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.search import Search, from_the_centre


class Game(ABC):
    """The person moves first, and whoever moves last has won, unless it is a draw."""

    title: ClassVar[str]
    problem: ClassVar[str]
    options: ClassVar[dict[str, Any]] = {}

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
    def instance(self) -> dict[str, Any]:
        """The position now."""

    def is_drawn(self) -> bool:
        return False

    def as_problem(self) -> Problem:
        return lines.problem_type(self.problem).model_validate(self.instance())


class Nim(Game):
    title, problem, options = "Nim", "nim.winning-moves", {"piles": 3, "bits": 4}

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

    def instance(self) -> dict[str, Any]:
        return {"piles": list(filter(None, self._piles()))}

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

    def instance(self) -> dict[str, Any]:
        turns = self._start.to_move, self._start.opponent.lower()
        stones = {colour: [*self.start[colour], *self.moves[turn::2]] for turn, colour in enumerate(turns)}
        return self.start | stones | {"to_move": turns[len(self.moves) % 2]}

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
    title, problem, options = "Tic-tac-toe", "tictactoe.best-move", {"most": 3}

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

    def instance(self) -> dict[str, Any]:
        board, turns = list(self.start["board"]), "xo" if self.start["to_move"] == "x" else "ox"
        for turn, move in enumerate(self.moves):
            board[CELLS.index(move)] = turns[turn % 2]
        return {"board": "".join(board), "to_move": turns[len(self.moves) % 2]}

    def _position(self) -> tictactoe.Position:
        board, mover = self.instance().values()
        marks = {mark: sum(1 << cell for cell, own in enumerate(board) if own == mark) for mark in "xo"}
        return tictactoe.Position(marks.pop(mover), *marks.values())


GAMES: dict[str, type[Game]] = {game.problem: game for game in (Nim, Hex, TicTacToe)}
