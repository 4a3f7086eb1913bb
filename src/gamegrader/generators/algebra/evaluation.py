"""The exact value of an expression, as a sympy expression in a standard form.

A power becomes a product of powers of primes and irreducible factors, a logarithm a sum over them, and
`min`, `ceiling` and `mod` become `abs` and `floor`. Equal values then mostly expand to the same thing.
"""

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import count

from sympy import Add, Expr, Mul, Pow, Rational, S, exp, log

from gamegrader.generators.algebra.bounds import MOST_BITS, USUAL_BITS, Box, bounds, is_open
from gamegrader.generators.algebra.operations import (
    COMPARISONS,
    LOOPS,
    MAX_DIGITS,
    TooLarge,
    Undefined,
    build,
    operations_in,
)
from gamegrader.generators.algebra.polynomials import (
    count_terms,
    expanded,
    factors,
    is_zero,
    limited_calls,
    too_hard,
)
from gamegrader.solvers import OverBudget

Values = Mapping[str, Expr]

USUAL_STEPS = 100_000

_STEPS_FOR_ALGEBRA = 30
_STEPS_A_TERM = 10
_TOO_LARGE = 10**MAX_DIGITS
_LARGEST_FACTORIAL = 450
_LARGEST_SHIFT = 20
_SYMPY_NAMES = {Add: "+", Mul: "*", Pow: "^", exp: "exp", log: "ln"}
_ON_WHOLE_NUMBERS: Mapping[str, Callable[..., int]] = {
    "gcd": math.gcd,
    "lcm": math.lcm,
    "xor": lambda *numbers: reduce(operator.xor, numbers),
    "mex": lambda *numbers: next(n for n in count() if n not in numbers),
}


def evaluate(expression: Expr, values: Values | None = None) -> Expr:
    """The exact value: a `Rational` if it is found to be one. Raises `Undefined` or `OverBudget`."""
    return Calculator().value(expression, values) if values else _constant(expression)


@lru_cache(maxsize=4096)
def _constant(expression: Expr) -> Expr:
    """Remembered, since reading and marking one answer ask for the same value several times."""
    return Calculator().value(expression, {})


