"""The test of equality, against worked cases and against trying every value."""

import math
import operator
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, Symbol

from gamegrader.generators.algebra import polynomials
from gamegrader.generators.algebra.equality import difference
from gamegrader.generators.algebra.evaluation import evaluate
from gamegrader.generators.algebra.operations import build
from gamegrader.generators.algebra.printing import spell
from gamegrader.generators.algebra.ranges import Range
from gamegrader.generators.games.general.helpers.formula_parser import parse_expression
from gamegrader.generators.games.general.helpers.formula_variables import domains_of, parse_variables
from gamegrader.generators.notation import Formula
from gamegrader.solvers import OverBudget


def compare(key, formula, ranges):
    symbols = parse_variables(dict(one.split("=") for one in ranges.split()))
    key, formula = parse_expression(key, symbols), parse_expression(formula, symbols)
    return difference(formula, key, domains_of(symbols, key, {}))


@pytest.mark.parametrize(
    ("key", "formula", "ranges"),
    [
        ("p*(1-p)", "p-p^2", "p=0..1"),
        ("ceiling(log(k,2))", "floor(log(k-1,2))+1", "k=2..10^6"),
        ("ceiling(log(k,2))", "ceiling(ln(k)/ln(2))", "k=1..1000"),
        ("max(k-2,0)", "max(0,k-2)", "k=0..500"),
        ("abs(k)", "sqrt(k^2)", "k=-5..30"),
        ("k+1", "(k^2-1)/(k-1)", "k=1..30"),
        ("floor(k/2)", "(k-k%2)/2", "k=1..10^6"),
        ("ceiling(k/2)", "floor((k+1)/2)", "k=1..10^6"),
        ("ceiling(k/2)", "(2*k+1-(-1)^k)/4", "k=1..10^6"),
        ("floor(k/6)", "floor(floor(k/2)/3)", "k=1..10^6"),
        ("floor(k^2/4)", "floor(k/2)*ceiling(k/2)", "k=1..10^6"),
        ("1-2^(1-k)", "(2^(k-1)-1)/2^(k-1)", "k=2..10^6"),
        ("1-2^(1-k)", "1-(1/2)^(k-1)", "k=2..10^6"),
        ("1-2^(1-k)", "(4^k-2^(k+1))/4^k", "k=2..10^6"),
        ("1-2^(1-k)", "1-(2^(k-1))^11/(2^(k-1))^12", "k=2..10^6"),
        ("1-2^(1-k)", "1-2^(1000*(k-1)-(k-1))/2^(1000*(k-1))", "k=2..10^6"),
        ("1-2^(1-k)", "(2^(k-1)-1)^2/(2^(k-1)*(2^(k-1)-1))", "k=1..10^6"),
        ("(3^(d+1)-1)/2", "floor(3^(d+1)/2)", "d=0..12"),
        ("(3^(d+1)-1)/2", "d*(3^(d+1)-1)/(2*d)", "d=0..12"),
        ("binomial(n,2)*k", "k*n*(n-1)/2", "n=2..3000 k=1..n"),
        ("binomial(n,2)*k", "k*factorial(n)/(2*factorial(n-2))", "n=0..30 k=0..n"),
        ("binomial(n,k)", "factorial(n)/(factorial(k)*factorial(n-k))", "n=0..300 k=0..n"),
        ("binomial(n,k)", "binomial(n,n-k)", "n=0..300 k=0..n"),
        ("binomial(n+1,k+1)", "binomial(n,k)+binomial(n,k+1)", "n=0..100 k=0..100"),
        ("max(a,b)", "(a+b+abs(a-b))/2", "a=1..1000 b=1..1000"),
        ("max(a,b)", "a+b-min(b,a)", "a=0..1 b=0..1"),
        ("max(a,b,c)", "max(c,max(b,a))", "a=1..100 b=1..100 c=1..100"),
        ("min(p,1-p)", "p if p<1/2 else 1-p", "p=0..1"),
        ("min(2*p,1-p)", "2*p if p<=1/3 else 1-p", "p=0..1"),
        ("min(p,1-p)", "1/2-abs(p-1/2)", "p=0..1"),
        ("sqrt(p*(1-p))", "sqrt(p-p^2)", "p=0..1"),
        ("sqrt(p*(1-p))", "sqrt(p)*sqrt(1-p)", "p=0..1"),
        ("1-p", "sqrt(1-2*p+p^2)", "p=0..1"),
        ("-p*ln(p)-(1-p)*ln(1-p)", "p*ln(1/p)+(1-p)*ln(1/(1-p))", "p=0..1"),
        ("1+p+p^2", "(1-p^3)/(1-p)", "p=0..1"),
        ("1-(1-p)^n", "1-(1-p)*(1-p)^(n-1)", "p=0..1 n=1..50"),
        ("p*q", "q*p+0", "p=0..1 q=0..1-p"),
        ("w/n+sqrt(2*ln(N)/n)", "(w+sqrt(n*ln(N^2)))/n", "n=1..100 w=0..n N=1..1000"),
        ("n^log(3,2)", "3^log(n,2)", "n=1..1000"),
        ("b^(d/2)", "sqrt(b^d)", "b=2..100 d=1..100"),
        ("n*log(n,2)", "log(n^n,2)", "n=1..10^6"),
        ("floor(n*(1+sqrt(5))/2)", "floor((n+sqrt(5*n^2))/2)", "n=1..10^6"),
        ("floor(n*(1+sqrt(5))/2)+n", "floor(n*((1+sqrt(5))/2)^2)", "n=1..1000"),
        ("xor(a,b)", "xor(b,a)", "a=0..1000 b=0..1000"),
        ("factorial(n+1)", "(n+1)*factorial(n)", "n=2..10^6"),
        ("binomial(2*n,n)/(n+1)", "binomial(2*n,n)-binomial(2*n,n+1)", "n=2..10^6"),
        ("1", "k/k", "k=-5..5"),
        ("sqrt(3+2*sqrt(2))", "1+sqrt(2)", ""),
        ("ln(6)", "ln(2)+ln(3)", ""),
        ("1/(sqrt(2)-1)", "sqrt(2)+1", ""),
        ("e^2", "exp(2)", ""),
        ("2^pi", "exp(pi*ln(2))", ""),
        ("18^0.333333333331", "2^0.333333333331*9^0.333333333331", ""),
        ("3/5+sqrt(2*ln(20)/5)", "3/5+(ln(400)/5)^0.5", ""),
        ("3/5+sqrt(2*ln(20)/5)", ".6+sqrt(.4*(ln(4)+ln(5)))", ""),
    ],
)
def test_equal(key, formula, ranges):
    assert compare(key, formula, ranges) is None


