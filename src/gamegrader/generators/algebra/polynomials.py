"""The work that is left to sympy's algebra, with a limit on its size: expanding, factoring, proving zero."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from math import comb, prod

from sympy import (
    Add,
    Expr,
    Function,
    Mul,
    Pow,
    Rational,
    cancel,
    exp,
    factor_list,
    factorint,
    minimal_polynomial,
)

from gamegrader.solvers import OverBudget

MOST_TERMS = 600
MOST_CALLS = 5_000_000

_HIGHEST_DEGREE_FACTORED = 12
_LARGEST_PRIME_SOUGHT = 2**15


def too_hard() -> OverBudget:
    return OverBudget("this takes too many steps to work out")


@contextmanager
def limited_calls() -> Iterator[None]:
    """Stop sympy after `MOST_CALLS` calls. It has no limit of its own, and sizes miss a few cases."""
    calls = count()

    def on_call(*_: object) -> None:
        if next(calls) > MOST_CALLS:
            raise too_hard()

    if sys.getprofile():
        yield
        return
    sys.setprofile(on_call)
    try:
        yield
    finally:
        sys.setprofile(None)


@lru_cache(maxsize=4096)
def expanded(value: Expr) -> Expr:
    if count_terms(value) > MOST_TERMS:
        raise too_hard()
    return value.expand(power_base=False, power_exp=False, log=False)


@lru_cache(maxsize=4096)
def is_zero(value: Expr) -> bool:
    """Whether it is proved to be zero wherever it has a value."""
    numerator = expanded(expanded(value.as_numer_denom()[0]).as_numer_denom()[0])
    has_nested_roots = any(power.base.is_Add for power in numerator.atoms(Pow))
    if has_nested_roots and numerator.is_number and not numerator.has(Function) and numerator.is_algebraic:
        return bool(minimal_polynomial(numerator).is_Symbol)
    return bool(numerator == 0)


@lru_cache(maxsize=4096)
def factors(value: Expr) -> tuple[tuple[Expr, Expr], ...]:
    """Bases and exponents whose product is the value, up to sign. Large ones are left whole."""
    if value.is_Rational:
        primes = [
            (Rational(prime), Rational(side * power))
            for side, number in ((1, abs(value.p)), (-1, value.q))
            for prime, power in factorint(number, _LARGEST_PRIME_SOUGHT, use_rho=False, use_pm1=False).items()
        ]
        return tuple(primes)
    if value.is_Mul:
        return tuple(pair for part in value.args for pair in factors(part))
    if value.is_Pow:
        return tuple((base, power * value.exp) for base, power in factors(value.base) if base != 1)
    numerator, denominator = value.as_numer_denom()
    if value.is_Add and denominator != 1:
        return factors(numerator) + tuple((base, -power) for base, power in factors(denominator))
    if not value.is_Add or _degree(value) > _HIGHEST_DEGREE_FACTORED:
        return ((value, Rational(1)),)
    content, irreducible = factor_list(expanded(value))
    return factors(content) + tuple(
        (base, power * times)
        for part, times in irreducible
        for base, power in ([(part, Rational(1))] if part.is_Add else factors(part))
    )


def cancelled(value: Expr) -> tuple[Expr, Expr]:
    """A numerator and a denominator with no common factor."""
    if max(_degree(value), count_terms(value)) > MOST_TERMS:
        raise too_hard()
    with limited_calls():
        return tuple(cancel(value).as_numer_denom())


@lru_cache(maxsize=4096)
def count_terms(value: Expr) -> int:
    """An upper bound on the number of terms that expanding it makes."""
    terms = [count_terms(part) for part in value.args]
    if isinstance(value, Pow) and value.exp.is_Rational and terms[0] > 1:
        power = min(int(abs(value.exp)) + 1, MOST_TERMS)
        return min(comb(power + terms[0] - 1, power), MOST_TERMS + 1)
    return min(sum(terms) if isinstance(value, Add) else prod(terms), MOST_TERMS + 1)


def _degree(value: Expr) -> int:
    """An upper bound on its degree as a polynomial in its symbols, roots and functions."""
    if isinstance(value, Add | Mul):
        degrees = [_degree(part) for part in value.args]
        return max(degrees) if value.is_Add else sum(degrees)
    if isinstance(value, Pow | exp):
        base, exponent = value.as_base_exp()
        return int(abs(exponent.as_coeff_Mul()[0].p)) * max(_degree(base), 1)
    return int(not value.is_Rational)
