"""Tic-tac-toe and Hex, as programs play them."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from gamegrader.generators.code import Program
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.player import programs
from gamegrader.generators.games.player.figures import BoardReplay, HexReplay, Move, TicTacToeReplay, written
from gamegrader.generators.games.player.game import DRAW, LOSS, WIN, Game, Position
from gamegrader.generators.games.player.mistakes import Mistake
from gamegrader.solvers import tictactoe
from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex import board as hex_board
from gamegrader.solvers.hex.distance import distance
from gamegrader.solvers.hex.search import Search

_RESULTS = {LOSS: "you win", DRAW: "a draw", WIN: "you lose"}


@dataclass(frozen=True)
class BoardGame(Game[Position]):
    """A start is the rows of a square board, with `/` between them."""

    size: int

    picture: ClassVar[type[BoardReplay]]
    numbers = "row", "col"
    usual_steps = 1_000_000

    @abstractmethod
    def bit(self, row: int, col: int) -> int: ...

    @abstractmethod
    def position(self, mine: int, theirs: int) -> Position: ...

    def read(self, start: str) -> Position:
        rows, signs = start.lower().replace("/", " ").split(), self.picture.signs
        if list(map(len, rows)) != [self.size] * self.size or not set("".join(rows)) <= {*signs, "."}:
            raise ValueError(f"write {self.size} rows of {self.size} cells, as in “{self.example()[0]}”")
        cells = [(rows[row][col], self.bit(row, col)) for row, col in self._cells]
        return self.position(*(sum(bit for held, bit in cells if held == sign) for sign in signs))

    def argument(self, position: Any) -> list[list[str]]:
        def sign(bit: int) -> str:
            mine, theirs = self.picture.signs
            return mine if position.mine & bit else theirs if position.theirs & bit else "."

        return [[sign(self.bit(row, col)) for col in range(self.size)] for row in range(self.size)]

    def why_illegal(self, position: Position, move: Move) -> str:
        if move in self._cells:
            return "That cell is taken."
        return f"That is off the board: rows and columns are numbered from 0 to {self.size - 1}."

    def confusions(self, position: Position, move: Move) -> Iterator[Mistake]:
        yield from super().confusions(position, move)
        if (move[0] - 1, move[1] - 1) in self.winning_moves(position):
            yield Mistake.COUNTS_FROM_ONE

    def repeats(self, move: Move, last: Move) -> bool:
        return False

    def in_words(self, move: Move) -> str:
        return "plays in row {}, column {}".format(*move)

    def interface(self, starts: tuple[str, ...]) -> str:
        mine, theirs = self.picture.signs
        return (
            f"- `position` is a list of {self.size} rows, from the top. Each is a list of {self.size} cells, "
            f"from the left: `'{mine}'` for yours, `'{theirs}'` for the solver's and `'.'` for an empty one. "
            f"At most {max(start.count('.') for start in starts)} are empty.\n"
            "- Return `(row, col)`, counted from 0, to play at `position[row][col]`."
        )

    def figure(self, start: str) -> BoardReplay:
        return self.picture(rows=tuple(map("".join, self.argument(self.read(start)))))

    def notation(self) -> Program:
        return Program(programs.BOARD_STARTER, programs.BOARD_AT_RANDOM)

    def method(self, start: str) -> Document:
        position = self.read(start)
        rows = []
        for move in self.moves(position):
            after = self.play(position, move)
            reply = written(self.reply(after, move)) if self.moves(after) else ""
            rows.append([written(move), reply, _RESULTS[self.value(after)]])
        return [
            "Search the game to its end. A position is winning if some move leaves the opponent a losing "
            "one. Stop at the first such move, and remember each position's result, since many orders of "
            "moves lead to it.",
            "In your first game, the search finds:",
            self.figure(start),
            Table(header=["Move", "Solver's reply", "With best play"], rows=rows),
        ]

    @cached_property
    def _cells(self) -> list[Move]:
        return [(row, col) for row in range(self.size) for col in range(self.size)]

    def _scattered(self, rng: Random, empty: int) -> str:
        """A board on which the solver has as many marks as the program, or one more."""
        (mine, theirs), marks = self.picture.signs, self.size**2 - empty
        cells = rng.sample(mine * (marks // 2) + theirs * (marks - marks // 2) + "." * empty, self.size**2)
        return "/".join("".join(cells[at : at + self.size]) for at in range(0, len(cells), self.size))


@dataclass(frozen=True)
class TicTacToe(BoardGame[tictactoe.Position]):
    size: int = 3

    picture = TicTacToeReplay

    def bit(self, row: int, col: int) -> int:
        return 1 << 3 * row + col

    def position(self, mine: int, theirs: int) -> tictactoe.Position:
        return tictactoe.Position(mine, theirs)

    def moves(self, position: tictactoe.Position) -> list[Move]:
        return [divmod(cell, 3) for cell in position.moves]

    def play(self, position: tictactoe.Position, move: Move) -> tictactoe.Position:
        return position.play(3 * move[0] + move[1])

    def value(self, position: tictactoe.Position) -> int:
        return tictactoe.value(position)

    def length(self, position: tictactoe.Position) -> int:
        return len(tictactoe.best_play(position))

    def random_start(self, rng: Random, options: Any) -> str:
        # With more empty cells, a plain minimax that copies its boards could run out of steps.
        return self._scattered(rng, rng.randint(5, 6))

    def rules(self) -> str:
        return (
            "Write a program that plays tic-tac-toe as X. Three in a row, column or diagonal wins. "
            "A draw earns nothing."
        )

    def example(self) -> tuple[str, Move]:
        return "xx./oo./...", (0, 2)

    def model(self) -> str:
        return programs.TICTACTOE


@dataclass(frozen=True)
class Hex(BoardGame[hex_board.Position]):
    picture = HexReplay

    def bit(self, row: int, col: int) -> int:
        return hex_board.board_of(self.size).cell(row, col)

    def position(self, mine: int, theirs: int) -> hex_board.Position:
        return hex_board.Position(hex_board.board_of(self.size), mine, theirs, Player.BLACK)

    def moves(self, position: hex_board.Position) -> list[Move]:
        return [] if position.is_over else list(map(position.board.place, each(position.empty)))

    def play(self, position: hex_board.Position, move: Move) -> hex_board.Position:
        return position.play(self.bit(*move))

    def value(self, position: hex_board.Position) -> int:
        return WIN if not position.is_over and self._search.prove(position).mover_wins else LOSS

    def length(self, position: hex_board.Position) -> int:
        winner = position.to_move if self.value(position) == WIN else position.to_move.opponent
        return distance(position.board, winner, position.stones(winner), position.empty) or 0

    def random_start(self, rng: Random, options: Any) -> str:
        most = min(options.empty, self.size**2 - 1)
        return self._scattered(rng, rng.randint(most - 2, most))

    def rules(self) -> str:
        return (
            f"Write a program that plays Hex as Black, on a {self.size}×{self.size} board. A move puts a "
            "stone on an empty cell. Black wins by joining the top and bottom rows, and White by joining "
            "the first and last columns. The cell `(r, c)` touches `(r, c-1)`, `(r, c+1)`, `(r-1, c)`, "
            "`(r+1, c)`, `(r-1, c+1)` and `(r+1, c-1)`."
        )

    def example(self) -> tuple[str, Move]:
        rows = [".b", *["wb"] * (self.size - 2), "w"]
        return "/".join(row.ljust(self.size, ".") for row in rows), (self.size - 1, 1)

    def model(self) -> str:
        return programs.HEX.format(size=self.size)

    @cached_property
    def _search(self) -> Search:
        return Search(hex_board.board_of(self.size))
