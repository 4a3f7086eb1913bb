"""A student's answer to `general.formula`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Self
from unicodedata import normalize

from sympy import Rational

from gamegrader.generators.algebra import grammar, reals
from gamegrader.generators.algebra.functions import COMPARISONS, LOOPS
from gamegrader.generators.algebra.terms import Calculator, Call, Term, calls, free_names, spell
from gamegrader.generators.notation import Notation, Number, Rounded, Unreadable
from gamegrader.generators.notation.arithmetic import MAX_NUMBER_LENGTH, Undefined, looks_like_a_date
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.typed import Typed
from gamegrader.solvers import OverBudget

LONGEST_FORMULA = 2 * MAX_NUMBER_LENGTH

# Typing one of these would leave the work that was asked for to the checker.
_NEVER = {*LOOPS}
_NOT_IN_A_NUMBER = {
    *COMPARISONS,
    "if",
    "min",
    "max",
    "floor",
    "ceiling",
    "//",
    "%",
    "gcd",
    "lcm",
    "xor",
    "mex",
}

# `9.537*10^-7` is a rounded decimal, as `9.537e-7` is.
_SCIENTIFIC = r"\A(-?\d+\.\d+) ?\* ?10 ?(?:\^|\*\*) ?[({]?(-\d{1,3})[)}]?\Z"
# People read `ln n^2` as ln(n^2) and `ln 2n` as ln(2n), and the grammar would not.
_BARE_LOGARITHM = r"(?<![a-z])(?:ln|log_?\d+ |log_\{\d+\}) ?(?:[\w.]+ ?(?:[!^]|\*\*)|[\d.]+[a-z])"


@dataclass(frozen=True)
class Algebra(Notation[Term | Rounded]):
    """An exact number or, with `symbols`, a formula in them. A lone decimal may be rounded."""

    symbols: Sequence[str] = ()
    precision: Precision = field(default_factory=Precision)

    keep = Keep.STOP

    @property
    def form(self) -> str:
        if self.symbols:
            first = self.symbols[0]
            return (
                f"a formula in {', '.join(self.symbols)}, with brackets round a whole denominator or "
                f"exponent, as in ({first} + 1) / (7{first}) + 3^(5{first})"
            )
        return f"{Number(precision=self.precision).form}, or an exact form such as 2*sqrt(7) or ln(7)/7!"

    def parse(self, typed: Typed) -> Term | Rounded:
        typed = typed.replace(r"\.\Z", "").replace(_SCIENTIFIC, lambda found: f"{found[1]}e{found[2]}")
        try:
            number = Number(precision=self.precision).parse(typed)
        except Unreadable:
            if looks_like_a_date(typed) or not re.search(r"[^\W\d]|[√!^]|\*\*", typed.text):
                raise
            return self._with_tolerance(self._term(typed))
        return number if isinstance(number, Rounded) else Fraction(number.numerator, number.denominator)

    def _term(self, typed: Typed) -> Term:
        if len(typed.text) > LONGEST_FORMULA:
            raise typed.unreadable(
                f"A formula may have {LONGEST_FORMULA} characters at most.", LONGEST_FORMULA
            )
        if unclear := re.search(_BARE_LOGARITHM, typed.text):
            raise typed.unreadable("Put brackets round what the logarithm is taken of.", unclear.start())
        names = {symbol.lower(): symbol for symbol in self.symbols}
        term = grammar.parse(_spelt_out(typed, names), names, by_author=False)
        if barred := sorted(set(calls(term)) & (_NEVER if self.symbols else _NEVER | _NOT_IN_A_NUMBER)):
            raise typed.unreadable(
                f"Work out the “{barred[0]}” yourself.", max(typed.text.find(barred[0]), 0)
            )
        try:
            _check_constants(term, Calculator())
        except (Undefined, OverBudget) as error:
            raise typed.unreadable(f"{str(error).capitalize()}.") from None
        return term

    def _with_tolerance(self, term: Term) -> Term | Rounded:
        if not self.precision.tolerance or any(free_names(term)):
            return term
        near = reals.bounds(Calculator().value(term, {})).low
        return Rounded(Rational(near.numerator, near.denominator), self.precision.tolerance, spell(term))

    def write(self, value: Term | Rounded) -> str:
        return value.text if isinstance(value, Rounded) else spell(value)

    def guess(self, rng: Random) -> Term:
        number = Fraction(rng.randint(0, 4), rng.randint(1, 4))
        return Call("*", (number, rng.choice(self.symbols))) if self.symbols else number

    def with_precision(self, precision: Precision) -> Self:
        return replace(self, precision=precision)


def _spelt_out(typed: Typed, names: Collection[str]) -> Typed:
    """With the short forms of handwriting and LaTeX in the grammar's own: `½n`, `C(n, 2)`, `n2^n`."""

    def product(found: re.Match[str]) -> str:
        return found[0] if found[0] in names or found[1] not in (")", *names) else f"{found[1]}*{found[2]}"

    typed = typed.replace(r"\A[a-z]\w* ?\([a-z][\w, ]*\) ?=(?!=)", "")
    # After a digit these would be a mixed number.
    typed = typed.replace(r"(?<!\d)(?<!\d )\\frac ?(\d)(\d)", lambda found: f"({found[1]}/{found[2]})")
    typed = typed.replace(
        r"(?<!\d)(?<!\d )[¼-¾⅐-⅞]", lambda found: f"({normalize('NFKC', found[0]).replace('⁄', '/')})"
    )
    if "c" not in names:
        typed = typed.replace(r"(?<![a-z\\])c(?=\()", "binomial")
    return typed.replace(r"(\)|(?<![\w.\\])[a-z]+) ?(\d+)(?= ?(?:\^|\*\*))", product)


def _check_constants(term: Term, calculator: Calculator) -> None:
    """What is unreadable as a number, such as `1/0`, is unreadable inside a formula too."""
    if not any(free_names(term)):
        calculator.value(term, {})
    elif isinstance(term, Call):
        for argument in term.arguments:
            _check_constants(argument, calculator)
