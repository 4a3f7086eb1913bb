"""Numbers and counts, with the working and the unit that may come with one."""

import re
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple, Self

from sympy import Expr, Integer, Rational

from gamegrader.generators.algebra.operations import COMPARISONS, LOOPS, operations_in
from gamegrader.generators.documents import Document
from gamegrader.generators.notation.base import Notation, Precision, Value
from gamegrader.generators.notation.expressions import Arithmetic, exact_value
from gamegrader.generators.notation.literals import Decimal, as_decimal, check_length, write_number
from gamegrader.generators.notation.plain import NATURAL, plain_match
from gamegrader.generators.notation.reader import Match, Reader, Unreadable
from gamegrader.generators.notation.rounding import Rounded, face_value, rounded, within_tolerance
from gamegrader.generators.notation.shading import Shading, fraction, whole_number
from gamegrader.generators.notation.tokenizer import Token

# Typing one of these would leave the work that was asked for to the checker.
_SHORTCUTS = (
    "min",
    "max",
    "floor",
    "ceiling",
    "//",
    "mod",
    "gcd",
    "lcm",
    "xor",
    "mex",
    "if",
    *COMPARISONS,
    *LOOPS,
)
_PLAIN = re.compile(r"(-?)(0|[1-9][0-9]{0,8})(?:(/)([1-9][0-9]{0,8}))?(?=,?\Z|, |[;)\n])")
_PLAIN_NUMBER = rf"(-?{NATURAL})(?:/([1-9][0-9]{{0,8}})|\.([0-9]{{1,20}}))?"
_DISAGREE = "These are two different numbers. Give one, or put * between them to multiply."


class Numeric(Notation[Value]):
    """What numbers and counts share. A subclass says how one is `said`, and can `_settle` one said twice."""

    expression = Arithmetic()
    syntax = r"""
        worked: barring(date, 'This looks like a date: a spreadsheet probably changed a fraction.')
            working{12} (result | result again -> _settle)
        # A bare number before a sign is no working, but may be a label.
        working: skip(!(decimal equals) (expression | "mex|max|min" "(|{" to_closer(never))
            !("≈" sign integer !"/") equals)
        equals: "=|≈|=="
        result: said unit?
        again: equals result | spaced round("=|≈|about|or"? result)
        unit: skip("more|extra|expected"? (!scale like('\w{2,}[^\Wsu]s') | one) ("per|a" one)?)
        one: "point|pts|pt|turn|move|stone|node|call|leaf|step|unit|bit|game|round|set|way|children|cm"
        scale: like('(hundred|thousand|[mb]illion|dozen|quarter|third|two|ten)s?|\w+ths|halves|times|loses')
        # `6!` may be an exclamation and `2·4` a decimal. They are read both ways, so that they are refused.
        arithmetic: with_tokens(expression) -> _rational | digits tight "·" tight digits -> _decimal_value
            | (sign spelt | ("minus|negative" => -1) (integer | over -> Rational)
            | rare(sign integer tight ".") | integer tight "!") -> times -> Rational
        day: like('\d\d?')
        year: like('(19|20)\d\d')
        month: like('(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(r?uary|ch|il|e|y|ust|[oe]?m?ber)?')
        date: day "-|/|."? month | month "-|/|."? digits | day tight "/" day "/" (year | like('\d\d'))
            | year tight ("-" day "-" | "/" day "/") day | day tight "-" day "-" year
            | numeral tight "." tight digits
        guarded: never
        qualifiers: changes_it | "column player|colin|second player|player 2|opponent"
        changes_it: scale | "percent|binary|base|hex|negative|squared|sqrt|log|ln|exp|pi"
    """


class _Said(NamedTuple):
    """A number, and how far out it may be for having been written as a decimal."""

    value: Rational | Rounded
    unit: Rational = Rational(0)


@dataclass(frozen=True)
class Number(Numeric[Rational | Rounded]):
    infinite: bool = False
    """Whether `inf` and `-inf` are numbers, as in a search window."""
    precision: Precision = field(default_factory=Precision)

    syntax = r"""
        value: number
        number: first(_plain -> _exact, worked) -> list -> first_of
        said: rare(sign &grouped with_comma) -> _either_way
            / sign decimal (power | "%|percent" => -2 | => 0) ("..." => True)? -> _decimal
            / (arithmetic | when(infinite) infinity) -> _exact
        power: "*|x|·" "10" "^" (signed_whole | bracketed(signed_whole))
    """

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

    def read_plain_entry(self, text: str) -> Rational | Rounded:
        top, bottom, places = plain_match(_PLAIN_NUMBER, text).groups()
        if places:
            return rounded(as_decimal(top, places), self.precision)
        return within_tolerance(
            Rational(int(top), int(bottom)) if bottom else Integer(int(top)), self.precision
        )

    def _exact(self, value: Rational) -> _Said:
        return _Said(within_tolerance(value, self.precision))

    def _decimal(self, sign: int, digits: Decimal, scale: int = 0, goes_on: bool = False) -> _Said:
        signed = digits.scaled(scale)._replace(digits=sign * digits.digits)
        return _Said(rounded(signed, self.precision, goes_on), signed.unit * int(bool(signed.unit < 1)))

    def _either_way(self, sign: int, digits: Decimal) -> _Said:
        (value, unit), thousands = self._decimal(sign, digits), sign * digits.digits
        slack = value.slack if isinstance(value, Rounded) else Rational(0)
        return _Said(Rounded(face_value(value), slack, f"{thousands:,}", Rational(thousands)), unit)

    def _settle(self, first: _Said, last: _Said) -> _Said:
        """The last, unless it only gives the first to fewer places than would do."""
        value, other = face_value(first.value), face_value(last.value)
        if value != other and not abs(value - other) < max(first.unit, last.unit):
            raise Unreadable(_DISAGREE)
        if value == other:
            return first if isinstance(first.value, Rounded) else last
        return last if last.value == value or last.unit < first.unit else first

    def write(self, value: Rational | Rounded) -> str:
        return value.text if isinstance(value, Rounded) else write_number(value).replace("oo", "inf")

    def snapped(self, given: Rational | Rounded, key: Rational | Rounded) -> Rational | Rounded:
        """A key that was itself written rounded takes what rounds to it."""
        return key if given == face_value(key) or key == face_value(given) else given

    def shading(self, statement: Document) -> Shading:
        return fraction()

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randint(0, 4), rng.randint(1, 4))

    def with_precision(self, precision: Precision) -> Self:
        return self if precision == self.precision else replace(self, precision=precision)


