"""Rigorous bounds on an exact value, by interval arithmetic."""

import operator
from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import finf, fnan, fninf, to_rational
from sympy import Add, E, Expr, Mul, Pow, Rational, S, Symbol, exp, log, oo, pi

from gamegrader.generators.algebra.operations import MAX_DIGITS, Operation

Bounds = tuple[Expr, Expr]
Box = Mapping[Symbol, Bounds]
"""The values that each symbol takes: with its ends if it is a whole number, and otherwise without them."""

USUAL_BITS = 192
MOST_BITS = 8 * MAX_DIGITS


def bounds(value: Expr, box: Box, bits: int = USUAL_BITS) -> Bounds:
    """Two fractions, or infinities, between which the value lies wherever it has one in the box."""
    if value.is_Rational:
        return value, value
    if _is_linear(value):
        low = high = value.as_coeff_Add()[0]
        for symbol in value.free_symbols:
            ends = [value.coeff(symbol) * end for end in box[symbol]]
            low, high = low + min(ends), high + max(ends)
        return low, high
    lower, upper = _interval(value, tuple((s, box[s]) for s in value.free_symbols), _context(bits))._mpi_
    return _end(lower, outwards=-1), _end(upper, outwards=1)


def _is_linear(value: Expr) -> bool:
    return all(term.is_Rational or term.as_coeff_Mul()[1].is_Symbol for term in Add.make_args(value))


def is_open(value: Expr) -> bool:
    """Whether it never reaches its bounds: a line does so only at the ends, which a real symbol lacks."""
    return _is_linear(value) and not all(symbol.is_integer for symbol in value.free_symbols)


@cache
def _context(bits: int) -> Any:
    context = MPIntervalContext()
    context.prec = bits
    return context


@lru_cache(maxsize=4096)
def _interval(value: Expr, box: tuple[tuple[Symbol, Bounds], ...], context: Any) -> Any:
    pieces = dict(box)[value] if value.is_Symbol else value.args
    parts = [_interval(piece, box if piece.free_symbols else (), context) for piece in pieces]
    match value:
        case Rational():
            return context.mpf(value.p) / value.q
        case Symbol():
            return context.mpf([parts[0].a, parts[1].b])
        case Add() | Mul():
            return reduce(operator.add if value.is_Add else operator.mul, parts)
        case Pow() if value.exp.is_Integer:
            return parts[0] ** int(value.exp)
        case Pow() if value.base == -1:
            return context.mpf([-1, 1])
        case Pow() if value.exp == S.Half:
            return context.sqrt(abs(parts[0]))
        case Pow():
            return _exp(context.ln(abs(parts[0])) * parts[1], context)
        case exp():
            return _exp(parts[0], context)
        case log():
            return context.ln(abs(parts[0]))
        case Operation(name="abs"):
            return abs(parts[0])
        case Operation(name="floor"):
            return parts[0] - context.mpf([0, 1])
        case Operation(name="factorial") if parts[0].a > -1:
            return context.mpf([0.5, context.inf])
    return +{pi: context.pi, E: context.e}.get(value, context.mpf([context.ninf, context.inf]))


def _exp(interval: Any, context: Any) -> Any:
    """The exponential, with looser bounds for a huge exponent, for which the work would have no limit."""
    low = context.ninf if interval.a < -MOST_BITS else min(interval.a, MOST_BITS)
    high = context.inf if interval.b > MOST_BITS else max(interval.b, -MOST_BITS)
    return context.exp(context.mpf([low, high]))


def _end(number: Any, outwards: int) -> Expr:
    """One of mpmath's numbers as a fraction of a sane size, moved outwards if it has to be."""
    if number in (finf, fninf, fnan):
        return outwards * oo
    is_negative, _, exponent, bits = number
    sign = -1 if is_negative else 1
    if exponent + bits > MOST_BITS:
        return sign * (oo if sign == outwards else Rational(1 << MOST_BITS))
    if exponent + bits < -MOST_BITS:
        return Rational(sign if sign == outwards else 0, 1 << MOST_BITS)
    return Rational(*map(int, to_rational(number)))
