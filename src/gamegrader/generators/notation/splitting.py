"""Where one item of a list ends. `0,4; 0,6`, `1 2/5, 3` and `0 1/2 1/2` each need a different cut."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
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
    readings: list[list[Item]] = []
    faults: list[Unreadable] = []
    misfits: list[list[Typed]] = []
    for cut, pieces in _cuttings(without_bullets(typed)):
        if length not in (None, len(pieces)):
            misfits.append(pieces)
            continue
        try:
            readings.append([parse(piece) for piece in pieces])
        except Unreadable as fault:
            faults.append(fault)
            continue
        if length is None or cut == _BREAK:
            return readings[-1]
    if any(reading != readings[0] for reading in readings):
        raise typed.unreadable("This can be read in two ways: put semicolons between the entries.")
    if readings:
        return readings[0]
    misfit_faults = []
    for pieces in misfits:
        try:
            # A list that is far too long is not worth reading.
            for piece in pieces[: 2 * (length or 0)]:
                parse(piece)
        except Unreadable as fault:
            misfit_faults.append(fault)
        else:
            raise wrong_length(typed, len(pieces), length or 0)
    raise max(faults or misfit_faults, key=lambda fault: fault.at)


def without_bullets(typed: Typed) -> Typed:
    lines = typed.text.split("\n")
    is_bulleted = len(lines) > 1 and all(re.match(_BULLET, line) for line in lines if line)
    return typed.replace(_BULLET, "") if is_bulleted else typed


def _cuttings(typed: Typed) -> Iterator[tuple[str, list[Typed]]]:
    texts, seen = [typed], set()
    while (inner := texts[0].unwrapped()) is not texts[0] and len(texts) < 3:
        texts.insert(0, inner)
    for text in texts:
        depths, tried = text.depths(), []
        for cut in (_BREAK, *_CUTS) if ";" in text.text else _CUTS:
            gaps = [match.span() for match in re.finditer(cut, text.text) if not depths[match.start()]]
            if gaps in tried:
                continue
            tried.append(gaps)
            pieces = _between(text, gaps)
            if (spelt := tuple(piece.text for piece in pieces)) not in seen:
                seen.add(spelt)
                yield cut, pieces


def wrong_length(typed: Typed, found: int, length: int) -> Unreadable:
    return typed.unreadable(
        f"This needs {length} entries, and there {'is' if found == 1 else 'are'} {found}."
    )


def _between(typed: Typed, gaps: list[tuple[int, int]]) -> list[Typed]:
    pieces = (
        typed[start:stop].strip() for (_, start), (stop, _) in pairwise([(0, 0), *gaps, (len(typed.text), 0)])
    )
    return [piece for piece in pieces if piece.text]
