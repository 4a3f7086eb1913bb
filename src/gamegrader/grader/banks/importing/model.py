"""A bank's questions, between the reader of its format and the assignment file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

_NUMBER = re.compile(r"[-+]?([0-9]{1,60}[.,]?[0-9]{0,60}|[.,][0-9]{1,60})([eE][-+]?[0-9]{1,2})?")


class LeftOut(Exception):
    """The question cannot come in. Reports group questions by `cause`, so what varies is in `detail`."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


@dataclass
class Findings:
    """What reading one question turns up besides the question."""

    differences: dict[str, str] = field(default_factory=dict)
    """Each way in which it differs from its source, with any detail."""
    files: dict[str, bytes] = field(default_factory=dict)

    def differs(self, how: str, detail: str = "") -> None:
        self.differences.setdefault(how, detail)


class Answer(NamedTuple):
    text: str
    """Markdown for a choice, and otherwise what a student types."""
    credit: Fraction
    feedback: str = ""
    tolerance: Fraction = Fraction(0)


@dataclass(frozen=True)
class Part:
    kind: Literal["choice", "short", "essay", "order-lines"]
    fields: dict[str, Any]
    """Those of the `general` type of that name, but for its text and explanation."""
    feedback: Sequence[str] = ()
    text: str = ""
    weight: int = 1
    tolerance: Fraction | None = None
    """Only a number has one."""
    right: Sequence[str] = ()
    """Typed answers that earn full marks in the source. They are tried on our marker, as are the `wrong`."""
    wrong: Sequence[str] = ()


@dataclass(frozen=True)
class Question:
    """With no parts, it is only a passage to read."""

    text: str
    parts: Sequence[Part] = ()
    points: Fraction = Fraction(1)
    feedback: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Group:
    """Questions of which each student gets `pick`."""

    name: str
    pick: int
    points: Fraction | None


class Entry(NamedTuple):
    name: str
    place: str
    """Its category, its quiz or its line."""
    read: Callable[[Findings], list[Question]]
    """Gives the question, once for each set of values if it is calculated. Raises `LeftOut`."""
    group: Group | None = None


class Bank(NamedTuple):
    format: str
    entries: list[Entry]
    title: str = ""


def check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise LeftOut(f"It has more than {most:,} {what}.")


def number(text: str) -> Fraction:
    if not _NUMBER.fullmatch(text := text.strip()):
        raise LeftOut("Something in it should be a number, and is not.", f"“{text[:40]}”")
    return Fraction(Decimal(text.replace(",", ".")))


def decimal(value: Fraction) -> Decimal:
    """Exactly, since a bank's numbers are decimals."""
    return Context(prec=500).divide(value.numerator, value.denominator)


def written(value: Fraction) -> str:
    return f"{decimal(value):f}"


def blank(place: int) -> str:
    """What stands in a text where the source had a box."""
    return f"[blank {place}]"
