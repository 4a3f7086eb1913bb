"""An instructor's variables: reading their ranges, drawing their values, and putting those in a formula."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import NamedTuple

from sympy import Expr, S

from gamegrader.generators import algebra
from gamegrader.generators.algebra import Calculator, Operation, Range, Undefined, Values, names_in
from gamegrader.generators.games.general.helpers.formula_parser import check_name, parse_expression
from gamegrader.solvers import OverBudget

FEWEST_VALUES = 4
"""A symbol's range with fewer cannot tell formulas apart, so the values between them count too."""

Domain = str | Sequence[str]
"""A list to choose from, a range such as `2..20 by 2`, or an expression."""

_RANGE = re.compile(r"(.+?)\.\.(.+?)(?: by (.+))?", re.DOTALL)
_NEEDING_WHOLE_NUMBERS = ("factorial", "binomial", "gcd", "lcm", "xor", "mex")


class Variable(NamedTuple):
    kind: str
    terms: tuple[Expr, ...]
    """A `choice` has its values, a `range` its first, last and step, and a `definition` its expression."""

    def draw(self, rng: Random, values: Values, calculator: Calculator) -> Expr:
        terms = [rng.choice(self.terms)] if self.kind == "choice" else self.terms
        first, *rest = numbers = [calculator.value(term, values) for term in terms]
        if not all(number.is_Rational for number in numbers):
            raise Undefined("a value to draw is not a fraction")
        if not rest:
            return first
        last, step = rest
        if step <= 0 or last < first:
            raise Undefined("a range is empty")
        return first + step * rng.randint(0, int((last - first) // step))


def parse_variables(domains: Mapping[str, Domain], known: Iterable[str] = ()) -> dict[str, Variable]:
    """The variables, each after those that it needs, in an order that does not depend on the one given."""
    parsed = {name: _variable(name, domains[name], [*domains, *known]) for name in sorted(domains)}
    needs = {name: sorted(names_in(*parsed[name].terms) & parsed.keys()) for name in parsed}
    try:
        return {name: parsed[name] for name in TopologicalSorter(needs).static_order()}
    except CycleError as error:
        raise ValueError(f"these are defined by one another: {', '.join(error.args[1][1:])}") from None


def assign(
    defined: Mapping[str, Variable], given: Values, rng: Random | None, calculator: Calculator
) -> Values:
    """`given`, and a value for each variable that it lacks. Only definitions need no `rng`."""
    values = dict(given)
    for name, variable in defined.items():
        if variable.kind == "definition":
            values[name] = calculator.value(variable.terms[0], values)
        elif rng:
            values[name] = variable.draw(rng, values, calculator)
    return values


def substituted(term: Expr, values: Values, definitions: Values, calculator: Calculator) -> Expr:
    """The term with each piece whose value is a fraction replaced by it, and other variables expanded."""
    calculator.spend(len(needed := names_in(term)))
    if needed <= values.keys() and (value := calculator.value(term, values)).is_Rational:
        return value
    if term.is_Symbol and term.name in definitions:
        return substituted(definitions[term.name], values, definitions, calculator)
    if not isinstance(term, Operation) or term.name in algebra.LOOPS:
        return term
    if term.name == "if" and names_in(term.args[0]) <= values.keys():
        chosen = term.args[1 if calculator.holds(term.args[0], values) else 2]
        return substituted(chosen, values, definitions, calculator)
    match term.name, [substituted(part, values, definitions, calculator) for part in term.args]:
        case ("*", [1, rest]) | ("*" | "/" | "^", [rest, 1]) | ("+", [0, rest]) | ("+" | "-", [rest, 0]):
            return rest
        case name, parts:
            return algebra.build(name, *parts)


def domains_of(symbols: Mapping[str, Variable], key: Expr, values: Values) -> algebra.Domains:
    """Where a formula must agree with the key."""
    whole = names_in(*(call for call in key.atoms(Operation) if call.name in _NEEDING_WHOLE_NUMBERS))
    domains: dict[str, tuple[Range, ...]] = {}
    dense: set[str] = set()
    for name, (kind, terms) in symbols.items():
        ends = [substituted(term, values, {}, Calculator()) for term in terms]
        if kind == "choice":
            domains[name] = tuple(Range(end, end) for end in ends)
            continue
        first, last, step = ends
        # `1..n` is a range of whole numbers, even for a student whose n is small.
        fewest = 2 if names_in(*terms) else FEWEST_VALUES
        is_dense = names_in(*ends) & dense if names_in(*ends) else last - first < (fewest - 1) * step
        if is_dense and name not in whole:
            dense.add(name)
        domains[name] = (Range(first, last, S.Zero if name in dense else step),)
    return domains


@lru_cache(maxsize=256)
def fixed_range(text: str) -> tuple[Range, ...]:
    """The domain of a symbol whose range names no variable. Raises ValueError."""
    if not _RANGE.fullmatch(text):
        raise ValueError("a range is written as “1..20”")
    symbol = _variable("x", text, ())
    try:
        symbol.draw(Random(0), {}, Calculator())
    except (Undefined, OverBudget) as error:
        raise ValueError(str(error)) from None
    return domains_of({"x": symbol}, S.Zero, {})["x"]


def _variable(name: str, domain: Domain, names: Sequence[str]) -> Variable:
    check_name(name)
    if not isinstance(domain, str):
        return Variable("choice", tuple(parse_expression(text, names) for text in domain))
    if span := _RANGE.fullmatch(domain):
        return Variable("range", tuple(parse_expression(text, names) for text in span.groups("1")))
    return Variable("definition", (parse_expression(domain, names),))
