"""A picture of a Go board."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from textwrap import wrap
from typing import Annotated, Self

from pydantic import Field, model_validator

from gamegrader.generators.documents import (
    SMALL,
    Circle,
    Colour,
    Drawing,
    Figure,
    Label,
    Line,
    Paint,
    Point,
    Shape,
    rectangle,
    text_width,
)
from gamegrader.generators.notation import cell_name, cell_place
from gamegrader.solvers.go.rules import PASS, Board, Fault, Player, Points, Position, board_of, each

_MARGIN = 1.1
_STONE = 0.47
_STAR_LINES = {9: (2, 6), 13: (3, 9), 19: (3, 9, 15)}
_NOTE_HEIGHT = 0.4
_NOTE_CHARACTERS = 38


class GoBoard(Figure, kind="go"):
    """As in Go books, a point shows the first stone that stood on it, and notes tell the rest."""

    rows: int = Field(ge=1, le=19)
    cols: int = Field(ge=1, le=19)
    black: Sequence[str] = ()
    white: Sequence[str] = ()
    to_move: Colour = "black"
    play: Sequence[str] = Field((), max_length=999)
    """Points and passes, drawn as numbered stones, `to_move` first."""
    marked: Sequence[str] = ()
    labels: Mapping[str, Annotated[str, Field(max_length=3)]] = {}
    """A few characters on a point. A numbered stone shows its number instead."""

    @model_validator(mode="after")
    def check_points(self) -> Self:
        names, played = set(self._names(self._board.points)), [name for name in self.play if name != "pass"]
        for name in (*self.black, *self.white, *played, *self.marked, *self.labels):
            if name not in names:
                raise ValueError(f"{name} is not a point of the board")
            if name in self.black and name in self.white:
                raise ValueError(f"{name} has two stones")
        self._notes()
        return self

    def description(self) -> str:
        facts = {"Black": self.black, "White": self.white, "Marked": self.marked}
        facts[f"Then, {self.to_move.title()} first"] = self.play
        for name, text in self.labels.items():
            facts[f"Labelled {text}"] = [*facts.get(f"Labelled {text}", ()), name]
        listed = [f"{title}: {', '.join(names)}." for title, names in facts.items() if names]
        return " ".join([f"A {self.rows}×{self.cols} Go board.", *listed])

    def drawing(self) -> Drawing:
        last_row, last_col, notes = self.rows - 1, self.cols - 1, self._note_lines()
        middle = _at(last_row / 2 - 0.2, last_col / 2 - 0.2)
        shapes: list[Shape] = [rectangle(middle, last_col + 1.7, last_row + 1.7, "board", raised=True)]
        for row in range(self.rows):
            shapes.append(Label(_at(row, -0.76), str(row + 1), "black", SMALL))
            shapes.append(Line([_at(row, 0), _at(row, last_col)], paint="black"))
        for col in range(self.cols):
            shapes.append(Label(_at(-0.76, col), ascii_lowercase[col], "black", SMALL))
            shapes.append(Line([_at(0, col), _at(last_row, col)], paint="black"))
        stars = _STAR_LINES.get(self.rows, ()) if self.rows == self.cols else ()
        shapes += [Circle(_at(row, col), 0.07, "black") for row in stars for col in stars]
        shown = self._shown()
        for name in self._names(self._board.points):
            shapes += self._point(name, *shown.get(name, (None, self.labels.get(name, ""))))
        right, bottom = _at(last_row + 0.7, last_col + 0.7)
        width = max([right, *(0.9 * text_width(line, SMALL) for line in notes)])
        for index, line in enumerate(notes):
            shapes.append(Label((width / 2, bottom + (index + 0.5) * _NOTE_HEIGHT), line, size=SMALL))
        # The board is centred over notes that are wider than it.
        shift, drawn = (width - right) / 2, len(shapes) - len(notes)
        shapes[:drawn] = [_shifted(shape, shift) for shape in shapes[:drawn]]
        return Drawing(width, bottom + len(notes) * _NOTE_HEIGHT + 0.05, shapes)

    def sketch(self) -> str:
        signs = dict.fromkeys(self.marked, "*") | dict(self.labels)
        for name, (colour, text) in self._shown().items():
            signs[name] = colour[0].upper() + (text or ("*" if name in self.marked else ""))
        lines = ["    " + "".join(letter.ljust(5) for letter in ascii_lowercase[: self.cols])]
        for row in range(self.rows):
            points = "".join(signs.get(cell_name(row, col), ".").ljust(5) for col in range(self.cols))
            lines.append(f"{row + 1:>2}  {points}")
        return "\n".join(line.rstrip() for line in [*lines, *self._note_lines()])

    def spots(self) -> dict[str, Point]:
        """Points with stones too, since a capture may empty them."""
        return {name: _at(*cell_place(name)) for name in self._names(self._board.points)}

    def after(self, moves: int) -> Figure:
        """The board as it then stands, without what has been captured."""
        position = Position(
            self._board, ((self._points(self.black), self._points(self.white)),), Player[self.to_move.upper()]
        )
        played = self.play[: max(moves, 0)]
        for name in played:
            position = position.play(PASS if name == "pass" else self._points([name]))._replace(passes=0)
        black, white = map(self._names, position.stones)
        numbers = {name: str(number) for number, name in enumerate(played, 1) if name in (*black, *white)}
        return GoBoard(rows=self.rows, cols=self.cols, black=black, white=white, labels=numbers)

    @property
    def _board(self) -> Board:
        return board_of(self.rows, self.cols)

    def _points(self, names: Iterable[str]) -> Points:
        return sum({self._board.point(*cell_place(name)) for name in names})

    def _names(self, points: Points) -> list[str]:
        return [cell_name(*self._board.place(point)) for point in each(points)]

    def _point(self, name: str, stone: Colour | None, text: str) -> list[Shape]:
        centre = _at(*cell_place(name))
        contrast: Paint = "white" if stone == "black" else "black"
        shapes: list[Shape] = [Circle(centre, _STONE, stone, raised=True)] if stone else []
        if name in self.marked and not (stone and text):
            shapes.append(rectangle(centre, 0.5, 0.5, "marked"))
            # Colour is lost in print.
            shapes += [] if text else [Circle(centre, 0.1, "black")]
        elif text and not stone:
            shapes.append(rectangle(centre, max(0.5, text_width(text)), 0.5, "board"))
        elif not stone and 1 in (self.rows, self.cols):
            shapes.append(Circle(centre, 0.06, "black"))
        return [*shapes, Label(centre, text, contrast)] if text else shapes

    def _shown(self) -> dict[str, tuple[Colour, str]]:
        """The stone drawn on each point, and what is written on it."""
        turns: list[Colour] = ["black", "white"] if self.to_move == "black" else ["white", "black"]
        shown: dict[str, tuple[Colour, str]] = {
            name: ("black", self.labels.get(name, "")) for name in self.black
        }
        shown |= {name: ("white", self.labels.get(name, "")) for name in self.white}
        for index, name in enumerate(self.play):
            if name != "pass":
                shown.setdefault(name, (turns[index % 2], str(index + 1)))
        return shown

    def _notes(self) -> list[str]:
        stones = self._points(self.black), self._points(self.white)
        position, notes = Position(self._board, (stones,), Player[self.to_move.upper()]), []
        for number, name in enumerate(self.play, 1):
            move = PASS if name == "pass" else self._points([name])
            # A repetition may be just what the picture is meant to show.
            if (fault := position.fault(move)) in (Fault.OCCUPIED, Fault.SUICIDE):
                cause = "is on a stone" if fault is Fault.OCCUPIED else "is suicide"
                raise ValueError(f"move {number}, {name}, {cause}")
            facts, first = [], self.play.index(name) + 1
            if move == PASS:
                facts.append("is a pass")
            elif name in self.black or name in self.white:
                facts.append(f"at {name}")
            elif first < number:
                facts.append(f"at {first}")
            if move and (captured := position.captures(move)):
                facts.append(f"takes {' '.join(self._names(captured))}")
            notes += [" ".join([str(number), *facts])] if facts else []
            position = position.play(move)._replace(passes=0)
        return notes

    def _note_lines(self) -> list[str]:
        """A line breaks between notes, and within one only if it is too long."""
        text = "; ".join(note.replace(" ", "_") for note in self._notes())
        return [line.replace("_", " ") for line in wrap(text, max(_NOTE_CHARACTERS, 6 * self.cols))]


def _at(row: float, col: float) -> Point:
    return _MARGIN + col, _MARGIN + row


def _shifted(shape: Shape, right: float) -> Shape:
    if isinstance(shape, Circle | Label):
        return shape._replace(centre=(shape.centre[0] + right, shape.centre[1]))
    return shape._replace(points=[(x + right, y) for x, y in shape.points])
