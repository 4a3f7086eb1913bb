"""The entries of a list: where each ends, and where its label says that it belongs.

`0,4; 0,6`, `1 2/5, 3` and `0 1/2 1/2` each need a different cut.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from gamegrader.generators.notation.combinators import starting_like
from gamegrader.generators.notation.literals import MAX_ENTRIES
from gamegrader.generators.notation.reader import Match, Reader, Rule, Unreadable, likeliest

Cut = tuple[frozenset[str], Match]
"""The kinds of separator in a list, and its entries."""


def is_bulleted(reader: Reader, at: int) -> list[Match]:
    return [Match(at)] * (
        len(reader.lines) > 1
        and all(
            reader.tokens[start].text in "-*" and reader.tokens[start + 1].space for start in reader.lines
        )
    )


def wrong_length(length: int | None, count: int) -> Unreadable:
    return Unreadable(f"This needs {length} entries, and there {'is' if count == 1 else 'are'} {count}.")


def cuts(entry: Rule, between: Rule, length: int | None) -> Rule:
    """Entries for as long as there are any, as a tuple. `length` settles where to cut, if it is known."""

    def match(reader: Reader, at: int) -> list[Match]:
        matches = []
        for end, ways in _all_cuts(reader, at, entry, between, length).items():
            if fitting := [(kinds, way) for kinds, way in ways if length in (None, len(way.values))]:
                matches += _rivals(fitting, length)
            else:
                count = len(min((way for _, way in ways), key=lambda way: way.doubt).values)
                reader.refuse(wrong_length(length, count).reason, reader.tokens[at].start, end)
        return matches

    return starting_like(entry, match)


def _all_cuts(
    reader: Reader, at: int, entry: Rule, between: Rule, length: int | None
) -> dict[int, list[Cut]]:
    """For each place where the list may end, the ways to cut it."""
    waiting: dict[int, dict[tuple[frozenset[str], int], list[Match]]] = {}
    ends: dict[int, list[Cut]] = {}

    def extend(kinds: frozenset[str], before: Match, start: int) -> int:
        for way in map(before.then, entries := entry(reader, start)):
            if len(way.values) > MAX_ENTRIES:
                raise Unreadable(f"A list may have {MAX_ENTRIES:,} entries at most.")
            size = min(len(way.values), length + 1) if length else 0
            waiting.setdefault(way.end, {}).setdefault((kinds, size), []).append(way)
        reader.spend(len(entries))
        return len(entries)

    extend(frozenset(), Match(at), at)
    while waiting:
        gaps = between(reader, end := min(waiting))
        for (kinds, _), matches in waiting.pop(end).items():
            for way in likeliest(matches):
                if not sum(extend(kinds | {*gap.values}, way.then(gap.giving()), gap.end) for gap in gaps):
                    ends.setdefault(end, []).append((kinds, way))
    return ends


def _rivals(ways: list[Cut], length: int | None) -> list[Match]:
    """The plainest cut, and each other that someone could have meant."""
    if len(ways) == 1:
        return [ways[0][1].giving(ways[0][1].values)]

    def rank(cut: Cut) -> tuple[int, int]:
        return cut[1].doubt, len(cut[0]) or 1

    # Between semicolons, a comma is a decimal mark.
    ways = sorted([cut for cut in ways if cut[0] == {";"}] or ways, key=rank)
    usual, best = ways[0]
    rivals = [
        way
        for kinds, way in ways
        if rank((kinds, way)) == rank(ways[0])
        or (way.left_out == best.left_out and kinds != usual and (length or set() < kinds < usual))
    ]
    return likeliest([Match(way.end, (way.values,), way.left_out, best.doubt) for way in rivals])


class Entry(NamedTuple):
    label: Any
    value: Any
    at: int = 0


def as_entries(at: int, *parts: Any) -> list[Entry]:
    """Several labels may share the value."""
    return [Entry(label, parts[-1], at) for label in parts[:-1]]


def are_several(labels: Sequence[Any], *_: Any) -> bool:
    return len(labels) > 1


def paired(labels: Sequence[Any], values: Sequence[Any]) -> tuple[Entry, ...]:
    if len(labels) != len(values):
        raise wrong_length(len(labels), len(values))
    return tuple(map(Entry, labels, values))


def by_label(entries: Iterable[Entry], name: str = "{}") -> dict[Any, Any]:
    values: dict[Any, Any] = {}
    for label, value, at in entries:
        if label in values:
            raise Unreadable(f"{name.format(label)} is given twice.", at)
        values[label] = value
    return values


def in_order(entries: Sequence[Entry], length: int | None = None) -> tuple[Any, ...]:
    """A label is a series and a rank. Letters may start anywhere, and numbers at 0 or 1."""
    ordered = sorted(entries, key=lambda entry: entry.label)
    series, first = ordered[0].label
    for place, entry in enumerate(ordered):
        if entry.label != (series, first + place) or (first > 1 and series != "letters"):
            raise Unreadable("These labels do not say which entry is which. Number them from 1.", entry.at)
    if length not in (None, len(ordered)):
        raise wrong_length(length, len(ordered))
    return tuple(entry.value for entry in ordered)