@dataclass(frozen=True)
class Count(Numeric[Rational]):
    """A number that is never rounded: `1,446`, the nimber `*6`, or `0b110`. A fraction is just wrong."""

    bits: int | None = None
    """Set where students work in binary on this many bits. 0s and 1s that are no such decimal are binary."""
    tolerance: Rational | None = None

    form = "a whole number"
    plural_form = "whole numbers"
    syntax = r"""
        value: first(!when(bits) _plain, worked)
        said: binary -> _binary
            / (integer in_base("decimal|base 10") | "*" (integer | !integer => 1)) -> Rational
            / sign dotted -> times / with_tokens(arithmetic) -> _worked_out
        ones: like('[01]{1,200}')
        binary: "0b|binary" ones | ones (in_base("binary|base 2|b|_2|_{2}") | "(2)") | ones if _is_binary
        in_base(base): "in"? base | round("in"? base)
        # `1.446` is a count in much of the world, but `6.000` may as well be a spreadsheet's 6.
        dotted: like('[1-9]\d?\d?\.\d{3}') (tight "." tight like('\d{3}'))* -> _thousands
            | like('[1-9]\d?\d?\.000') -> _decimal_value
    """

    def read_plain_entry(self, text: str) -> Rational:
        plain_match("[01]{1,64}|[1-9][0-9]{0,8}" if self.bits else f"-?{NATURAL}", text)
        return _binary(text) if not text.strip("01") and self._is_binary(text) else Integer(int(text))

    def write(self, value: Rational) -> str:
        return write_number(value)

    def _is_binary(self, digits: str) -> bool:
        return bool(self.bits and (digits[0] == "0" or int(digits) >> self.bits))

    def _worked_out(self, value: Rational, tokens: list[Token]) -> Rational:
        is_range = len(tokens) == 3 and tokens[1].text == "-" and not tokens[1].space and value < 0
        if is_range or (tokens[1:] and tokens[1].text == "," and abs(value) < 1000):
            raise Unreadable("This needs one whole number.")
        if self.bits and any(token.text in "^+" for token in tokens[1:]):
            raise Unreadable("Is that ordinary arithmetic, or an XOR? Give the result.")
        return value

    def _settle(self, first: Rational, last: Rational) -> Rational:
        for number, other in ((first, last), (last, first)):
            if number == other or (number.is_Integer and str(other) == f"{int(number):b}"):
                return number
        raise Unreadable(_DISAGREE)

    def snapped(self, given: Rational, key: Rational) -> Rational:
        return key if self.tolerance and abs(given - key) <= self.tolerance else given

    def shading(self, statement: Document) -> Shading:
        return whole_number()

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randrange(16))

    def with_precision(self, precision: Precision) -> Self:
        is_same = precision.tolerance == self.tolerance
        return self if is_same else replace(self, tolerance=precision.tolerance)


def _plain(reader: Reader, at: int) -> list[Match]:
    """Most numbers are just `-7/5` or `12`, and the whole grammar would take far longer to say so."""
    if not (plain := _PLAIN.match(reader.raw, reader.tokens[at].start)):
        return []
    value = Rational(int(plain[1] + plain[2]), int(plain[4] or 1))
    return [Match(at + sum(map(bool, plain.groups())), (value,))]


def check_is_worked_out(expression: Expr) -> None:
    if barred := sorted(operations_in(expression).intersection(_SHORTCUTS)):
        raise Unreadable(f"Work out the “{barred[0]}” yourself, and give the result.")


def _rational(expression: Expr, tokens: list[Token]) -> Rational:
    check_length(tokens[-1].end - tokens[0].start)
    check_is_worked_out(expression)
    if not (value := exact_value(expression)).is_Rational:
        raise Unreadable("This is not a fraction. Give it as a decimal.")
    return value


def _decimal_value(*halves: str) -> Rational:
    return as_decimal(*halves).value


def _binary(digits: str) -> Rational:
    return Rational(int(digits, 2))


def _thousands(*groups: str) -> Rational:
    return _decimal_value("".join(groups).replace(".", ""))