@pytest.mark.parametrize(
    ("key", "formula", "ranges"),
    [
        ("p*(1-p)", "0", "p=0..1"),
        ("ceiling(log(k,2))", "floor(log(k,2))+1", "k=1..1000"),
        ("ceiling(log(k,2))", "floor(log(k,2))+1", "k=1025..10^6"),
        ("max(k-2,0)", "k-2", "k=0..500"),
        ("abs(k)", "sqrt(k)^2", "k=-5..30"),
        ("k", "sqrt(k)^2", "k=-1..3000"),
        ("n", "min(n,32)", "n=2..10^6"),
        ("n", "n+(n==777777)", "n=2..10^6"),
        ("n", "n+floor(1/(1+abs(n-777777)))", "n=2..10^6"),
        ("1-2^(1-k)", "1-2^(1-min(k,64))", "k=2..10^6"),
        ("(3^(d+1)-1)/2", "1/(d-d)", "d=0..12"),
        ("(3^(d+1)-1)/2", "d^d^d^d", "d=0..12"),
        ("n-k", "abs(n-k)", "n=1..300 k=1..n+1"),
        ("min(2*p,1-p)", "2*p if p<=0.333 else 1-p", "p=0..1"),
        ("p", "max(p,0.001)", "p=0..1"),
        ("p", "p+max(0,0.0001-abs(p-0.7137))", "p=0..1"),
        ("1 if k>=0 else -1", "abs(k)/k", "k=-5..5"),
        ("1", "floor(k/5)/floor(k/5)", "k=4..50000"),
        ("pi", "3.14159265358979323846264338327950288", ""),
        ("sqrt(2)", "sqrt(2)+10^-900", ""),
        ("sqrt(k)", "k + 1 if k == 0 else 0", "k=-500..0"),
        ("x^(k/2)", "abs(x)^(k/2)", "x=-1..90 k=1..90"),
    ],
)
def test_different(key, formula, ranges):
    assert compare(key, formula, ranges)


