"""Formulas in some symbols, and numbers that need not be fractions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeAlias

from sympy import Expr, Rational

from gamegrader.generators.algebra.equality import difference
from gamegrader.generators.algebra.evaluation import Calculator, evaluate
from gamegrader.generators.algebra.operations import Undefined, names_in
from gamegrader.generators.algebra.printing import spell
from gamegrader.generators.algebra.ranges import Domains, Range
from gamegrader.generators.notation.expressions import FUNCTION_NAMES, KEYWORDS, Algebra, exact_value
from gamegrader.generators.notation.literals import Decimal
from gamegrader.generators.notation.numbers import Number, Numeric, check_is_worked_out
from gamegrader.generators.notation.reader import Unreadable
from gamegrader.generators.notation.rounding import Rounded, face_value
from gamegrader.generators.notation.tokenizer import Token, tokenize

LONGEST_FORMULA = 400
USUAL_RANGE = Range(Rational(2), Rational(1_000_000))

# One for each set of symbols, since it builds rules of its own.
_algebra = lru_cache(maxsize=256)(Algebra)


@dataclass(frozen=True)
class Expression:
    variable: str
    """Its symbols, with commas between them."""
    text: str
    tree: Expr = field(compare=False, repr=False)

    def at(self, number: int) -> Expr | None:
        """The value of a formula in one symbol, or None where it has none. Raises `OverBudget`."""
        try:
            return evaluate(self.tree, {self.variable: Rational(number)})
        except Undefined:
            return None


@dataclass(frozen=True)
class Formula(Numeric[Expression]):
    variable: str
    """Its symbol, or several with commas between them."""
    domains: Domains | None = field(default=None, compare=False)
    """Where two formulas must agree to be the same. By default, on `USUAL_RANGE`."""

    syntax = r"""
        value: (lead_in("+|-|*|/|^") | working){12} formula !"!" unit? (","? scope)?
        # In many books `[k/2]` is the floor, so it is read both ways.
        formula: (=> variable) with_tokens(algebra | algebra.floor) -> _checked
        # In `1 - 2^-k = 15/16` the last value is only an example.
        working: skip(algebra.total "=") &(algebra.total if names_in)
        scope: skip("for" "all|any|every"? algebra.symbol bound? | behind(",") algebra.symbol bound)
        bound: ">|>=" integer
        guarded: algebra.symbol
        # Brackets that hold one of these are part of the formula, and no remark.
        qualifiers: changes_it | named(FUNCTION_NAMES) | "lg|sin|cos|tan|frac|binom|+|*|/|^"
            | "rounded|round|integer|even|odd"
    """

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(symbol.strip() for symbol in self.variable.split(","))

    @property
    def form(self) -> str:
        first = self.symbols[0]
        return (
            f"a formula in {self.variable}, with brackets round a whole denominator or exponent, "
            f"as in ({first} + 1) / (7{first}) + 3^(5{first})"
        )

    @cached_property
    def algebra(self) -> Algebra:
        return _algebra(self.symbols)

    def tokens(self, raw: str) -> list[Token]:
        return [piece for token in tokenize(raw) for piece in _split(token, self.symbols)]

    def write(self, value: Expression) -> str:
        return value.text

    def same(self, given: Expression, key: Expression) -> bool:
        """Raises `OverBudget` where that cannot be decided."""
        return not difference(
            given.tree, key.tree, self.domains or dict.fromkeys(self.symbols, (USUAL_RANGE,))
        )

    def guess(self, rng: Random) -> Expression:
        return self.read(rng.choice(("1/{}", "1 - 1/{}", "1/2^{}", "1/2", "1")).format(self.symbols[0]))


Constant: TypeAlias = Rational | Rounded | Expression


class RealNumber(Number):
    """Whatever `Number` reads, or the exact form of a number that is no fraction."""

    syntax = r"""
        value: (twice if _only_approximates -> first_of) / (exact | number)
        twice: exact roughly unit? | sign decimal "..."? (equals exact | round(exact)) -> _exact_first
        exact: working{12} (with_tokens(expression) -> _exact_form if _is_irrational) unit?
        roughly: "=|≈" sign decimal "..."? | round("=|≈"? sign decimal "..."?) (=> True)
    """
    read_plain_entry = Number.read_plain_entry

    @property
    def form(self) -> str:
        return f"{super().form}, or an exact form such as 2*sqrt(7) or ln(7)/7!"

    def tokens(self, raw: str) -> list[Token]:
        return [piece for token in tokenize(raw) for piece in _split(token, ())]

    def _only_approximates(
        self, exact: Expression, sign: int, digits: Decimal, is_aside: bool = False
    ) -> bool:
        is_too_rough = is_aside or self.precision.exact or digits.places < self.precision.places
        return is_too_rough and _is_within(digits.unit, sign * digits.value, value_of(exact))

    def write(self, value: Constant) -> str:
        return value.text if isinstance(value, Expression) else super().write(value)

    def snapped(self, given: Constant, key: Constant) -> Any:
        if not (isinstance(given, Expression) or isinstance(key, Expression)):
            return super().snapped(given, key)
        near, exact = (key, given) if isinstance(key, Rounded) else (given, key)
        slack = near.slack if isinstance(near, Rounded) else self.precision.tolerance or 0
        return key if _is_within(slack, value_of(near), value_of(exact)) else given


def value_of(number: Constant) -> Expr:
    return evaluate(number.tree) if isinstance(number, Expression) else face_value(number)


def _is_within(slack: Rational, number: Expr, other: Expr) -> bool:
    sign = Calculator().sign
    return sign(number - other - slack) <= 0 <= sign(number - other + slack)


def _exact_form(tree: Expr, tokens: list[Token]) -> Expression:
    check_is_worked_out(tree)
    return _checked("", tree, tokens)


def _exact_first(sign: int, digits: Decimal, exact: Expression) -> list[object]:
    return [exact, sign, digits, True]


def _is_irrational(number: Expression) -> bool:
    return not value_of(number).is_Rational


def _checked(variable: str, tree: Expr, tokens: list[Token]) -> Expression:
    if tokens[-1].end - tokens[0].start > LONGEST_FORMULA:
        raise Unreadable(f"A formula may have {LONGEST_FORMULA} characters at most.")
    _check_constants(tree)
    return Expression(variable, spell(tree), tree)


def _check_constants(tree: Expr) -> None:
    """What is unreadable as a number, such as `1/0`, is unreadable inside a formula too."""
    if not names_in(tree):
        exact_value(tree)
        return
    for part in tree.args:
        _check_constants(part)


@lru_cache(maxsize=256)
def _names(symbols: tuple[str, ...]) -> re.Pattern[str]:
    known = {symbol.lower() for symbol in symbols} | {"pi", "ln", "log", "sqrt", "exp", "mod"}
    words = sorted({re.split(r"[\d_]", name)[0] for name in known}, key=len, reverse=True)
    # Anywhere but at the end, `e` would make products of too many words.
    return re.compile("|".join([*words, r"e\Z"]))


def _split(token: Token, symbols: tuple[str, ...]) -> Iterator[Token]:
    """A word made of names run together, such as `nk` or `nlog`, as those names."""
    pieces = _names(symbols).findall(token.text) if token.kind == "word" else []
    is_a_word = token.text in (*FUNCTION_NAMES, *KEYWORDS, "is", "the", "be")
    if "".join(pieces) != token.text or len(pieces) < 2 or is_a_word:
        yield token
        return
    for at, piece in enumerate(pieces):
        yield token._replace(text=piece, cased=piece, space="" if at else token.space)
