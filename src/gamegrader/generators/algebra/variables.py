"""An author's variables: what each may be, and drawing their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import NamedTuple

from gamegrader.generators.algebra import grammar
from gamegrader.generators.algebra.reals import Real
from gamegrader.generators.algebra.terms import Calculator, Names, Term, free_names
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.notation.arithmetic import Undefined
from gamegrader.generators.notation.normalise import Keep, normalise

LONGEST_EXPRESSION = 1000

Domain = str | Sequence[str]
"""A list to choose from, a range such as `2..20 by 2`, or an expression."""

_RANGE = re.compile(r"(.+?)\.\.(.+?)(?: by (.+))?", re.DOTALL)


class Variable(NamedTuple):
    kind: str
    terms: tuple[Term, ...]
    """Of a `choice`, its values; of a `range`, the first, the last and the step; of a `definition`, one."""

    def draw(self, rng: Random, names: Names, calculator: Calculator) -> Fraction:
        terms = [rng.choice(self.terms)] if self.kind == "choice" else self.terms
        first, *rest = (_fraction(calculator.value(term, names)) for term in terms)
        if not rest:
            return first
        last, step = rest
        if step <= 0 or last < first:
            raise Undefined("a range is empty")
        return first + step * rng.randint(0, (last - first) // step)


def expression(text: str, names: Iterable[str]) -> Term:
    """Raises ValueError, with the place and the cause."""
    return _expression(text, frozenset(names))


@lru_cache(maxsize=1024)
def _expression(text: str, names: frozenset[str]) -> Term:
    if len(text) > LONGEST_EXPRESSION:
        raise ValueError(f"an expression may have {LONGEST_EXPRESSION:,} characters at most")
    try:
        typed = normalise(text, Keep.CASE | Keep.STOP | Keep.NAME)
        return grammar.parse(typed, {name: name for name in names}, by_author=True)
    except Unreadable as fault:
        raise ValueError(f"in “{text[:80]}”, at character {fault.at + 1}: {fault.reason}") from None


def variables(domains: Mapping[str, Domain], known: Iterable[str] = ()) -> dict[str, Variable]:
    """In an order in which each needs only those before it, whatever order a database gives them in."""
    found = {name: _variable(name, domains[name], [*domains, *known]) for name in sorted(domains)}
    needs = {
        name: sorted({other for term in one.terms for other in free_names(term) if other in found})
        for name, one in found.items()
    }
    try:
        return {name: found[name] for name in TopologicalSorter(needs).static_order()}
    except CycleError as error:
        raise ValueError(f"these are defined by one another: {', '.join(error.args[1][1:])}") from None


def assign(
    defined: Mapping[str, Variable], names: Names, rng: Random | None, calculator: Calculator
) -> dict[str, Real]:
    """`names`, and a value for each variable that it lacks. Only definitions need no `rng`."""
    values = dict(names)
    for name, variable in defined.items():
        if variable.kind == "definition":
            values[name] = calculator.value(variable.terms[0], values)
        elif rng:
            values[name] = variable.draw(rng, values, calculator)
    return values


def _variable(name: str, domain: Domain, names: Sequence[str]) -> Variable:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,19}", name) or name.lower() in grammar.RESERVED:
        raise ValueError(f"“{name[:30]}” cannot be a name: use letters and digits, and no function's name")
    if not isinstance(domain, str):
        return Variable("choice", tuple(expression(text, names) for text in domain))
    if span := _RANGE.fullmatch(domain):
        return Variable("range", tuple(expression(text, names) for text in span.groups("1")))
    return Variable("definition", (expression(domain, names),))


def _fraction(value: Real) -> Fraction:
    if not isinstance(value, Fraction):
        raise Undefined("a value to draw is not a fraction")
    return value
