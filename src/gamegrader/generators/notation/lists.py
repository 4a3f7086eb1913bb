"""Lists, sets and labelled values of any other notation, and an answer that may be none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Generic

from gamegrader.generators.documents import Document
from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.entries import Entry, by_label
from gamegrader.generators.notation.numbers import Number, Numeric
from gamegrader.generators.notation.plain import NotPlain, plain_list, plain_match
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.rounding import as_probabilities
from gamegrader.generators.notation.widgets import Widget, between_commas, fields_widget


@dataclass(frozen=True)
class _Of(Generic[Value]):
    item: Notation[Value]

    syntax: ClassVar[str] = r"""
        guarded: item.guarded | none
        qualifiers: item.qualifiers
        another: item.entries
        # An entry that cannot be taken for anything else may have idle words round it, and a remark.
        among_words(x): x
            | idle(kept)* &item.guarded x (idle(kept) | remark(item.guarded, qualifiers, another)){6}
    """

    @property
    def _fits_in_fields(self) -> bool:
        """An empty field is written as `_`, which must not be read as an entry."""
        return isinstance(self.item, Numeric) or bool(self.item.choices)


@dataclass(frozen=True)
class ListOf(_Of[Value], Notation[tuple[Value, ...]]):
    length: int | None = None
    """Only a length that the statement shows: checking any other would reveal the key."""

    syntax = r"""
        value: in_turn
        in_turn: (!when(length) none | when(length) item "each|for each|for all") -> _each
            / (listed(entry, "then") | headed(label, item)) (=> length) -> in_order
            / list_of(among_words(item.entries), length, then)
        entry: labelled(label, is, item) | here rank(numbering) "\t"? among_words(item) -> as_entries
        # In a list of cells, `a1` is an entry and no label.
        label: !item.guarded (place | "p|pr|prob" bracketed(place)) "*"?
        place: rank("the"? (ordinal | meanings(ends)) noun? | noun? ("#"? integer | roman) | noun spelt)
            | letter tight index -> collected | (rare(letter) | "1 -" letter (=> 1)) -> _lettered
        noun: "row|column|col|entry|item|value|move|step|strategy|option|choice|player|pile|heap|number"
        qualifiers: item.qualifiers | side | ordinal !"player|player's" | "(" word index? "," word
    """

    @property
    def form(self) -> str:
        return f"{f'a list of {self.length}, ' if self.length else ''}in order: {self.item.plural_form}"

    @property
    def ends(self) -> dict[str, int]:
        """The places that have names."""
        last = dict.fromkeys(("bottom", "down", "lower", "right", "last"), self.length) if self.length else {}
        middle = dict.fromkeys(("middle", "centre", "center"), 2) if self.length == 3 else {}
        return dict.fromkeys(("top", "up", "upper", "left"), 1) | last | middle

    def read_plain(self, text: str) -> tuple[Value, ...]:
        entries = plain_list(text)
        if self.length not in (None, len(entries)):
            raise NotPlain
        return tuple(map(self.item.read_plain_entry, entries))

    def _each(self, *each: Value) -> tuple[Value, ...]:
        return each * (self.length or 0)

    def _lettered(self, letter: str, after: int = 0) -> tuple[str, int]:
        return "letters", ord(letter) + after

    def write(self, value: Sequence[Value]) -> str:
        return f"({', '.join(map(self.item.write, value))})" if value else "none"

    def snapped(self, given: tuple[Value, ...], key: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(map(self.item.snapped, given, key)) if len(given) == len(key) else given

    def variants(self, given: tuple[Value, ...]) -> Iterator[tuple[Any, ...]]:
        return as_probabilities(given) if isinstance(self.item, Number) else super().variants(given)

    def guess(self, rng: Random) -> tuple[Value, ...]:
        return tuple(self.item.guess(rng) for _ in range(self.length or rng.randint(1, 3)))

    def widget(self, statement: Document) -> Widget | None:
        if self.length and self._fits_in_fields:
            places = [str(place + 1) for place in range(self.length)]
            return fields_widget(places, between_commas(self.length, "(", ")"), self.item.choices)
        return _picking_several(self.item.widget(statement), mode="list")


@dataclass(frozen=True)
class SetOf(_Of[Value], Notation[frozenset[Value]]):
    among: Sequence[Value] = field(default=(), kw_only=True)
    """All that could be listed, where the statement shows that. Each then has a button, and a bubble."""

    syntax = 'value: (none / listed(drop(numbering)? among_words(item.entries), "or|and/or")) -> frozenset'

    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, separated by commas, or “none”"

    def read_plain(self, text: str) -> frozenset[Value]:
        return frozenset(() if text == "none" else map(self.item.read_plain_entry, plain_list(text, "{}")))

    def write(self, value: frozenset[Value]) -> str:
        return ", ".join(sorted(map(self.item.write, value), key=_padded)) or "none"

    def identity(self, value: frozenset[Value]) -> str:
        return ", ".join(sorted(map(self.item.identity, value)))

    def snapped(self, given: frozenset[Value], key: frozenset[Value]) -> frozenset[Value]:
        """An element of the key answers for one element only, and first for itself."""
        if given <= key:
            return given
        snapped, free = set(given & key), self.ordered(key - given)
        for element in self.ordered(given - key):
            twin = next((spare for spare in free if self.item.snapped(element, spare) is spare), element)
            snapped.add(twin)
            free = [spare for spare in free if spare is not twin]
        return frozenset(snapped)

    def ordered(self, value: frozenset[Value]) -> list[Value]:
        """In an order that is the same in every process, with `a2` before `a10`."""
        return sorted(value, key=lambda item: _padded(self.item.write(item))) if len(value) > 1 else [*value]

    def guess(self, rng: Random) -> frozenset[Value]:
        count = range(rng.randint(1, 2))
        return frozenset(rng.choice(self.among) if self.among else self.item.guess(rng) for _ in count)

    def widget(self, statement: Document) -> Widget | None:
        if words := list(map(self.item.write, self.among) if self.among else self.item.choices):
            return {"kind": "pick", "mode": "set", "words": words, "none": "none"}
        if (widget := self.item.widget(statement)) and "many" in widget:
            return widget | {"many": True, "none": "none"}
        return _picking_several(widget, mode="set", none="none")


@dataclass(frozen=True)
class Labelled(_Of[Value], Notation[dict[str, Value]]):
    """A value for each label: `A=3, B=-1` in any order, or the bare values in the labels' order."""

    labels: Sequence[str]
    every: bool = True
    """Whether each label needs a value. If not, which ones have one is part of the answer."""

    syntax = r"""
        value: first(by_labels &at_end, by_labels / list_of(item.entries, _length, never) -> _unlabelled)
        by_labels: (listed(entry, "->|then") | headed(label, item) | none) -> _gathered
        label: "pile|heap|node|leaf"? "#"? named(labels)
        entry: labelled(label, beside, item)
        guarded: item.guarded | entry | none
        qualifiers: item.qualifiers | side | label "," label
        another: entry
    """

    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, as in {', '.join(f'{label}=…' for label in self.labels[:3])}"

    @property
    def needed(self) -> Sequence[str]:
        return self.labels if self.every else ()

    @property
    def _length(self) -> int | None:
        return len(self.needed) or None

    def read_plain(self, text: str) -> dict[str, Value]:
        if "=" not in text and len(entries := plain_list(text)) == len(self.needed) > 1:
            return self._unlabelled(list(map(self.item.read_plain_entry, entries)))
        pairs = [
            plain_match("(?:#(?=[0-9]))?([A-Za-z0-9]+) ?= ?(.+)", entry).groups()
            for entry in plain_list(text, "{}")
        ]
        if not all(label in self.labels for label, _ in pairs):
            raise NotPlain
        return self._gathered([Entry(label, self.item.read_plain_entry(value)) for label, value in pairs])

    def _unlabelled(self, values: Sequence[Value]) -> dict[str, Value]:
        if not self.needed:
            raise Unreadable("Put a label before each value.")
        return dict(zip(self.needed, values, strict=True))

    def _gathered(self, entries: Sequence[Entry] = ()) -> dict[str, Value]:
        """The value None says that there is none."""
        values = {name: value for name, value in by_label(entries).items() if value is not None}
        if missing := [name for name in self.needed if name not in values]:
            raise Unreadable(f"There is no value for {', '.join(missing)}.")
        return {name: values[name] for name in self.labels if name in values}

    def write(self, value: dict[str, Value]) -> str:
        entries = [f"{label}={self.item.write(value[label])}" for label in self.labels if label in value]
        return ", ".join(entries) or "none"

    def snapped(self, given: dict[str, Value], key: dict[str, Value]) -> dict[str, Value]:
        return {
            name: self.item.snapped(value, key[name]) if name in key else value
            for name, value in given.items()
        }

    def guess(self, rng: Random) -> dict[str, Value]:
        return {label: self.item.guess(rng) for label in self.labels}

    def widget(self, statement: Document) -> Widget | None:
        if not (self.every and self.labels and self._fits_in_fields):
            return None
        first, *others = self.labels
        around = [f"{first}=", *(f", {label}=" for label in others), ""]
        return fields_widget(self.labels, around, self.item.choices)


@dataclass(frozen=True)
class OrNone(Notation[Value | None]):
    item: Notation[Value]
    word: str = "none"
    """How None is written. Its synonyms are read too."""

    syntax = """
        value: item.answer | (none | "no") => None
        guarded: item.guarded | none
    """

    @property
    def form(self) -> str:
        return f"{self.item.form}, or “{self.word}”"

    def read_plain(self, text: str) -> Value | None:
        if text.isalpha():
            raise NotPlain
        return self.item.read_plain(text)

    def write(self, value: Value | None) -> str:
        return self.word if value is None else self.item.write(value)

    def guess(self, rng: Random) -> Value | None:
        return self.item.guess(rng)

    def widget(self, statement: Document) -> Widget | None:
        return (widget := self.item.widget(statement)) and widget | {"none": self.word}


@lru_cache(maxsize=4096)
def _padded(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def _picking_several(widget: Widget | None, **settings: str) -> Widget | None:
    """A widget that picks one spot, changed to pick several. Words such as “pass” are not offered."""
    if widget and widget.get("mode") == "one":
        return {key: value for key, value in widget.items() if key != "words"} | settings
    return None
