"""A picture of a tic-tac-toe board."""

from math import cos, pi, sin
from typing import Literal, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents import SMALL, Drawing, Figure, Label, Line, Point, Shape, rectangle
from gamegrader.generators.games.tictactoe.notation import CELLS

_CELL = 1.2
_MARGIN = 0.6


class TicTacToeBoard(Figure, kind="tictactoe"):
    board: str = Field(pattern=r"^[xo.]{9}$")
    to_move: Literal["x", "o"] = "x"
    play: tuple[str, ...] = Field((), max_length=9)
    """Moves drawn as numbered marks, `to_move` first."""

    @model_validator(mode="after")
    def check_play(self) -> Self:
        for name in self.play:
            if name not in CELLS or self.board[CELLS.index(name)] != "." or self.play.count(name) > 1:
                raise ValueError(f"{name} is not an empty cell")
        return self

    def description(self) -> str:
        facts = {
            mark.upper(): [name for name, sign in zip(CELLS, self.board, strict=True) if sign == mark]
            for mark in "xo"
        }
        facts[f"Then, {self.to_move.upper()} first"] = list(self.play)
        listed = [f"{title}: {', '.join(cells)}." for title, cells in facts.items() if cells]
        return " ".join(["A tic-tac-toe board, with a1 at the top left.", *listed])

    def drawing(self) -> Drawing:
        shapes: list[Shape] = []
        for index in range(3):
            shapes.append(Label(_at(-0.22, index + 0.5), "abc"[index], size=SMALL))
            shapes.append(Label(_at(index + 0.5, -0.22), str(index + 1), size=SMALL))
        for cell, sign in enumerate(self._signs()):
            row, col = cell // 3 + 0.5, cell % 3 + 0.5
            shapes.append(rectangle(_at(row, col), _CELL - 0.08, _CELL - 0.08, "board", raised=True))
            shapes += _mark(sign[0], row, col)
            if sign[1:]:
                shapes.append(Label(_at(row + 0.33, col + 0.36), sign[1:], "black", 0.65))
        return Drawing(*_at(3.1, 3.1), shapes)

    def sketch(self) -> str:
        signs = self._signs()
        rows = [(" ", *"abc"), *((str(row + 1), *signs[3 * row : 3 * row + 3]) for row in range(3))]
        return "\n".join("".join(sign.ljust(3) for sign in row).rstrip() for row in rows)

    def spots(self) -> dict[str, Point]:
        return {
            CELLS[cell]: _at(cell // 3 + 0.5, cell % 3 + 0.5)
            for cell, sign in enumerate(self._signs())
            if sign == "."
        }

    def _signs(self) -> list[str]:
        signs, turns = list(self.board.upper()), "XO" if self.to_move == "x" else "OX"
        for index, name in enumerate(self.play):
            signs[CELLS.index(name)] = f"{turns[index % 2]}{index + 1}"
        return signs


def _mark(sign: str, row: float, col: float) -> list[Line]:
    if sign == "X":
        strokes = ([_at(row - rise, col - 0.2), _at(row + rise, col + 0.2)] for rise in (-0.2, 0.2))
        return [Line(points, "thick", paint="blue") for points in strokes]
    ring = [_at(row + 0.23 * sin(step * pi / 16), col + 0.23 * cos(step * pi / 16)) for step in range(33)]
    return [Line(ring, "thick", paint="red")] if sign == "O" else []


def _at(row: float, col: float) -> Point:
    return _MARGIN + col * _CELL, _MARGIN + row * _CELL
