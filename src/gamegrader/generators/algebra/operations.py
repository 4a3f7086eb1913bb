"""Every operation that an expression can name, and the sympy expression that stands for each.

An expression stays as it was typed, because sympy's own constructors simplify: they turn `sqrt(k)^2` into
`k`, which has more values, and never return from `9^9^9`. `evaluation` works it out within bounds.
"""

from collections.abc import Mapping
from functools import lru_cache

from sympy import E, Expr, Function, Lambda, S, pi
from sympy.core.function import AppliedUndef

from gamegrader.solvers import OverBudget

MAX_DIGITS = 1000

Operation = AppliedUndef

CONSTANTS: Mapping[str, Expr] = {"pi": pi, "e": E}
FUNCTIONS: Mapping[str, range] = {
    **dict.fromkeys(["sqrt", "exp", "ln", "factorial", "abs", "floor", "ceiling"], range(1, 2)),
    **dict.fromkeys(["root", "log", "binomial"], range(2, 3)),
    **dict.fromkeys(["min", "max", "gcd", "lcm", "xor"], range(2, 101)),
    "mex": range(1, 101),
}
"""How many arguments each takes."""
COMPARISONS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}
"""The signs of left minus right for which each holds."""
LOOPS = ("sum", "product")

_OPERATORS = ["+", "-", "*", "/", "^", "//", "mod", "negate", "if"]
_OPERATIONS = {name: Function(name, real=True) for name in [*_OPERATORS, *COMPARISONS, *FUNCTIONS, *LOOPS]}
_OPERATIONS |= {name: Function(name, integer=True) for name in ("floor", "gcd", "lcm", "xor", "mex")}


class Undefined(ArithmeticError):
    """A division by zero, or another operation that has no value."""


class TooLarge(OverBudget):
    def __init__(self, message: str = f"a value in this has more than {MAX_DIGITS:,} digits") -> None:
        super().__init__(message)


def build(name: str, *arguments: Expr) -> Expr:
    """The operation, not worked out.

    `if` takes a condition and two values. A loop takes its term, its symbol, and the first and last values.
    """
    match name, arguments:
        case "and", (left, right):
            return build("if", left, right, S.Zero)
        case "or", (left, right):
            return build("if", left, S.One, right)
        case "not", (condition,):
            return build("if", condition, S.Zero, S.One)
        case "sum" | "product", (term, symbol, first, last):
            arguments = (Lambda(symbol, term), first, last)
    return _OPERATIONS[name](*arguments)


def operations_in(expression: Expr) -> set[str]:
    return set(_operations_in(expression))


def names_in(*expressions: Expr) -> set[str]:
    return {name for expression in expressions for name in _names_in(expression)}


# sympy walks the whole expression each time, and these are asked of every part of it.
@lru_cache(maxsize=4096)
def _operations_in(expression: Expr) -> frozenset[str]:
    return frozenset(operation.name for operation in expression.atoms(Operation))


@lru_cache(maxsize=4096)
def _names_in(expression: Expr) -> frozenset[str]:
    return frozenset(symbol.name for symbol in expression.free_symbols)
