"""The problem types as cards, by family."""

from functools import cache
from inspect import getdoc
from pathlib import Path
from typing import NamedTuple

from gamegrader.generators import registry

PICTURES = Path(__file__).parent / "static" / "gallery"
_FAMILIES = {
    "Nim and impartial games": ("nim", "impartial"),
    "Hex and Y": ("hex", "y"),
    "Go": ("go",),
    "Trees and search": ("tree", "pns", "mcts", "tictactoe", "tiles"),
    "Matrix games and chance": ("matrix", "coins"),
    "Written by you": ("general",),
}


class Card(NamedTuple):
    name: str
    summary: str
    has_picture: bool


@cache
def cards(only_generated: bool) -> dict[str, list[Card]]:
    found: dict[str, list[Card]] = {title: [] for title in (*_FAMILIES, "Others")}
    for name, kind in registry.problem_types().items():
        if registry.generates(kind) or not only_generated:
            title = next(
                (title for title, own in _FAMILIES.items() if name.partition(".")[0] in own), "Others"
            )
            found[title].append(
                Card(name, (getdoc(kind) or "").partition("\n")[0], (PICTURES / f"{name}.svg").exists())
            )
    return {title: own for title, own in found.items() if own}
