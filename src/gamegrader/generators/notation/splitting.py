"""Where one item of a list ends. `0,4; 0,6`, `1 2/5, 3` and `0 1/2 1/2` each need a different cut."""

import re
from collections.abc import Callable
from typing import TypeVar

from gamegrader.generators.notation.typed import Typed, Unreadable

Item = TypeVar("Item")

_BREAK = r"[;\n\t]|\band\b"
# A space beside an operator is inside an item, as in `1 - 1/4`; `1 -2` is two items.
_SPACE = r"(?<![-+*/^ ]) +(?![*/^% ]|[-+] )"
_COMMA_AND_SPACE = r",(?!\d)|(?<!\d),"
_SPACE_OUTSIDE_MIXED_NUMBER = rf"(?!(?<=\d) \d+/\d)(?:{_SPACE})"
_CUTS = (
    f"{_BREAK}|,",
    f"{_BREAK}|,|{_SPACE}",
    f"{_BREAK}|{_COMMA_AND_SPACE}",
    f"{_BREAK}|{_COMMA_AND_SPACE}|{_SPACE}",
    f"{_BREAK}|,|{_SPACE_OUTSIDE_MIXED_NUMBER}",
)


def read_items(typed: Typed, parse: Callable[[Typed], Item], length: int | None) -> list[Item]:
    """The first way to cut the text that gives readable items, `length` of them if that is known."""
    texts = [typed]
    while (inner := texts[0].unwrapped()) is not texts[0] and len(texts) < 3:
        texts.insert(0, inner)
    counted: list[Item] | None = None
    faults: list[tuple[bool, int, Unreadable]] = []
    for text in texts:
        for cut in (_BREAK, *_CUTS) if ";" in text.text else _CUTS:
            pieces = _cut(text, cut)
            try:
                items = [parse(piece) for piece in pieces]
            except Unreadable as fault:
                faults.append((len(pieces) == length, fault.at, fault))
                continue
            if length in (None, len(items)):
                return items
            counted = items if counted is None else counted
    if counted is not None and length is not None:
        raise wrong_length(typed, len(counted), length)
    raise max(faults, key=lambda fault: fault[:2])[2]


def wrong_length(typed: Typed, found: int, length: int) -> Unreadable:
    return typed.unreadable(
        f"This needs {length} entries, and there {'is' if found == 1 else 'are'} {found}."
    )


def _cut(typed: Typed, separator: str) -> list[Typed]:
    depths, pieces, start = typed.depths(), [], 0
    for match in re.finditer(separator, typed.text):
        if not depths[match.start()]:
            pieces.append(typed[start : match.start()].strip())
            start = match.end()
    return [piece for piece in (*pieces, typed[start:].strip()) if piece.text]
