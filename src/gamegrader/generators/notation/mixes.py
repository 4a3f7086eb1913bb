"""One player's strategy in a matrix game: `(1/3, 2/3)`, `row 2`, or `1/3 r1 + 2/3 r2`."""

import re
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from sympy import Rational

from gamegrader.generators.notation.base import Notation, Precision
from gamegrader.generators.notation.lists import ListOf
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.numbers import Number, Rounded, bounds, face_value
from gamegrader.generators.notation.typed import Typed, Unreadable
from gamegrader.solvers.matrix import has_strategy_within, pure

Mix = tuple[Rational | Rounded, ...]

OTHER = {"row": "column", "column": "row"}
NOUNS = {"row": "rows?", "column": "col(?:umn)?s?"}
LETTERS = {"row": "rpx", "column": "cqy"}
ENDS = {"row": ("top|up", "bottom|down"), "column": ("left", "right")}
PROBABILITY_OF = r"\bpr?(?:ob)?[(\[]([a-z][a-z\d ]{1,20})[)\]]"
LONGEST = 3000

_VERB = r"(?:plays?|chooses?|picks?|mixes|uses|gets?|earns?|receives|expects)"
_PLAYER = r"(?:the )?(?:rows?|col(?:umn)?s?|[rc])(?: player)?(?:'s)?(?: (?:payoff|strategy|mix))?"
_LABEL = (
    rf"^(?:(?:\([pqxy], ?1 ?- ?[pqxy]\)|\\?[^\W\d][^\d=:≈,;]{{0,60}}?)(?: ?[=:≈]| is\b| {_VERB}\b)"
    rf"|{_PLAYER}\b|{_VERB}\b|=) ?"
    rf"| (?:for|to) {_PLAYER}\Z| ?\({_PLAYER}\)\Z"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_CARDINALS = ("one", "two", "three", "four", "five", "six")
_FILLER = r"\b(?:always|only|just|either|both|pure(?:ly)?|strategy|the|of|on|prob(?:ability|\.)?)(?!\w) ?"
_ALSO = r",? (?:or|and) |, ?| ?& ?"
_CHOICE = r"@(\d+)"
_WEIGHTED = re.compile(
    rf"{_CHOICE} ?(?:[=:≈]|with|w\.?p\.?|w/|is|at|(?=\()) ?(?P<after>[^@]+)|(?P<before>[^@]+?)[ *]*{_CHOICE}"
)


def is_distribution(mix: Mix) -> bool:
    return has_strategy_within(list(map(bounds, mix)))


def without_label(typed: Typed) -> Typed:
    """Without a `name =`, a `the row player gets` or a `for the row player`."""
    return typed.replace(_LABEL, "").strip()


@dataclass(frozen=True)
class MixedStrategy(Notation[Mix]):
    side: str
    length: int
    in_profile: bool = False
    """In a profile, one number is the probability of the first of two choices. Outside one, a list of
    choices is an even mix of them, which is a best response just when each of them is."""
    number: Number = field(default_factory=Number)

    keep = Keep.NAME

    @property
    def form(self) -> str:
        return f"“{self.side}” and its number, or a list of {self.length} probabilities, in order"

    def parse(self, typed: Typed) -> Mix:
        if len(typed.text) > LONGEST:
            raise typed.unreadable(f"A strategy may have {LONGEST:,} characters at most.", LONGEST)
        if other := re.search(
            rf"\b(?:{NOUNS[OTHER[self.side]]}|{LETTERS[OTHER[self.side]][0]}) ?\d", typed.text
        ):
            raise typed.unreadable(f"This player chooses among the {self.side}s.", other.start())
        if "@" in typed.text:
            raise typed.unexpected(typed.text.index("@"))
        typed = typed.replace(PROBABILITY_OF, lambda event: event[1])
        named = without_label(self._with_choices_marked(typed))
        if "@" not in named.text:
            return self._from_numbers(without_label(typed), is_labelled=named.text != typed.text)
        try:
            return self._from_choices(named.replace(_FILLER, "").strip().unwrapped())
        except Unreadable:
            # `row 1, 0` turns out to be a label and a list.
            if re.fullmatch(rf"{NOUNS[self.side]} [01][\d ,;/.]+", typed.text):
                return ListOf(self.number, self.length).parse(without_label(typed))
            raise

    def write(self, value: Mix) -> str:
        return ListOf(self.number).write(value)

    def guess(self, rng: Random) -> Mix:
        return pure(rng.randrange(self.length), self.length)

    def with_precision(self, precision: Precision) -> Self:
        return replace(self, number=self.number.with_precision(precision))

    def _with_choices_marked(self, typed: Typed) -> Typed:
        """Every way to name a row or column becomes `@` and its number."""
        noun, (first, last) = NOUNS[self.side], ENDS[self.side]
        places = {first: 1, f"{last}|last": self.length} | (
            {"middle|centre|center": 2} if self.length == 3 else {}
        )
        places |= {word: place for place, word in enumerate(_ORDINALS, 1)}
        if not re.search("[a-z]", typed.text):
            return typed
        for words, place in places.items():
            typed = typed.replace(rf"\b(?:the )?(?:{words})\b(?! player)(?: {noun}\b| one\b)?", f"@{place}")
        for place, word in enumerate(_CARDINALS, 1):
            typed = typed.replace(rf"\b{noun} {word}\b", f"@{place}")
        name = f"{noun}|[{LETTERS[self.side]}]"
        numbered = (
            rf"(?<![a-z])(?:{name})(?: number)?[ _]?[#{{]?(\d{{1,3}})(?![\d/%]|\.\d)\}}?"
            rf"|\b(?:the )?(\d{{1,3}})(?:st|nd|rd|th)\b(?: {noun}\b)?"
        )
        return typed.replace(numbered, lambda choice: f"@{choice[1] or choice[2]}")

    def _from_numbers(self, typed: Typed, is_labelled: bool) -> Mix:
        text = typed.unwrapped().text
        if re.fullmatch(r"#?[1-9]\d{0,2}", text):
            return self._from_choices(typed.unwrapped())
        # No list of probabilities has two whole numbers above 0, so `1, 3` names choices that tie.
        numbers = re.split(f"{_ALSO}|[; ] ?", text)
        choices = {one for one in numbers if re.fullmatch(r"[1-9]\d?", one)}
        if len(choices) == len(numbers) and not self.in_profile:
            return self._from_choices(typed.unwrapped().replace(r"\D+", ","))
        if not self.in_profile or self.length != 2:
            return ListOf(self.number, self.length).parse(typed)
        if has_decimal_comma := re.fullmatch(r"0,\d+", typed.text):
            if is_labelled == (text == "0,1"):
                raise typed.unreadable(
                    "Is that comma a decimal mark? Write a point, or put brackets round a list."
                )
        elif text == "0" and not is_labelled:
            raise typed.unreadable(
                f"The {self.side}s are numbered from 1. For a probability, write p = or q =."
            )
        if has_decimal_comma and is_labelled:
            return _with_the_rest(self.number.parse(typed))
        try:
            return ListOf(self.number, 2).parse(typed)
        except Unreadable:
            if "," in text:
                raise
            return _with_the_rest(self.number.parse(typed.unwrapped()))

    def _from_choices(self, typed: Typed) -> Mix:
        plain = r"[@#]?\d{1,3}"
        if re.fullmatch(plain if self.in_profile else rf"{plain}(?:(?:{_ALSO}){plain})*", typed.text):
            listed = {self._index(typed, number) for number in re.finditer(r"(\d+)", typed.text)}
            return tuple(Rational(int(i in listed), len(listed)) for i in range(self.length))
        weights: dict[int, Rational | Rounded] = {}
        for piece in re.finditer(r"(?:(?!\band\b)[^,;+\n]|(?<=\b0),(?=\d))+|and", typed.text):
            if (term := typed[slice(*piece.span())].strip()).text in ("and", ""):
                continue
            if not (match := _WEIGHTED.fullmatch(term.text)):
                raise term.unreadable(f"Give one {self.side}, or a probability with each {self.side}.")
            if (index := self._index(term, match)) in weights:
                raise term.unreadable(f"{self.side.title()} {index + 1} is given twice.")
            weight = term[slice(*match.span("after" if match["after"] else "before"))]
            weights[index] = self.number.parse(weight.strip().unwrapped())
        if self.in_profile and self.length == 2 and len(weights) == 1:
            return _with_the_rest(*weights.values())[:: 1 if 0 in weights else -1]
        mix = tuple(weights.get(i, Rational(0)) for i in range(self.length))
        if len(weights) < self.length and not is_distribution(mix):
            raise typed.unreadable(f"Give the probability of each {self.side} that is played.")
        return mix

    def _index(self, typed: Typed, match: re.Match[str]) -> int:
        place = int(match[1] or match[4])
        if not 1 <= place <= self.length:
            raise typed.unreadable(f"The {self.side}s run from 1 to {self.length}.", match.start())
        return place - 1


def _with_the_rest(first: Rational | Rounded) -> Mix:
    rest = 1 - face_value(first)
    return first, Rounded(rest, first.slack, f"1 - {first.text}") if isinstance(first, Rounded) else rest
