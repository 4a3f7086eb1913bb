"""Pictures of a game between a program and the solver. Moves are written as the program gives them."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from math import cos, pi, sin
from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from gamegrader.generators.documents import (
    SMALL,
    Circle,
    Drawing,
    Figure,
    Label,
    Line,
    Paint,
    Point,
    Shape,
    element_type,
)
from gamegrader.generators.notation import cell_name

Move = tuple[int, ...]
"""The one or two numbers that a program returns."""
WrittenMove = Annotated[str, Field(pattern=r"^([0-9]{1,3}|\([0-9]{1,3}, [0-9]{1,3}\))$")]

MOST_PILES, MOST_STONES, LARGEST_BOARD = 6, 100, 5

_PLAYERS = "Your program", "The solver"
_NARROWEST, _LINE, _LEGEND = 4.3, 0.5, 1.8
_LOWEST = 2
"""A page puts a lower figure above the editor, where a replay would be out of sight."""
_STONE, _GROUP_GAP, _PILE_GAP = 0.56, 0.14, 0.25


def written(move: Move) -> str:
    return str(move if len(move) > 1 else move[0])


def _numbers(move: str) -> Move:
    return tuple(map(int, re.findall(r"\d+", move)))


class Replay(Figure):
    """A start and the moves since, of which the program's are the first, third and so on."""

    play: tuple[WrittenMove, ...] = Field((), max_length=2 * MOST_STONES)
    thrown: int | None = Field(None, ge=1)
    """The number of the move that threw the win away."""
    better: WrittenMove | None = None
    """A move that would have kept it."""

    radius: ClassVar[float]
    """Of the outline round a move."""
    sides: ClassVar[int] = 24

    @abstractmethod
    def start_in_words(self) -> str: ...

    @abstractmethod
    def board(self) -> Drawing: ...

    @abstractmethod
    def board_sketch(self) -> str: ...

    @abstractmethod
    def places(self, earlier: Sequence[str], move: str) -> list[Point]:
        """Where the stones are that a move takes or adds. Raises ValueError if it cannot be made."""

    @model_validator(mode="after")
    def check_moves(self) -> Self:
        for turn, move in enumerate(self.play):
            self.places(self.play[:turn], move)
        if self.thrown and self.better:
            self.places(self.play[: self.thrown - 1], self.better)
        return self

    def description(self) -> str:
        moves = (f"{self._caption(number)}." for number in range(1, len(self.play) + 1))
        return " ".join([self.start_in_words(), *moves, *(f"{words}." for words, _, _ in self._remarks())])

    def sketch(self) -> str:
        moves = map(self._caption, range(1, len(self.play) + 1))
        return "\n".join([self.board_sketch(), *moves, *(words for words, _, _ in self._remarks())])

    def drawing(self) -> Drawing:
        """Captions have room kept for them, so that the board stays still as the game is played."""
        board = self.board()
        shapes, width = list(board.shapes), max(board.width, _NARROWEST if self.thrown or self.play else 0)
        y = board.height + _LINE / 2
        if self.play:
            shapes.append(Label((width / 2, y), self._caption(len(self.play)), size=SMALL))
        for line, (words, move, paint) in enumerate(self._remarks(), 1):
            assert self.thrown
            # One stone may have both outlines.
            radius = self.radius + (0 if paint == "red" else 0.04)
            places = self.places(self.play[: self.thrown - 1], move)
            shapes += [self._outline(at, radius, paint) for at in places]
            shapes.append(self._outline((width / 2 - _LEGEND, y + line * _LINE), 0.13, paint))
            shapes.append(Label((width / 2, y + line * _LINE), words, size=SMALL))
        return Drawing(width, board.height + _LINE * (3 if self.thrown else 1), shapes)

    def _caption(self, number: int) -> str:
        move = self.play[number - 1]
        return f"{number}. {_PLAYERS[1 - number % 2]} {'takes' if move.isdigit() else 'plays'} {move}"

    def _remarks(self) -> Iterator[tuple[str, str, Paint]]:
        """Each move that is outlined, once the game has come that far."""
        if self.thrown and self.thrown <= len(self.play):
            yield f"Move {self.thrown} threw it away", self.play[self.thrown - 1], "red"
            if better := self.better:
                yield f"{'Taking ' * better.isdigit()}{better} wins instead", better, "marked"

    def _outline(self, centre: Point, radius: float, paint: Paint) -> Line:
        """It overlaps itself, so that its ends leave no notch."""
        reach = radius / cos(pi / self.sides)
        angles = ((2 * corner + 1) * pi / self.sides for corner in range(self.sides + 2))
        return Line(
            [(centre[0] + reach * cos(a), centre[1] + reach * sin(a)) for a in angles], "bold", paint=paint
        )