@dataclass
class Calculator:
    """Works out expressions within a budget of steps. Values may hold the symbols of `box`."""

    steps: int = USUAL_STEPS
    box: Box = field(default_factory=dict)
    assumed: set[tuple[str, Expr]] = field(default_factory=set)
    """What must hold for the values so far to exist, and was not shown for the whole box."""

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise too_hard()

    def value(self, expression: Expr, values: Values) -> Expr:
        self.spend(1)
        if expression.is_Atom:
            return values[expression.name] if expression.is_Symbol else expression
        name, parts = _SYMPY_NAMES.get(expression.func) or expression.name, expression.args
        if name == "if":
            return self.value(parts[1] if self.holds(parts[0], values) else parts[2], values)
        if name in LOOPS:
            return self._loop(name, parts[0], *(self.value(end, values) for end in parts[1:]), values=values)
        return self.apply(name, *[self.value(part, values) for part in parts])

    def holds(self, condition: Expr, values: Values) -> bool:
        return self.sign(self.value(condition, values)) != 0

    def apply(self, name: str, *values: Expr) -> Expr:
        """The result of one operation on values."""
        if name not in ("^", "root", "sqrt", "exp", "ln", "log") and all(v.is_Rational for v in values):
            return self._checked(self._apply(name, values))
        if name == "^" and values[0].is_Rational and values[1].is_Integer:
            return self._checked(_raised(*values))
        self.spend(_STEPS_FOR_ALGEBRA + _STEPS_A_TERM * sum(map(count_terms, values)))
        with limited_calls():
            return self._checked(self._apply(name, values))

    def sign(self, value: Expr) -> int:
        """-1, 0 or 1. Raises `OverBudget` unless that is proved, for the whole box."""
        if value.is_Rational:
            return int(value.p > 0) - int(value.p < 0)
        self.spend(_STEPS_FOR_ALGEBRA + _STEPS_A_TERM * count_terms(value))
        for bits in (USUAL_BITS,) if value.free_symbols else (USUAL_BITS, MOST_BITS):
            low, high = bounds(value, self.box, bits)
            if low > 0 or high < 0 or (0 in (low, high) and is_open(value)):
                return 1 if high > 0 else -1
            with limited_calls():
                if bits == USUAL_BITS and is_zero(value):
                    return 0
        self.assumed.add(("of one sign", value))
        raise OverBudget("two values in this are too close to tell apart")

    def _apply(self, name: str, values: tuple[Expr, ...]) -> Expr:
        first, last = values[0], values[-1]
        match name:
            case "+":
                return reduce(operator.add, values)
            case "-":
                return first - last
            case "*":
                return reduce(operator.mul, values)
            case "/":
                return first * self._power(last, S.NegativeOne)
            case "negate":
                return -first
            case "^":
                return self._power(first, last)
            case "sqrt" | "root":
                return self._power(first, S.Half if name == "sqrt" else self.apply("/", S.One, last))
            case "exp":
                return self._exp(first)
            case "ln":
                return self._ln(first)
            case "log":
                return self.apply("/", self._ln(first), self._ln(last))
            case "abs":
                return self._abs(first)
            case "min" | "max":
                side = 1 if name == "max" else -1
                return reduce(lambda a, b: (a + b + side * self._abs(a - b)) / 2, values)
            case "floor":
                return self._floor(first)
            case "ceiling":
                return -self._floor(-first)
            case "//":
                return self._floor(self.apply("/", first, last))
            case "mod":
                return first - last * self.apply("//", first, last)
            case "factorial":
                return self._factorial(first)
            case "binomial":
                return self._binomial(first, last)
        if name in COMPARISONS:
            return Rational(int(self.sign(first - last) in COMPARISONS[name]))
        if self._are_known_integers(*values):
            return Rational(_ON_WHOLE_NUMBERS[name](*map(int, values)))
        return build(name, *sorted(map(expanded, values), key=Expr.sort_key))

    def _checked(self, value: Expr) -> Expr:
        """The value, as a fraction if it is proved to be one. Raises `OverBudget` if it is too large."""
        for number in [value] if value.is_Rational else value.atoms(Rational):
            if max(abs(number.p), number.q) >= _TOO_LARGE:
                raise TooLarge
            self.spend((number.p.bit_length() + number.q.bit_length()) // 500)
        return value if value.is_Rational else _as_fraction(value)

    def _loop(self, name: str, term: Expr, first: Expr, last: Expr, *, values: Values) -> Expr:
        if not self._are_known_integers(first, last):
            raise too_hard()
        operation, total = ("+", S.Zero) if name == "sum" else ("*", S.One)
        for number in range(first, last + 1):
            inner = {**values, term.variables[0].name: Rational(number)}
            total = self.apply(operation, total, self.value(term.expr, inner))
        return total

    def _weak_sign(self, value: Expr) -> int:
        """1 if it is never negative in the box, -1 if it is never positive, and 0 if neither is shown."""
        if not value.free_symbols:
            return self.sign(value) or 1
        low, high = bounds(value, self.box)
        return 1 if low >= 0 else -1 if high <= 0 else 0

    def _abs(self, value: Expr) -> Expr:
        if sign := self._weak_sign(value):
            return sign * value
        return Mul(*(_raised(self._abs_of_factor(base), power) for base, power in factors(value)))

    def _abs_of_factor(self, base: Expr) -> Expr:
        return self._weak_sign(base) * base or build("abs", base)

    def _floor(self, value: Expr) -> Expr:
        if value.is_Rational:
            return Rational(value.p // value.q)
        low, high = bounds(value, self.box)
        if not value.free_symbols:
            whole = (high if high - low < 1 else bounds(value, {}, MOST_BITS)[1]) // 1
            return whole - 1 if self.sign(value - whole) < 0 else whole
        if (high - low).is_finite and (high < low // 1 + 1 or (high == low // 1 + 1 and is_open(value))):
            return low // 1
        terms = expanded(value).as_coefficients_dict()
        whole = Add(*(times // 1 * term for term, times in terms.items() if term.is_integer))
        rest = expanded(value - whole)
        return whole + (build("floor", rest) if rest.free_symbols else self._floor(rest))

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_Integer:
            if exponent < 0 and not base.is_Rational:
                self._require_nonzero(base)
            return _raised(base, exponent)
        if is_zero(base):
            return _raised(S.Zero, Rational(self.sign(exponent)))
        if base.is_Rational and exponent.is_Rational and base > 0:
            return Mul(*(_raised(prime, power * exponent) for prime, power in factors(base)))
        allows_negatives = exponent.free_symbols or (exponent.is_Rational and exponent.q % 2)
        if allows_negatives and (self._weak_sign(base) or self.sign(base)) < 0:
            if not (exponent.is_Rational or exponent.is_integer):
                raise too_hard()
            odd = exponent.p % 2 if exponent.is_Rational else expanded(exponent)
            return S.NegativeOne**odd * self._power(-base, exponent)
        if not (exponent.is_Rational and exponent > 0):
            self._require_nonzero(base)
        return self._exp(exponent * self._ln(base, "a root of a negative number"))

    def _require_nonzero(self, value: Expr) -> None:
        """A smooth divisor is zero only at isolated points, where a formula may lack a value."""
        if is_zero(value) if value.free_symbols else not self.sign(value):
            raise Undefined("this divides by zero")
        if operations_in(value) - {"factorial"} and math.prod(map(self.sign, bounds(value, self.box))) <= 0:
            self.assumed.add(("nonzero", expanded(value)))

    def _ln(self, value: Expr, fault: str = "") -> Expr:
        """The logarithm. A power passes its own `fault` for a negative base, and may have a base of zero."""
        if is_zero(value) or (self._weak_sign(value) < 0 and self.sign(value)):
            raise Undefined(f"this takes {fault or 'the logarithm of a number that is not positive'}")
        if not self._weak_sign(value) and not is_zero(self._abs(value) - value):
            self.assumed.add(("positive", expanded(value).as_content_primitive()[1]))
        if not fault:
            self._require_nonzero(value)
        return Add(*(power * _ln_of_factor(self._abs_of_factor(base)) for base, power in factors(value)))

    def _exp(self, value: Expr) -> Expr:
        terms = expanded(value).as_coefficients_dict()
        return Mul(*(_raised(exp(term), times) for term, times in terms.items()))

    def _are_known_integers(self, *values: Expr) -> bool:
        """Whether none has symbols. Raises `Undefined` if one is a number that is not whole."""
        for value in values:
            if not value.free_symbols and self.sign(value - self._floor(value)):
                raise Undefined("this needs a whole number where it has another")
            if not value.is_integer:
                self.assumed.add(("whole", expanded(value)))
        return all(value.is_Integer for value in values)

    def _factorial(self, value: Expr) -> Expr:
        if self._are_known_integers(value):
            if value < 0:
                raise Undefined("this takes the factorial of a negative number")
            if value > _LARGEST_FACTORIAL:
                raise TooLarge
            return Rational(math.factorial(value))
        shift, rest = expanded(value).as_coeff_Add()
        if not shift.is_Integer or abs(shift) > _LARGEST_SHIFT:
            return build("factorial", rest + shift)
        above, below = (Mul(*(rest + n for n in ns)) for ns in (range(1, shift + 1), range(shift + 1, 1)))
        return build("factorial", rest) * above / below

    def _binomial(self, total: Expr, chosen: Expr) -> Expr:
        if not self._are_known_integers(total, chosen):
            if self._weak_sign(total) <= 0:
                self.assumed.add(("positive", expanded(total)))
            if any(part.is_Integer and part < 0 for part in (chosen, total - chosen)):
                return S.Zero
            return self._factorial(total) / self._factorial(chosen) / self._factorial(total - chosen)
        if total < 0:
            raise Undefined("this chooses from a negative number of things")
        fewer = int(min(chosen, total - chosen))
        # The result is at least (total / fewer) ** fewer.
        if fewer > 0 and fewer * ((total.p // fewer).bit_length() - 1) > _TOO_LARGE.bit_length():
            raise TooLarge
        return Rational(math.comb(total, fewer) if fewer >= 0 else 0)


@lru_cache(maxsize=4096)
def _as_fraction(value: Expr) -> Expr:
    """The value, unchanged unless it is proved to be a fraction. Raises `TooLarge`."""
    if value.free_symbols:
        return value
    low, high = bounds(value, {})
    if not 1 < max(-low, high) * _TOO_LARGE < _TOO_LARGE**2 and (low or high):
        raise TooLarge
    if value.has(Add) and low <= (simple := low.limit_denominator(10**20)) <= high:
        return simple if is_zero(value - simple) else value
    return value


def _ln_of_factor(base: Expr) -> Expr:
    return base.exp if isinstance(base, exp) else log(base)


def _raised(base: Expr, exponent: Expr) -> Expr:
    """sympy's power, once it is known not to be too large."""
    if base == 0 and exponent < 0:
        raise Undefined("this divides by zero")
    numbers = [base] if base.is_Rational else base.atoms(Rational)
    bits = max((max(abs(number.p), number.q).bit_length() - 1 for number in numbers), default=0)
    times = exponent.as_coeff_Mul()[0]
    if max(bits, not base.is_Rational) * abs(times.p) > _TOO_LARGE.bit_length() * times.q:
        raise TooLarge
    return base**exponent
