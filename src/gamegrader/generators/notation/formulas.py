"""Formulas in one variable, compared by their exact values."""

from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from sympy import Rational

from gamegrader.generators.notation import arithmetic
from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.numbers import exact_value
from gamegrader.generators.notation.typed import Typed

_POINTS_COMPARED = range(2, 33)


@dataclass(frozen=True)
class Expression:
    variable: str
    text: str
    tree: arithmetic.Node = field(compare=False, repr=False)

    def at(self, number: int) -> Rational | None:
        """None where it divides by zero. Raises `OverBudget` where it has no exact value of a sane size."""
        try:
            value = arithmetic.evaluate(self.tree, {self.variable: Fraction(number)})
        except arithmetic.Undefined:
            return None
        return Rational(value.numerator, value.denominator)


@dataclass(frozen=True)
class Formula(Notation[Expression]):
    variable: str

    @property
    def form(self) -> str:
        return f"a formula in {self.variable}, such as ({self.variable} + 1) / 3^{self.variable}"

    def parse(self, typed: Typed) -> Expression:
        tree = arithmetic.parse(typed, (self.variable,))
        _check_constants(tree, typed)
        return Expression(self.variable, _spell(tree), tree)

    def write(self, value: Expression) -> str:
        return value.text

    def same(self, given: Expression, key: Expression) -> bool:
        """Exact agreement at many whole numbers stands for equivalence."""
        defined = ((number, value) for number in _POINTS_COMPARED if (value := key.at(number)) is not None)
        return all(given.at(number) == value for number, value in defined)

    def guess(self, rng: Random) -> Expression:
        return self.read(rng.choice(("1/{}", "1 - 1/{}", "1/2^{}", "1/2", "1")).format(self.variable))


def _check_constants(node: arithmetic.Node, typed: Typed) -> None:
    """What is unreadable as a number, such as `1/0`, is unreadable inside a formula too."""
    if not any(node.find_data("name")):
        exact_value(node, typed)
    else:
        for branch in arithmetic.branches(node):
            _check_constants(branch, typed)


_OPERATORS = {
    "add": (" + ", 1),
    "subtract": (" - ", 1),
    "multiply": (" * ", 2),
    "divide": (" / ", 2),
    "power": ("^", 4),
}


def _spell(node: arithmetic.Node, binding: int = 0) -> str:
    """The expression with brackets wherever they show how it was grouped."""
    branches = arithmetic.branches(node)
    if node.data in _OPERATORS:
        symbol, strength = _OPERATORS[node.data]
        left = _spell(branches[0], strength + (node.data == "power"))
        text = left + symbol + _spell(branches[1], strength + 1)
    elif node.data == "negate":
        text, strength = "-" + _spell(branches[0], 3), 1
    elif node.data == "name":
        text, strength = str(node.children[0]), 5
    else:
        text = str(arithmetic.evaluate(node, {})).replace("/", " / ")
        strength = 2 if "/" in text else 5
    return f"({text})" if strength < binding else text
