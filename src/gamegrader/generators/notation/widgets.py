"""Descriptions of the widgets with which a student answers by clicking. A notation chooses its widget."""

from collections.abc import Callable, Sequence
from typing import Any

from gamegrader.generators.documents import Figure, to_svg

Widget = dict[str, Any]
"""JSON for the browser. It is given to the script `KIND.js`, or to `SCRIPT.js` if it has a `script`."""


def figure_widget(
    kind: str, figure: Figure | None, where: Callable[[str], bool] = bool, **settings: Any
) -> Widget | None:
    """A widget with a button on each spot whose name passes `where`, or None if the figure has no spots."""
    if not figure or not (spots := figure.spots()):
        return None
    drawing = figure.drawing()
    buttons = {name: point for name, point in spots.items() if where(name)}
    picture = {"svg": to_svg(figure), "size": [drawing.width, drawing.height], "spots": buttons}
    return {"kind": kind, **picture, **settings}


def board_widget(kind: str, board: Figure | None, **settings: Any) -> Widget | None:
    """A `figure_widget` that is also told who moves first, so that it can colour the stones."""
    return figure_widget(kind, board, first=getattr(board, "to_move", ""), **settings)


def fields_widget(labels: Sequence[str], around: Sequence[str], choices: Sequence[str] = ()) -> Widget:
    """A field for each label. `around` is the text before the first value, between each two, and after."""
    return {"kind": "fields", "labels": list(labels), "around": list(around), "choices": list(choices)}


def between_commas(count: int, opening: str = "", closing: str = "") -> list[str]:
    """The `around` of a list."""
    return [opening, *[", "] * (count - 1), closing]
