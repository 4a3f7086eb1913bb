"""Where one item of a list ends. `0,4; 0,6`, `1 2/5, 3` and `0 1/2 1/2` each need a different cut."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from gamegrader.generators.notation.typed import Typed, Unreadable

Item = TypeVar("Item")

_BREAK = r"[;\n\t]|\band\b"
# A space beside an operator is inside an item, as in `1 - 1/4`; `1 -2` is two items.
_SPACE = r"(?<![-+*/^=≈ ]) +(?![*/^%=≈ ]|[-+] )"
_COMMA_AND_SPACE = r",(?!\d)|(?<!\d),"
_MIXED_NUMBER_GAP = r"(?:(?<=[1-9])|(?<=\d0)) \d+/\d"
_CUTS = (
    f"{_BREAK}|,",
    f"{_BREAK}|,|{_SPACE}",
    f"{_BREAK}|{_COMMA_AND_SPACE}",
    f"{_BREAK}|{_COMMA_AND_SPACE}|{_SPACE}",
    f"{_BREAK}|,|(?!{_MIXED_NUMBER_GAP}){_SPACE}",
)
_BULLET = r"(?m)^ *[-*•] +"


def read_items(typed: Typed, parse: Callable[[Typed], Item], length: int | None) -> list[Item]:
    """The way to cut the text that gives readable items, `length` of them if that is known."""
    if "\n" in typed.text and all(re.match(_BULLET, line) for line in typed.text.split("\n") if line):
        typed = typed.replace(_BULLET, "")
    readings: list[list[Item]] = []
    miscounts: list[int] = []
    faults: list[tuple[bool, int, Unreadable]] = []
    for cut, pieces in _cuttings(typed):
        try:
            # A list that is far too long is not worth reading.
            items = [parse(piece) for piece in pieces[: 2 * length if length else None]]
        except Unreadable as fault:
            faults.append((len(pieces) == length, fault.at, fault))
            continue
        if length is None or (length == len(pieces) and cut == _BREAK):
            return items
        if length == len(pieces):
            readings.append(items)
        miscounts.append(len(pieces))
    if any(reading != readings[0] for reading in readings):
        raise typed.unreadable("This can be read in two ways: put semicolons between the entries.")
    if readings:
        return readings[0]
    if miscounts and length:
        raise wrong_length(typed, miscounts[0], length)
    raise max(faults, key=lambda fault: fault[:2])[2]


def _cuttings(typed: Typed) -> Iterator[tuple[str, list[Typed]]]:
    texts, seen = [typed], set()
    while (inner := texts[0].unwrapped()) is not texts[0] and len(texts) < 3:
        texts.insert(0, inner)
    for text in texts:
        for cut in (_BREAK, *_CUTS) if ";" in text.text else _CUTS:
            pieces = _cut(text, cut)
            if (spelt := tuple(piece.text for piece in pieces)) not in seen:
                seen.add(spelt)
                yield cut, pieces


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
