"""Lists, sets and labelled values of any other notation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random
from typing import Generic, Self

from gamegrader.generators.notation.base import Notation, Precision, Value
from gamegrader.generators.notation.normalise import LEADING_NAME, Keep
from gamegrader.generators.notation.splitting import without_bullets
from gamegrader.generators.notation.typed import Typed

_NONE = re.compile(
    r"(there (are|is) )?(none|nothing|no (winning |legal |such )?(moves?|cells?|piles?|nodes?|leaf|leaves))"
    r"|no (legal )?points?|(the )?empty( set)?|[∅ø]"
)
_ENTRY_LABEL = r"[,; ]{0,3}(?:and )?\b[a-z]{1,10}[ _]?\{?(\d{1,3})?\}?\*? ?[=:](?!>) ?"


def _is_empty(typed: Typed) -> bool:
    inner = typed.unwrapped().text
    return bool(_NONE.fullmatch(inner) or (typed.text and not inner))


@dataclass(frozen=True)
class _Of(Generic[Value]):
    item: Notation[Value]

    def with_precision(self, precision: Precision) -> Self:
        return replace(self, item=self.item.with_precision(precision))

    def _items(self, typed: Typed, length: int | None) -> list[Value]:
        if not length and _is_empty(typed):
            return []
        if not (items := self.item.parse_many(typed, length)):
            raise typed.unexpected(0)
        return items


@dataclass(frozen=True)
class ListOf(_Of[Value], Notation[tuple[Value, ...]]):
    length: int | None = None
    """Only a length that the statement shows: checking any other would reveal the key."""

    keep = Keep.NAME

    @property
    def form(self) -> str:
        return f"{f'a list of {self.length}, ' if self.length else ''}in order: {self.item.plural_form}"

    def parse(self, typed: Typed) -> tuple[Value, ...]:
        listed = self._without_labels(typed) or typed.replace(LEADING_NAME, "")
        return tuple(self._items(listed, self.length))

    def _without_labels(self, typed: Typed) -> Typed | None:
        """`p1 = 2/5, p2 = 3/5` is a list, so long as numbered labels come in order."""
        labels = list(re.finditer(_ENTRY_LABEL, typed.text))
        if len(labels) != self.length or len(labels) < 2:
            return None
        for before, label in pairwise(labels):
            if before[1] and label[1] and int(label[1]) != int(before[1]) + 1:
                raise typed.unreadable("Give the entries in order.", label.start())
        return typed.replace(_ENTRY_LABEL, ";")

    def write(self, value: Sequence[Value]) -> str:
        return f"({', '.join(map(self.item.write, value))})" if value else "none"

    def guess(self, rng: Random) -> tuple[Value, ...]:
        return tuple(self.item.guess(rng) for _ in range(self.length or rng.randint(1, 3)))


@dataclass(frozen=True)
class SetOf(_Of[Value], Notation[frozenset[Value]]):
    def __post_init__(self) -> None:
        # A rounded number stands for a range, and ranges make no set.
        object.__setattr__(self, "item", self.item.with_precision(Precision(exact=True)))

    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, separated by commas, or “none”"

    def parse(self, typed: Typed) -> frozenset[Value]:
        return frozenset(self._items(typed, None))

    def write(self, value: frozenset[Value]) -> str:
        return ", ".join(map(self.item.write, self.ordered(value))) or "none"

    def identity(self, value: frozenset[Value]) -> str:
        return ", ".join(sorted(map(self.item.identity, value)))

    def ordered(self, value: frozenset[Value]) -> list[Value]:
        """In an order that is the same in every process, with `a2` before `a10`."""
        return sorted(value, key=lambda item: re.sub(r"\d+", lambda n: n[0].zfill(20), self.item.write(item)))

    def guess(self, rng: Random) -> frozenset[Value]:
        return frozenset(self.item.guess(rng) for _ in range(rng.randint(1, 2)))


@dataclass(frozen=True)
class Labelled(_Of[Value], Notation[dict[str, Value]]):
    """A value for each label: `A=3, B=-1` in any order, or the bare values in the labels' order."""

    labels: Sequence[str]
    every: bool = True
    """Whether each label needs a value. If not, which ones have one is part of the answer."""

    keep = Keep.NAME

    @property
    def form(self) -> str:
        return f"{self.item.plural_form}, as in {', '.join(f'{label}=…' for label in self.labels[:3])}"

    def parse(self, typed: Typed) -> dict[str, Value]:
        names = {label.lower(): label for label in self.labels}
        any_name = "|".join(map(re.escape, names))
        label = re.compile(
            rf"(?:\b(?:pile|heap|node|leaf) )?#?\b({any_name})\b"
            r"(?: ?(?:=|:|->|\)|- )| is|(?<!\d)[ \t](?=[-\d])|[ \t]?(?=[(\[]))"
        )
        typed = without_bullets(typed)
        if not label.match(typed.text):
            typed = typed.replace(LEADING_NAME, "")
        if not self.every and _is_empty(typed):
            return {}
        inner = typed.unwrapped()
        depths = inner.depths()
        if not (matches := [m for m in label.finditer(inner.text) if not depths[m.start()]]):
            if not self.every:
                raise typed.unreadable("Put a label before each value.")
            return dict(zip(self.labels, self._items(typed, len(self.labels)), strict=True))
        typed = inner
        if matches[0].start():
            raise typed.unexpected(0)
        values: dict[str, Value] = {}
        for match, end in zip(matches, [*(m.start() for m in matches[1:]), len(typed.text)], strict=True):
            if names[match[1]] in values:
                raise typed.unreadable(f"{names[match[1]]} is given twice.", match.start(1))
            text = typed[match.end() : end].strip().replace(r"\band\Z", "").strip(" \t\n,;")
            values[names[match[1]]] = self.item.parse(text)
        if self.every and (missing := [name for name in self.labels if name not in values]):
            raise typed.unreadable(f"There is no value for {', '.join(missing)}.", len(typed.text))
        return {name: values[name] for name in self.labels if name in values}

    def write(self, value: dict[str, Value]) -> str:
        entries = [f"{label}={self.item.write(value[label])}" for label in self.labels if label in value]
        return ", ".join(entries) or "none"

    def guess(self, rng: Random) -> dict[str, Value]:
        return {label: self.item.guess(rng) for label in self.labels}