class PilesReplay(Replay, kind="piles-replay"):
    """Each pile is a row. A stone that has been taken leaves the number of the move that took it."""

    sizes: tuple[Annotated[int, Field(ge=0, le=MOST_STONES)], ...] = Field(
        min_length=1, max_length=MOST_PILES
    )

    radius = 0.235

    def start_in_words(self) -> str:
        return f"{'Piles' if self.sizes[1:] else 'A pile'} of {', '.join(map(str, self.sizes))} stones."

    def board(self) -> Drawing:
        shapes: list[Shape] = []
        for pile, left in enumerate(self._left(self.play)):
            y = self._place(pile, 0)[1]
            if self.sizes[1:]:
                shapes.append(Label((0.5, y), f"pile {pile}", size=SMALL))
            shapes.append(Label((self._margin - 0.3, y), str(left)))
            shapes += [Circle(self._place(pile, stone), 0.23, "blue", raised=True) for stone in range(left)]
        for turn, move in enumerate(self.play):
            for at in self.places(self.play[:turn], move):
                shapes.append(Circle(at, 0.21, "white" if turn % 2 else "board"))
                shapes.append(Label(at, str(turn + 1), "black", 0.7))
        right = self._place(0, min(max(*self.sizes, 1), self._across) - 1)[0]
        bottom = self._place(len(self.sizes) - 1, max(self.sizes[-1] - 1, 0))[1]
        return Drawing(right + _STONE, max(bottom + _STONE, _LOWEST), shapes)

    def board_sketch(self) -> str:
        return "\n".join(f"{size:>3} {'o' * size}".rstrip() for size in self.sizes)

    def places(self, earlier: Sequence[str], move: str) -> list[Point]:
        (pile, take), left = self._taken(move), self._left(earlier)
        if pile >= len(left) or not 1 <= take <= left[pile]:
            raise ValueError(f"{move} takes stones that are not there")
        return [self._place(pile, stone) for stone in range(left[pile] - take, left[pile])]

    @property
    def _across(self) -> int:
        return 15 if self.sizes[1:] else 10

    @property
    def _margin(self) -> float:
        return 1.7 if self.sizes[1:] else 0.8

    def _place(self, pile: int, stone: int) -> Point:
        row, col = divmod(stone, self._across)
        row += sum(max(-(-size // self._across), 1) for size in self.sizes[:pile])
        return self._margin + (col + 0.5) * _STONE + col // 5 * _GROUP_GAP, (
            row + 0.7
        ) * _STONE + pile * _PILE_GAP

    def _left(self, moves: Sequence[str]) -> list[int]:
        left = list(self.sizes)
        for pile, take in map(self._taken, moves):
            left[pile] -= take
        return left

    def _taken(self, move: str) -> Move:
        """A single number takes from the first pile."""
        return (0, *_numbers(move))[-2:]


class BoardReplay(Replay):
    """The game's own figure, with its rows and columns numbered from 0."""

    rows: tuple[str, ...]

    title: ClassVar[str]
    signs: ClassVar[tuple[str, str]]
    """What stands for the program's cells, and for the solver's."""
    slant: ClassVar[str] = ""

    @abstractmethod
    def own_figure(self, play: list[str]) -> object:
        """It is found by its kind, since no game imports another."""

    @field_validator("rows")
    @classmethod
    def check_rows(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        if set(map(len, rows)) != {len(rows)} or set("".join(rows)) - {*cls.signs, "."}:
            raise ValueError(f"the rows must make a square of “{'”, “'.join(cls.signs)}” and “.”")
        return rows

    def start_in_words(self) -> str:
        mine, theirs = (", ".join(map(written, self._cells(sign))) or "nothing" for sign in self.signs)
        size = len(self.rows)
        return f"A {size}×{size} {self.title} board. Your program has {mine}. The solver has {theirs}."

    def board(self) -> Drawing:
        from_zero = {name: str(n) for n in range(len(self.rows)) for name in ("abcde"[n], str(n + 1))}
        # Before the first move, the only labels are those of the rows and columns.
        labels = (shape for shape in self._figure(()).drawing().shapes if isinstance(shape, Label))
        renamed = {label: label._replace(text=from_zero[label.text]) for label in labels}
        drawing = self._figure(self.play).drawing()
        shapes = [renamed.get(it, it) if isinstance(it, Label) else it for it in drawing.shapes]
        return drawing._replace(shapes=shapes)

    def board_sketch(self) -> str:
        rows = (f"{self.slant * at}{at} {' '.join(row)}" for at, row in enumerate(self.rows))
        return "\n".join([f"  {' '.join(map(str, range(len(self.rows))))}", *rows])

    def places(self, earlier: Sequence[str], move: str) -> list[Point]:
        if _numbers(move) not in set(self._cells(".")) - set(map(_numbers, earlier)):
            raise ValueError(f"{move} is not an empty cell")
        return [self._figure(()).spots()[cell_name(*_numbers(move))]]

    def _cells(self, sign: str) -> list[Move]:
        return [(r, c) for r, row in enumerate(self.rows) for c, held in enumerate(row) if held == sign]

    def _figure(self, play: Sequence[str]) -> Figure:
        figure = self.own_figure([cell_name(*_numbers(move)) for move in play])
        assert isinstance(figure, Figure)
        return figure


class TicTacToeReplay(BoardReplay, kind="tictactoe-replay"):
    rows: tuple[str, ...] = Field(min_length=3, max_length=3)

    title, signs = "tic-tac-toe", ("x", "o")
    # A ring would look like an O.
    radius, sides = 0.53, 4

    def own_figure(self, play: list[str]) -> object:
        return element_type("tictactoe").model_validate({"board": "".join(self.rows), "play": play})


class HexReplay(BoardReplay, kind="hex-replay"):
    rows: tuple[str, ...] = Field(min_length=3, max_length=LARGEST_BOARD)

    title, signs, slant = "Hex", ("b", "w"), " "
    radius = 0.44

    def own_figure(self, play: list[str]) -> object:
        black, white = ([cell_name(*cell) for cell in self._cells(sign)] for sign in self.signs)
        fields = {"size": len(self.rows), "black": black, "white": white, "play": play}
        return element_type("hex").model_validate(fields)
