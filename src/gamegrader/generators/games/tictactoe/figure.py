"""A picture of a tic-tac-toe board."""

from typing import Literal, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents import SMALL, Drawing, Figure, Label, Line, Point, Shape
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
            shapes += (
                Label(_at(-0.25, index + 0.5), "abc"[index]),
                Label(_at(index + 0.5, -0.25), str(index + 1)),
            )
        for index in (1, 2):
            shapes += Line([_at(index, 0), _at(index, 3)]), Line([_at(0, index), _at(3, index)])
        for cell, sign in enumerate(self._signs()):
            row, col = divmod(cell, 3)
            if sign != ".":
                shapes.append(Label(_at(row + 0.5, col + 0.5), sign[0], size=1.4 if sign[1:] else 2.4))
            if sign[1:]:
                shapes.append(Label(_at(row + 0.68, col + 0.76), sign[1:], size=SMALL))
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


def _at(row: float, col: float) -> Point:
    return _MARGIN + col * _CELL, _MARGIN + row * _CELL
