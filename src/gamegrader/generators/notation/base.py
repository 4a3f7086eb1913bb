"""What every notation does: read text into a value, and write a value as a student would type it."""

import re
from abc import ABC, abstractmethod
from random import Random
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

from sympy import Rational

from gamegrader.generators.notation.normalise import Keep, normalise
from gamegrader.generators.notation.splitting import read_items
from gamegrader.generators.notation.typed import Typed, Unreadable

MAX_ANSWER_LENGTH = 20_000

# "The nim-sum is 10" and "Outcome: winning", but nothing that could turn the meaning round.
_LEAD_IN = re.compile(
    r"(?![^:]{0,60}\b(?:not|no|never|except|losing)\b.{0,200}(?::|\bis|\bare))"
    r"[a-z][a-z' -]{2,60}?(?::| is| are)\s+"
)

Value = TypeVar("Value")


def too_long() -> Unreadable:
    return Unreadable(f"An answer may have {MAX_ANSWER_LENGTH:,} characters at most.", MAX_ANSWER_LENGTH)


class Precision(NamedTuple):
    """How near a number must be. By default, a decimal with three or more places may be rounded."""

    exact: bool = False
    tolerance: Rational | None = None


class Notation(ABC, Generic[Value]):
    keep: ClassVar[Keep] = Keep.NOTHING
    multiline: ClassVar[bool] = False
    """Whether an answer needs a box of several lines."""

    @property
    @abstractmethod
    def form(self) -> str:
        """The expected form in plain text, to follow the word "Type"."""

    @property
    def plural_form(self) -> str:
        return self.form

    @property
    def choices(self) -> tuple[str, ...]:
        """Every possible answer, where there are only a few."""
        return ()

    @abstractmethod
    def parse(self, typed: Typed) -> Value:
        """The value of normalised text, or `Unreadable`."""

    @abstractmethod
    def write(self, value: Value) -> str: ...

    @abstractmethod
    def guess(self, rng: Random) -> Value:
        """What someone might answer without reading the question."""

    def read(self, raw: str) -> Value:
        if len(raw) > MAX_ANSWER_LENGTH:
            raise too_long()
        typed = normalise(raw, self.keep)
        typed.check_nesting()
        try:
            return self.parse(typed)
        except Unreadable:
            if not (lead_in := _LEAD_IN.match(typed.text)):
                raise
            return self.parse(typed[lead_in.end() :])

    def identity(self, value: Value) -> str:
        """Equal for two students who gave the same answer to the same question."""
        return self.write(value)

    def same(self, given: Value, key: Value) -> bool:
        return given == key

    def parse_many(self, typed: Typed, length: int | None) -> list[Value]:
        return read_items(typed, self.parse, length)

    def with_precision(self, precision: Precision) -> Self:
        return self