@pytest.mark.parametrize(
    ("key", "formula", "ranges"),
    [("k", "k + 9^9^k % 1", "k=1..9"), ("1", "1 + (p^2 == 1/2)", "p=0..1"), ("sqrt(-k)", "1", "k=1..9")],
)
def test_undecided(key, formula, ranges):
    with pytest.raises(OverBudget):
        compare(key, formula, ranges)


def test_sympy_is_stopped_by_a_count_of_its_calls(monkeypatch):
    monkeypatch.setattr(polynomials, "MOST_CALLS", 1000)
    with pytest.raises(OverBudget, match="too many steps"):
        evaluate(parse_expression("sqrt(83 + 18*sqrt(2)) - sqrt(2)", ()))


PLAIN = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"//": operator.floordiv, "mod": operator.mod, "min": min, "max": max},
    **{"<": operator.lt, "==": operator.eq, "abs": abs, "floor": math.floor, "ceiling": math.ceil},
    **{"negate": operator.neg, "if": lambda condition, then, otherwise: then if condition else otherwise},
}
ARITY = dict.fromkeys(PLAIN, 2) | dict.fromkeys(["abs", "floor", "ceiling", "negate"], 1) | {"if": 3}


def operation(name, parts):
    if name in ("/", "//", "mod"):
        return st.tuples(parts, st.sampled_from([-3, 2, 3, 7]).map(Rational)).map(
            lambda two: build(name, *two)
        )
    return st.tuples(*[parts] * ARITY[name]).map(lambda arguments: build(name, *arguments))


FORMULAS = st.recursive(
    st.sampled_from([Symbol("k"), Symbol("k"), Symbol("n")]) | st.integers(-3, 40).map(Rational),
    lambda parts: st.sampled_from(list(PLAIN)).flatmap(lambda name: operation(name, parts)),
    max_leaves=5,
)


def plainly(tree, point):
    if tree.is_Atom:
        return Fraction(point[tree.name] if tree.is_Symbol else tree)
    return Fraction(PLAIN[tree.name](*(plainly(part, point) for part in tree.args)))


@given(FORMULAS, FORMULAS, st.integers(-40, 40), st.integers(0, 90), st.integers(0, 3))
def test_agrees_with_trying_every_value(key, other, first, width, height):
    domains = {
        "k": (Range(Rational(first), Rational(first + width)),),
        "n": (Range(Rational(0), Rational(height)),),
    }
    points = [{"k": k, "n": n} for k, n in product(range(first, first + width + 1), range(height + 1))]
    # The larger of two formulas is often one of them on the whole range, or on nearly all of it.
    for formula in (other, build("max", key, other), build("min", other, key)):
        differing = [point for point in points if plainly(formula, point) != plainly(key, point)]
        found = difference(formula, key, domains)
        assert found.point in differing if found else not differing


@given(FORMULAS)
def test_what_is_spelt_reads_back_with_the_same_values(tree):
    typed = Formula("k, n").read(spell(tree))
    assert typed.text == spell(tree)
    for point in ({"k": 5, "n": -2}, {"k": -11, "n": 0}):
        assert plainly(typed.tree, point) == plainly(tree, point)
