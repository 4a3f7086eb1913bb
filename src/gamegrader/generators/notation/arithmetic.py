"""Arithmetic on exact numbers, with a grammar of our own: sympy's parsers run `eval`."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken
from sympy import integer_nthroot

from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers import OverBudget

MAX_NUMBER_LENGTH = 200
MAX_DIGITS = 1000
_TOO_LARGE = 10**MAX_DIGITS

Node = Tree[Token]

_GRAMMAR = r"""
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract
    ?product: signed | product "*" signed -> multiply | product "/" signed -> divide
            | product juxtaposed -> multiply
    ?juxtaposed: enclosed | enclosed _POWER signed -> power
    ?signed: power | "-" signed -> negate | "+" signed
    ?power: atom | atom _POWER signed
    ?atom: enclosed | number | number "%" -> percent | "\\frac" braced braced -> divide
         | SHORT_FRACTION -> fraction | MIXED -> fraction | VULGAR -> vulgar
    ?enclosed: NAME -> name | "(" sum ")" | "[" sum "]" | braced
    ?braced: "{" sum "}"
    number: DECIMAL
    _POWER: "^" | "**"
    MIXED.2: /(?<![\/^])\d+ \d+ ?\/ ?\d+/ | /\d+ ?\\frac\{\d+\}\{\d+\}/
    SHORT_FRACTION.2: /\\frac ?\d\d/
    VULGAR.2: /(\d+ ?)?[¼-¾⅐-⅞]/
    DECIMAL: /(\d+([.,]\d+|\.)?|\.\d+)(e[-+]?\d+)?/
    NAME: /[a-z][a-z0-9]*/
    %ignore /\s/
"""
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,2}}[-/. ]*{_MONTH}\b.*|{_MONTH}[-/. ]*\d+.*"
    r"|((19|20)\d\d([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(19|20)\d\d|\d\d?/\d\d?/\d\d)([ t]\d\d?:.*)?"
)


class Undefined(ArithmeticError):
    """A division by zero, or another operation that has no value."""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def parse(typed: Typed, names: tuple[str, ...] = ()) -> Node:
    if len(typed.text) > MAX_NUMBER_LENGTH:
        raise typed.unreadable(
            f"A number may have {MAX_NUMBER_LENGTH} characters at most.", MAX_NUMBER_LENGTH
        )
    if looks_like_a_date(typed):
        raise typed.unreadable("This looks like a date: a spreadsheet probably changed a fraction.")
    typed.check_brackets()
    tree = parse_with(_parser(), typed)
    for token in tree.scan_values(lambda child: isinstance(child, Token)):
        if token.type == "NAME" and token not in names:
            raise typed.unexpected(token.start_pos or 0)
    return tree


def looks_like_a_date(typed: Typed) -> bool:
    return bool(_DATE.fullmatch(typed.text))


def parse_with(parser: Lark, typed: Typed) -> Node:
    try:
        return parser.parse(typed.text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        raise typed.unexpected(len(typed.text) if ended else error.pos_in_stream or 0) from None


def evaluate(node: Node, names: Mapping[str, Fraction]) -> Fraction:
    """Raises `Undefined`, or `OverBudget` for a value that is too large or is not a fraction."""
    if isinstance(token := node.children[0], Token):
        value = names[token] if node.data == "name" else _literal(node.data, token)
    else:
        value = apply(node.data, *[evaluate(child, names) for child in branches(node)])
    return bounded(value)


def bounded(value: Fraction) -> Fraction:
    if max(abs(value.numerator), value.denominator) >= _TOO_LARGE:
        raise too_large()
    return value


def branches(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def last_place(node: Node) -> Fraction | None:
    """The unit of the last digit, if the expression is just a decimal or a percentage."""
    if node.data in ("negate", "percent"):
        unit = last_place(branches(node)[0])
        return unit / 100 if unit and node.data == "percent" else unit
    return Fraction(10) ** _decimal(str(node.children[0]))[1] if node.data == "number" else None


def _literal(kind: str, text: str) -> Fraction:
    if kind == "number":
        digits, exponent = _decimal(text)
        return digits * _power(Fraction(10), Fraction(exponent))
    if kind == "vulgar":
        text = f"{text[:-1]} {unicodedata.normalize('NFKC', text[-1])}"
    *whole, top, bottom = map(int, re.findall(r"\d" if text.startswith("\\") else r"\d+", text))
    return sum(whole) + apply("divide", Fraction(top), Fraction(bottom))


def _decimal(text: str) -> tuple[int, int]:
    """The digits and the power of ten that scales them."""
    mantissa, _, exponent = text.partition("e")
    whole, _, places = mantissa.replace(",", ".").partition(".")
    return int(whole + places), int(exponent or 0) - len(places)


def apply(operation: str, left: Fraction, right: Fraction = Fraction(0)) -> Fraction:
    match operation:
        case "add":
            return left + right
        case "subtract":
            return left - right
        case "multiply":
            return left * right
        case "divide":
            if not right:
                raise Undefined("this divides by zero")
            return left / right
        case "negate":
            return -left
        case "percent":
            return left / 100
        case _:
            return _power(left, right)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if not base and exponent < 0:
        raise Undefined("this divides by zero")
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if bits * abs(exponent) > _TOO_LARGE.bit_length():
        raise too_large()
    if exponent.denominator > 1:
        base = Fraction(
            _root(base.numerator, exponent.denominator), _root(base.denominator, exponent.denominator)
        )
    return base**exponent.numerator


def _root(number: int, degree: int) -> int:
    if number in (0, 1):
        return number
    if number > 0 and degree <= number.bit_length():
        root, is_exact = integer_nthroot(number, degree)
        if is_exact:
            return int(root)
    raise OverBudget("this takes a root that is not a fraction")


def too_large() -> OverBudget:
    return OverBudget(f"a value in this has more than {MAX_DIGITS:,} digits")
