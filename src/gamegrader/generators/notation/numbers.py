"""Numbers and counts."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Self

from sympy import Rational, oo

from gamegrader.generators.notation import arithmetic
from gamegrader.generators.notation.base import Notation, Precision
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers import OverBudget

_FINEST_UNROUNDED = Fraction(1, 100)
# The last digits that a computer prints of a float are noise: 2/3 comes out as 0.6666666666666666.
_FINEST_DEMANDED = Rational(1, 10**12)
_DISAGREE = "These are two different numbers. Give one, or put * between them to multiply."
# Most entries of a long list are these, and the grammar takes far longer to say so.
_PLAIN = re.compile(r"-?[0-9]{1,18}")
_FRACTION = re.compile(rf"({_PLAIN.pattern})(?:/([1-9][0-9]{{0,8}}))?")
_RESTATED = re.compile(r"(.*[\d%.¼-¾⅐-⅞}]) ?\(([^()]+)\)")


@dataclass(frozen=True, eq=False)
class Rounded:
    """A typed number that stands for a range, and equals each exact number in that range."""

    value: Rational
    slack: Rational
    text: str
    or_exactly: Rational | None = None
    """`1,500` is one and a half to some, and fifteen hundred to others."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rounded):
            return (self.value, self.slack) == (other.value, other.slack)
        if not isinstance(other, Rational | int):
            return False
        return bool(abs(other - self.value) <= self.slack or other == self.or_exactly)


def face_value(number: Rational | Rounded) -> Rational:
    return number.value if isinstance(number, Rounded) else number


def bounds(number: Rational | Rounded) -> tuple[Rational, Rational]:
    slack = number.slack if isinstance(number, Rounded) else 0
    return face_value(number) - slack, face_value(number) + slack


@dataclass(frozen=True)
class Number(Notation[Rational | Rounded]):
    infinite: bool = False
    """Whether `inf` and `-inf` are numbers, as in a search window."""
    precision: Precision = field(default_factory=Precision)

    @property
    def form(self) -> str:
        return f"a number, {self._examples}"

    @property
    def plural_form(self) -> str:
        return f"numbers, {self._examples}"

    @property
    def _examples(self) -> str:
        if self.precision.tolerance:
            return f"such as 3/8 or 0.375, to within {self.precision.tolerance}"
        if self.precision.exact:
            return "such as 3/8, without rounding"
        return "such as 3/8 or 0.375 (round to three places or more)"

    def parse(self, typed: Typed) -> Rational | Rounded:
        if (plain := _FRACTION.fullmatch(typed.text)) and not self.precision.tolerance:
            return Rational(int(plain[1]), int(plain[2] or 1))
        if self.infinite and (infinity := re.fullmatch(r"([-+]?) ?inf(inity)?", typed.text)):
            return -oo if infinity[1] == "-" else oo
        typed = _most_exact(_restatements(typed))
        tree = arithmetic.parse(typed)
        value, unit = exact_value(tree, typed), arithmetic.last_place(tree)
        grouped = 1000 * value if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", typed.text) else None
        if self.precision.tolerance:
            return Rounded(value, self.precision.tolerance, str(value), grouped)
        if unit and unit < _FINEST_UNROUNDED and not self.precision.exact:
            places = len(str(unit.denominator)) - 1
            digits = str(abs(value * unit.denominator)).zfill(places + 1)
            text = f"{'-' if value < 0 else ''}{digits[:-places]}{',' if grouped else '.'}{digits[-places:]}"
            slack = max(Rational(1, 2 * unit.denominator), max(abs(value), 1) * _FINEST_DEMANDED)
            return Rounded(value, slack, text, grouped)
        if grouped:
            raise typed.unreadable("Is that comma a decimal mark? Write a point, or no mark at all.")
        return value

    def write(self, value: Rational | Rounded) -> str:
        return value.text if isinstance(value, Rounded) else str(value).replace("oo", "inf")

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randint(0, 4), rng.randint(1, 4))

    def with_precision(self, precision: Precision) -> Self:
        return replace(self, precision=precision)


@dataclass(frozen=True)
class Count(Notation[Rational]):
    """A number that is never rounded: `1,446`, the nimber `*6`, or `0b110`. A fraction is just wrong."""

    bits: int | None = None
    """Set where students work in binary on this many bits. 0s and 1s that are no such decimal are binary."""

    form = "a whole number"
    plural_form = "whole numbers"

    def parse(self, typed: Typed) -> Rational:
        if _PLAIN.fullmatch(typed.text) and not (self.bits and set(typed.text) <= set("01")):
            return Rational(int(typed.text))
        typed = typed.replace(r"^\*\Z", "1").replace(r"^\* ?(?=\d)", "")
        typed = typed.replace(r"^[01]{2,}\(2\)\Z", lambda binary: f"0b{binary[0][:-3]}")
        values = [self._single(piece) for piece in _restatements(typed)]
        for value in values:
            if all(
                other == value or (value.is_Integer and str(other) == f"{int(value):b}") for other in values
            ):
                return value
        raise typed.unreadable(_DISAGREE)

    def _single(self, typed: Typed) -> Rational:
        text = typed.text
        if len(text) <= arithmetic.MAX_NUMBER_LENGTH:
            if binary := re.fullmatch(r"0b([01]+)|([01]+) ?(?:₂|_2|_\{2\})", text):
                return Rational(int(binary[1] or binary[2], 2))
            if self.bits and re.fullmatch("[01]+", text) and (text[0] == "0" or int(text) >> self.bits):
                return Rational(int(text, 2))
            if re.fullmatch(r"-?[1-9]\d{0,2}([,' ]|\.(?!000\Z))\d{3}(\1\d{3})*", text):
                typed = typed.replace(r"[,.' ]", "")
        return exact_value(arithmetic.parse(typed), typed)

    def parse_many(self, typed: Typed, length: int | None) -> list[Rational]:
        if typed.unwrapped().text.startswith("*"):
            typed = typed.replace(r" (?=\*)", "\t")
        # Without a length to settle it, `102 116` is two numbers.
        return super().parse_many(typed if length else typed.replace(r"(?<=\d) (?=\d{3}\b)", "\t"), length)

    def write(self, value: Rational) -> str:
        return str(value)

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randrange(16))


def _restatements(typed: Typed) -> list[Typed]:
    """`7/5 = 1.4` and `7/5 (1.4)` say one number twice; the second is not a product."""
    if len(typed.text) > arithmetic.MAX_NUMBER_LENGTH:
        return [typed]
    if bracketed := _RESTATED.fullmatch(typed.text):
        return [typed[slice(*bracketed.span(group))].strip() for group in (1, 2)]
    return [typed[slice(*side.span())].strip() for side in re.finditer("[^=≈]+", typed.text)] or [typed]


def _most_exact(restatements: list[Typed]) -> Typed:
    if len(restatements) == 1:
        return restatements[0]
    trees = list(map(arithmetic.parse, restatements))
    values = list(map(exact_value, trees, restatements))
    units = [unit if (unit := arithmetic.last_place(tree) or 0) < 1 else 0 for tree in trees]
    best = units.index(min(units))
    for typed, value, unit in zip(restatements, values, units, strict=True):
        if 2 * abs(value - values[best]) > unit:
            raise typed.unreadable(_DISAGREE)
    return restatements[best]


def exact_value(tree: arithmetic.Node, typed: Typed) -> Rational:
    try:
        value = arithmetic.evaluate(tree, {})
    except (arithmetic.Undefined, OverBudget) as error:
        raise typed.unreadable(f"{str(error).capitalize()}.") from None
    return Rational(value.numerator, value.denominator)
