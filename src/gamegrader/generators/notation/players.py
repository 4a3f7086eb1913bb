"""Something for each player of a matrix game: a pair of strategies, or a pair of payoffs."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators.notation.base import Notation, Precision, Value
from gamegrader.generators.notation.mixes import (
    ENDS,
    LETTERS,
    LONGEST,
    NOUNS,
    PROBABILITY_OF,
    Mix,
    MixedStrategy,
    is_distribution,
    without_label,
)
from gamegrader.generators.notation.normalise import LEADING_NAME, Keep
from gamegrader.generators.notation.numbers import Number, Rounded
from gamegrader.generators.notation.typed import Typed, Unreadable

Mixes = tuple[Mix, Mix]
Pair = tuple[Rational | Rounded, Rational | Rounded]

_MOST_CUTS = 40
_MENTION = re.compile(
    "|".join(
        rf"(?P<{side}>(?<![a-z\\])(?:{NOUNS[side]}|{'|'.join(ENDS[side])}|[uve]?[{LETTERS[side]}])(?![a-z]))"
        for side in NOUNS
    )
)
_PLAYERS = {
    "row": r"\bplayer ?(?:1|i|one|a)\b|\b(?:first player|rose|alice)\b|\b[ai](?= ?[=:])",
    "column": r"\bplayer ?(?:2|ii|two|b)\b|\b(?:second player|colin|bob)\b|\b(?:b|ii)(?= ?[=:])",
}
_NUMBERED = r"(?<![^\W\d_])\\?(?:[pusvxeσπ]|eu|sigma|pi|payoff )_?\{?([12])\}?\*?(?= ?[=:≈,)]| [a-z])"
# From the surest place to cut to the least sure. A space beside an operator is inside a number.
_CUTS = (
    r"[;\n|]",
    r",? and |,|&| vs\.? |(?<=[)\]}]) ?[*x/]? ?(?=[(\[])",
    r"(?<![-+*/^=:≈,])[ \t](?![*/^%=:≈]|[-+] )|(?<=\d)(?=[cr]\d)|(?<=[a-z])-(?=[a-z])",
)


@dataclass(frozen=True)
class _ForEachPlayer(Notation[tuple[Value, Value]]):
    """The row player's first, unless labels such as `column`, `q` or `player 2` say otherwise."""

    row: Notation[Value]
    column: Notation[Value]

    keep = Keep.NAME

    def parse(self, typed: Typed) -> tuple[Value, Value]:
        if len(typed.text) > LONGEST:
            raise typed.unreadable(f"This answer may have {LONGEST:,} characters at most.", LONGEST)
        typed = _with_plain_labels(typed)
        order: list[str] = []
        if (name := re.match(LEADING_NAME, typed.text)) and len(named := _mentioned(name[0])) != 1:
            typed, order = typed[name.end() :], named
        while (inner := typed.unwrapped()) is not typed:
            typed = inner
        is_labelled = len(order or _mentioned(typed.text)) == 2
        readings: list[tuple[Value, Value]] = []
        faults: list[Unreadable] = []
        for cut in _CUTS:
            for row, column in _halves(typed, cut, order):
                try:
                    readings.append(self._read_halves(row, column, is_labelled))
                except Unreadable as fault:
                    faults.append(fault)
            if readings or (faults and cut == _CUTS[0] and not is_labelled):
                break
        if not readings:
            raise (
                faults[0] if faults else typed.unreadable("This needs an entry for each of the two players.")
            )
        if any(reading != readings[0] for reading in readings):
            raise typed.unreadable("This can be read in two ways: put a semicolon between the players.")
        return readings[0]

    def write(self, value: tuple[Value, Value]) -> str:
        return f"row = {self.row.write(value[0])}; column = {self.column.write(value[1])}"

    def guess(self, rng: Random) -> tuple[Value, Value]:
        return self.row.guess(rng), self.column.guess(rng)

    def with_precision(self, precision: Precision) -> Self:
        return replace(
            self, row=self.row.with_precision(precision), column=self.column.with_precision(precision)
        )

    @abstractmethod
    def _read_halves(self, row: Typed, column: Typed, is_labelled: bool) -> tuple[Value, Value]: ...


class PayoffPair(_ForEachPlayer[Rational | Rounded]):
    @classmethod
    def of_numbers(cls) -> Self:
        return cls(Number(), Number())

    @property
    def form(self) -> str:
        return f"row = …; column = … with {self.row.plural_form}"

    def _read_halves(self, row: Typed, column: Typed, is_labelled: bool) -> Pair:
        return self.row.parse(without_label(row)), self.column.parse(without_label(column))


class Profile(_ForEachPlayer[Mix]):
    form = "a strategy for each player, as in row = (…, …); column = (…, …), or a row and a column by number"

    @classmethod
    def of(cls, rows: int, columns: int) -> Self:
        return cls(
            MixedStrategy("row", rows, in_profile=True), MixedStrategy("column", columns, in_profile=True)
        )

    def _read_halves(self, row: Typed, column: Typed, is_labelled: bool) -> Mixes:
        profile = self.row.parse(row), self.column.parse(column)
        (p, *_), (q, *_) = profile
        bare = [without_label(half).text for half in (row, column)]
        are_numbers = all(re.fullmatch(r"[\d./%]+", text) for text in bare) and not "".join(bare).isdigit()
        if are_numbers and not is_labelled and is_distribution((p, q)):
            raise row.unreadable("Is this one player's strategy, or p and q? Give a list for each player.")
        return profile


def _with_plain_labels(typed: Typed) -> Typed:
    typed = (
        typed.replace("->", ":")
        .replace("[<⟨]", "(")
        .replace("[>⟩]", ")")
        .replace(r"(?m)^ *(?:[*•] +|- +(?=[a-z]))", "")
    )
    typed = typed.replace(PROBABILITY_OF, lambda event: event[1])
    typed = typed.replace(r"^p ?= ?q ?= ?([^=]+)\Z", lambda both: f"p = {both[1]}; q = {both[1]}")
    if re.search(r"1 ?- ?[pq] ?=", typed.text):
        typed = typed.replace(r"\b(1 ?- ?)?([pq])(?= ?=)", lambda name: name[2] + ("2" if name[1] else "1"))
    for side, names in _PLAYERS.items():
        typed = typed.replace(names, f"{side} player")
    # Beside q1 and q2, p1 and p2 are probabilities. Otherwise they are the players.
    if not re.search(r"\b[cqy]_?\{?\d*\}?\*? ?[=:≈]", typed.text):
        typed = typed.replace(_NUMBERED, lambda player: "row" if player[1] == "1" else "column")
    return typed


def _mentioned(text: str) -> list[str]:
    """The players that the text names, in order."""
    return list(dict.fromkeys(str(match.lastgroup) for match in _MENTION.finditer(text)))


def _halves(typed: Typed, separator: str, order: list[str]) -> Iterator[tuple[Typed, Typed]]:
    """Each way to cut the text, outside brackets, into the row player's half and the column player's."""
    depths = [*typed.depths(), 0]
    cuts = [cut for cut in re.finditer(separator, typed.text) if not depths[cut.start()]]
    for cut in cuts[:_MOST_CUTS]:
        first, second = (half.strip(" \t\n,;") for half in (typed[: cut.start()], typed[cut.end() :]))
        early, late = _mentioned(first.text), _mentioned(second.text)
        if first.text and second.text and max(len(early), len(late)) < 2 and not set(early) & set(late):
            is_reversed = (order or early)[:1] == ["column"] or late == ["row"]
            yield (second, first) if is_reversed else (first, second)
