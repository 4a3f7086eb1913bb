"""How these problem types appear in the gallery."""

from gamegrader.generators import GalleryEntry, Illustration
from gamegrader.generators.documents import Circle, Drawing, Label, Line, Paint, Shape, rectangle

_LINE = 0.6


def _y(line: float) -> float:
    return 0.45 + line * _LINE


def _bar(line: float, start: float, length: float, fill: Paint = "board", height: float = 0.22) -> Shape:
    """It stands for a line of words."""
    return rectangle((start + length / 2, _y(line)), length, height, fill)


def _box(line: float, start: float, length: float, text: str) -> list[Shape]:
    return [_bar(line, start, length, "marked", 0.5), Label((start + length / 2, _y(line)), text, "black")]


def _tick(line: float) -> list[Shape]:
    y = _y(line)
    return [
        _bar(line, 0.2, 0.44, "marked", 0.44),
        Line([(0.29, y), (0.39, y + 0.11), (0.56, y - 0.12)], "bold"),
    ]


def _option(line: int, length: float, is_right: bool = False) -> list[Shape]:
    dot = [Circle((0.4, _y(line)), 0.08, "black")] if is_right else []
    return [Circle((0.4, _y(line)), 0.19, "marked" if is_right else "white"), *dot, _bar(line, 0.85, length)]


def _card(words: str, *shapes: Shape) -> Illustration:
    return Illustration(words=words, picture=Drawing(4.4, _y(3) + 0.45, shapes))


_HEADING = _bar(0, 0.2, 4)
_DEF = Label((1.5, _y(0)), "def mex(values):", "black")

PICTURES = {
    "general.choice": _card(
        "Three choices.", _HEADING, *_option(1, 2), *_option(2, 2.8, True), *_option(3, 1.5)
    ),
    "general.code": _card(
        "A program.",
        _DEF,
        _bar(1, 0.7, 2.8),
        _bar(2, 1.2, 2.2),
        *_tick(3),
        Label((1.8, _y(3)), "8 tests pass", "black"),
    ),
    "general.code-blanks": _card(
        "Code with blanks.",
        _DEF,
        _bar(1, 0.7, 1),
        *_box(1, 1.9, 1.6, "?"),
        _bar(2, 1.2, 2.2),
        *_box(3, 0.7, 2, "?"),
    ),
    "general.declaration": _card(
        "A policy, accepted.",
        _HEADING,
        _bar(1, 0.2, 4),
        _bar(2, 0.2, 2.4),
        *_tick(3),
        Label((1.5, _y(3)), "I accept", "black"),
    ),
    "general.essay": _card(
        "A proof.",
        Label((0.65, _y(0)), "Proof.", "black"),
        _bar(0, 1.3, 2.9),
        _bar(1, 0.2, 4),
        _bar(2, 0.2, 4),
        _bar(3, 0.2, 2.2),
        _bar(3, 3.95, 0.25, "black", 0.25),
    ),
    "general.formula": _card(
        "A formula, with values.",
        *_box(0.3, 0.5, 1.5, "a = 7"),
        *_box(0.3, 2.4, 1.5, "b = 12"),
        Label((2.2, _y(2.2)), "√(a² + b²)", "black", 1.7),
    ),
    "general.order-lines": _card(
        "Lines, one out of place.",
        *_box(0, 0.2, 3.4, "1"),
        *_box(1, 0.8, 3.4, "3"),
        *_box(2, 0.2, 3.4, "2"),
        *_box(3, 0.2, 3.4, "4"),
    ),
    "general.parts": _card(
        "Two parts on the same numbers.",
        _HEADING,
        Label((0.4, _y(1.4)), "(a)", "black"),
        *_box(1.4, 0.9, 1.2, "7"),
        Label((0.4, _y(2.7)), "(b)", "black"),
        *_box(2.7, 0.9, 2.2, "2 × 7"),
    ),
    "general.short": _card("A one-word answer.", _HEADING, _bar(1, 0.2, 2.6), *_box(2.5, 0.2, 2.4, "Bouton")),
}
GALLERY = GalleryEntry("Written by you", PICTURES, position=60)
