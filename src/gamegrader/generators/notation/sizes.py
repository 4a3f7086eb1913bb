"""Answers about heap sizes: an entry for each size, a set of sizes, and a nimber."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from sympy import Rational

from gamegrader.generators.notation.lists import ListOf, SetOf
from gamegrader.generators.notation.normalise import LEADING_NAME
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.tokens import OUTCOME, Word
from gamegrader.generators.notation.typed import Typed

Entry = TypeVar("Entry")

_MOST_SIZES = 1000
_RANGE = r"(?<![\d.])(\d{1,3})(?: ?- ?| to | through |[, ]*(?:\.{2,3}|…|\\l?dots)[, ]*)(\d{1,3})(?![\d.])"
_TITLE_WORD = r"s?g|grundy|nim(?:ber)?s?|values?|outcomes?|normal|mis[eè]re|play|\([a-z]\)"
_HEADING = rf"^[ |]*(?:(?:{_TITLE_WORD})[ :=-]{{0,5}}){{1,4}}(?![\w(]{{0,9}}\)? ?=)(?<![a-z])"
_COLUMN_TITLES = rf"\A[ |]*(?:n|size|heap)[ \t|]+(?:{_TITLE_WORD})+[ |]*\n(?:[-|:+ ]*\n)?"
_MEX = r"mex ?[({\[][\d, (){}\[\]∅]{0,200}= ?"
_LABELLED = re.compile(
    r"(?:[\s,;|()\[\]{}]|and\b)*(?:[a-z]{1,8} ?[(\[_{=]{0,2} ?)?(\d{1,3})[)\]}]?"
    r"(?:( ?(?:->|[=:])| is)| ?[-|.]|[ \t]|(?=[a-z])|(?<=\))) ?(\*?\d+|\*|[a-z]+(?:-position)?)"
)
_CLASS = r"\b(n|p|w|l|win(?:ning)?|los(?:ing|s|e))(?:[- ]positions?)?(?: ?[:=]| are| at| for)"

N_OR_P = Word(
    {"N": ("winning", *OUTCOME.spellings["winning"]), "P": ("losing", *OUTCOME.spellings["losing"])}
)


@dataclass(frozen=True)
class Nimber(Count):
    """A Grundy value, perhaps after its working: `1 ⊕ 2 = 3`."""

    def parse(self, typed: Typed) -> Rational:
        if re.fullmatch(r"0|[1-9]\d?", typed.text):  # Nearly every entry: no need for the grammar.
            return Rational(int(typed.text))
        typed = typed.replace(r"^(?=[^=]*(?:[⊕^]|xor|oplus)).*= ?", "")
        if "^" in typed.text:
            raise typed.unreadable("Is that a power or an XOR? Give the result.", typed.text.index("^"))
        return super().parse(typed)


@dataclass(frozen=True)
class Sizes(SetOf[Rational]):
    """A set of sizes, in which `6-9` is a range and not a difference."""

    def parse(self, typed: Typed) -> frozenset[Rational]:
        typed = typed.replace(r"\b(?:(?:heap )?sizes?|heaps?)(?: of)? (?=\d)|\bn ?(?:=|∈|in) ?", "")
        typed = typed.replace(r"\bno (?:heap )?sizes?\b|\bnever\b|\bnowhere\b", "none")
        ranges = list(re.finditer(_RANGE, typed.text))
        for span in ranges:
            start, before = int(span[1]), re.search(r"(\d{1,9})[, ]+\Z", typed.text[: span.start()][-20:])
            # In `2, 4, ..., 10` the dots may stand for every other size.
            skips = before and "," in span[0] and int(before[1]) != start - 1
            if skips or start >= int(span[2]):
                raise typed.unreadable("List these sizes one by one.", span.start())
        listed = len(re.findall(r"\d+", typed.text))
        if listed + sum(int(span[2]) - int(span[1]) for span in ranges) > _MOST_SIZES:
            raise typed.unreadable(f"A list may have {_MOST_SIZES:,} sizes at most.")
        spelt = typed.replace(_RANGE, lambda span: " ".join(map(str, range(int(span[1]), int(span[2]) + 1))))
        return super().parse(spelt.replace(r"(?<=\d) (?=\d)", "\t"))


@dataclass(frozen=True)
class BySize(ListOf[Entry]):
    """An entry for each size from 0: a list, `g(0)=0, g(1)=1` in any order, or a table under its sizes."""

    length: int = 1

    multiline = True

    @property
    def form(self) -> str:
        return f"{self.length} entries, for the sizes from 0 to {self.length - 1}: {self.item.plural_form}"

    def parse(self, typed: Typed) -> tuple[Entry, ...]:
        typed = self._under_sizes(typed).replace(_COLUMN_TITLES, "").replace(_HEADING, "").strip()
        typed = typed.replace(_MEX, "")
        if labelled := self._labelled(typed) or self._labelled(typed.replace(LEADING_NAME, "")):
            return labelled
        if re.fullmatch(rf"\d{{{self.length}}}", typed.text):
            typed = typed.replace(r"\d", lambda digit: f"{digit[0]},")
        return super().parse(typed.replace(r"\|", " ").replace("  +", " ").strip())

    def write(self, value: Sequence[Entry]) -> str:
        return ", ".join(map(self.item.write, value))

    def _under_sizes(self, typed: Typed) -> Typed:
        top, _, rest = typed.text.partition("\n")
        if rest and re.findall(r"\d+", top) == list(map(str, range(self.length))):
            return typed[len(top) + 1 :].replace(r"\A[-|:+ ]*\n", "")
        return typed

    def _labelled(self, typed: Typed) -> tuple[Entry, ...] | None:
        matches, at = [], 0
        while match := _LABELLED.match(typed.text, at):
            matches.append(match)
            at = match.end()
        if not matches or typed.text[at:].strip(" \t\n,;|)]}"):
            return None
        sizes = [int(match[1]) for match in matches]
        if sorted(sizes) == list(range(self.length)):
            in_order = sorted(matches, key=lambda match: int(match[1]))
            return tuple(self.item.parse(typed[slice(*match.span(3))]) for match in in_order)
        # A plain list looks like labelled entries too, but its labels have no sign, and it has no dashes.
        if all(match[2] or "-" in match[0] for match in matches):
            raise typed.unreadable(f"Give one entry for each size from 0 to {self.length - 1}.")
        return None


@dataclass(frozen=True)
class OutcomesBySize(BySize[str]):
    """N or P for each size, or the sizes by class: `P: 0, 3, 7`, the rest being of the other class."""

    def parse(self, typed: Typed) -> tuple[str, ...]:
        typed = typed.replace(r"'|(?<=\b[np])-(?=[np]\b)", " ").strip()
        classes = list(re.finditer(_CLASS, typed.text))
        if not classes or classes[0].start() or len(classes) > len(N_OR_P.choices):
            return super().parse(typed)
        table: dict[Rational, str] = {}
        for match, end in zip(classes, [*(m.start() for m in classes[1:]), len(typed.text)], strict=True):
            letter = N_OR_P.read(match[1])
            listed = typed[match.end() : end].strip().replace(r"\band\Z", "").strip(" \t\n,;.")
            if re.match(r"\d+ ?[:=]", listed.text) or not re.search(r"\d", listed.text):
                return super().parse(typed)
            for size in Sizes(Count()).parse(listed):
                if size not in range(self.length) or table.setdefault(size, letter) != letter:
                    raise listed.unreadable(f"Give each size from 0 to {self.length - 1} one outcome.")
        if len(classes) > 1 and len(table) < self.length:
            raise typed.unreadable(f"Give each size from 0 to {self.length - 1} one outcome.")
        return tuple(table.get(size, "N" if letter == "P" else "P") for size in range(self.length))
