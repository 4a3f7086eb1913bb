"""How an answer is given on paper by shading bubbles, and the text that a student's shading stands for."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gamegrader.generators.documents import Figure
from gamegrader.generators.notation.widgets import Widget

DIGITS = tuple("0123456789")
MOST_BUBBLES = 200

Picks = Sequence[Sequence[str]]
"""For each group, the options that are shaded."""


class Unclear(Exception):
    """The shading is no answer, so a person must look at it."""


class Shading(NamedTuple):
    """Groups of bubbles. Papers that have been printed store these fields, apart from the board."""

    kind: Literal["one", "several", "each", "number"]
    """One bubble of a group, any number of them, one in each of several groups, or a grid of digits."""
    groups: Sequence[Sequence[str]]
    """What each bubble stands for, as it would be typed."""
    labels: Sequence[str] = ()
    """Of the groups, for `each`."""
    around: Sequence[str] = ()
    """For `each`: the text before the first value, between each two, and after the last."""
    none: str = ""
    """For `several`: the option that says that there are none."""
    board: Figure | None = None
    """Options that are its spots are shaded on it."""

    def text(self, picks: Picks) -> str:
        """As the student would type it. With nothing shaded, it is empty."""
        if not any(picks):
            return ""
        if self.kind == "several":
            if self.none in picks[0] and picks[0][1:]:
                raise Unclear(f"“{self.none}” is shaded, and so is something else")
            return ", ".join(picks[0])
        if any(group[1:] for group in picks):
            raise Unclear("two are shaded where there should be one")
        chosen = ["".join(group) for group in picks]
        if self.kind == "number":
            return _number(chosen[0], chosen[1 : self._places + 1], chosen[self._places + 1 :])
        if not all(chosen):
            raise Unclear("some of it is left blank")
        around = self.around or ["", ""]
        return "".join(before + value for before, value in zip(around, [*chosen, ""], strict=True))

    def picks(self, values: Sequence[str]) -> Picks | None:
        """What to shade for an answer, given as its one value or its several. None if it does not fit."""
        if self.kind == "several":
            picks = [list(values) or [self.none]]
        elif self.kind != "number":
            picks = [[value] for value in values]
        elif number := re.fullmatch(r"(-?)([\d.]+)(?:/(\d+))?", values[0]):
            sign, top, bottom = number.groups("")
            spelt = (
                sign.ljust(1) + top.ljust(self._places) + bottom.ljust(len(self.groups) - 1 - self._places)
            )
            picks = [[each] if each != " " else [] for each in spelt]
        else:
            return None
        fits = len(picks) == len(self.groups) and all(map(set.issubset, map(set, picks), self.groups))
        return picks if fits else None

    @property
    def is_fraction(self) -> bool:
        return self.kind == "number" and "." in self.groups[1]

    @property
    def _places(self) -> int:
        return (len(self.groups) - 1) // (1 + self.is_fraction)


def whole_number(places: int = 4) -> Shading:
    """Its size is the same whatever the key, and the paper has a box for an answer that does not fit."""
    return Shading("number", [["-"], *[DIGITS] * places])


def fraction(places: int = 5) -> Shading:
    """A whole number or a decimal, over a denominator that may be left out."""
    return Shading("number", [["-"], *[(*DIGITS, ".")] * places, *[DIGITS] * places])


def of_widget(widget: Widget | None, figure: Figure | None) -> Shading | None:
    """The shading for a widget that only picks among things that are listed."""
    if not widget:
        return None
    none = widget.get("none", "")
    if widget["kind"] == "fields" and widget["choices"]:
        groups = [widget["choices"]] * len(widget["labels"])
        shading = Shading("each", groups, widget["labels"], widget["around"])
    elif widget["kind"] == "choices":
        shading = Shading("several", [[*widget["letters"], none]], none=none)
    elif widget["kind"] == "pick" and widget.get("mode") in ("one", "set") and "script" not in widget:
        typed: Mapping[str, str] = widget.get("typed", {})
        spots = [
            typed.get(name, name) for name in widget.get("spots", ()) if name not in widget.get("covers", ())
        ]
        # A tree's nodes have values in them, so its bubbles are set apart.
        board = figure if "first" in widget else None
        options = [
            *(spots if board else sorted(spots, key=lambda name: (len(name), name))),
            *widget.get("words", ()),
        ]
        kind: Literal["one", "several"] = "one" if widget["mode"] == "one" else "several"
        shading = Shading(kind, [[*options, *filter(None, [none])]], none=none, board=board)
    else:
        return None
    return shading if 0 < sum(map(len, shading.groups)) <= MOST_BUBBLES else None


def _number(sign: str, top: Sequence[str], bottom: Sequence[str]) -> str:
    above, below = ("".join(digit or " " for digit in digits).strip() for digits in (top, bottom))
    if not re.fullmatch(r"\d+" if below else r"\d*\.?\d+", above) or " " in below:
        raise Unclear("the digits have a gap, or make no number")
    return f"{sign}{above}/{below}" if below else sign + above
