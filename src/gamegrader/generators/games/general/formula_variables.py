"""An author's expressions and variables: reading them, drawing their values, and putting those in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import NamedTuple

from sympy import Expr, S, Symbol

from gamegrader.generators.algebra import (
    CONSTANTS,
    LOOPS,
    Calculator,
    Domains,
    Operation,
    Range,
    Undefined,
    Values,
    build,
    names_in,
    spell,
)
from gamegrader.generators.notation import (
    FUNCTION_NAMES,
    KEYWORDS,
    Algebra,
    Reader,
    Token,
    Unreadable,
    before_token,
    tokenize,
)
from gamegrader.solvers import OverBudget

LONGEST_EXPRESSION = 1000
FEWEST_VALUES = 4
"""A symbol's range with fewer cannot tell formulas apart, so the values between them count too."""

Domain = str | Sequence[str]
"""A list to choose from, a range such as `2..20 by 2`, or an expression."""

_RESERVED = (*FUNCTION_NAMES, *LOOPS, *KEYWORDS)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_NO_NAME = re.compile(rf"({'|'.join(_RESERVED)})(?![a-z_])|log_(\d|\Z)", re.IGNORECASE)
_LATEX = (r"\frac", r"\dfrac", r"\tfrac", r"\binom", r"\dbinom", r"\bmod")
_RANGE = re.compile(r"(.+?)\.\.(.+?)(?: by (.+))?", re.DOTALL)
_NEEDING_WHOLE_NUMBERS = ("factorial", "binomial", "gcd", "lcm", "xor", "mex")


class _AuthorsAlgebra(Algebra):
    """It follows Python and sympy, so a text has one reading. Any token of kind `name` is a symbol."""

    syntax = r"""
        whole_text: value at_end
        condition:  comparison
        term:       total
        total:      chain(product, plus product)
        product:    chain(unary, (operator | "%" => 'mod') unary | (=> '*') raised(enclosed))
        exponent:   unary
        percent:    never
        number:     numeral "."? -> as_decimal -> value_of_decimal
        name:       _before_a_name with_tokens(drop(like('.+'))) -> _symbol
        takes_bare: !("log" tight digits)
        bare:       name | number
        special:    named(LOOPS) bracketed(value "," round(name "," value "," value))
                    | ("log" => 'ln') ("(|{" value ")|}" | !(tight digits) bare)
    """


_before_a_name = before_token(lambda token: token.kind == "name")


def _symbol(tokens: list[Token]) -> Symbol:
    return Symbol(tokens[0].cased)


class Variable(NamedTuple):
    kind: str
    terms: tuple[Expr, ...]
    """Of a `choice`, its values; of a `range`, the first, the last and the step; of a `definition`, one."""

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


def expression(text: str, names: Iterable[str]) -> Expr:
    """Raises ValueError, with the place and the cause."""
    return _expression(text, frozenset(names))


def variables(domains: Mapping[str, Domain], known: Iterable[str] = ()) -> dict[str, Variable]:
    """In an order in which each needs only those before it, whatever order a database gives them in."""
    found = {name: _variable(name, domains[name], [*domains, *known]) for name in sorted(domains)}
    needs = {name: sorted(names_in(*variable.terms) & found.keys()) for name, variable in found.items()}
    try:
        return {name: found[name] for name in TopologicalSorter(needs).static_order()}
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
    """With a fraction in place of each piece that has one as its value, and other variables spelt out."""
    calculator.spend(len(needed := names_in(term)))
    if needed <= values.keys() and (value := calculator.value(term, values)).is_Rational:
        return value
    if term.is_Symbol and term.name in definitions:
        return substituted(definitions[term.name], values, definitions, calculator)
    if not isinstance(term, Operation) or term.name in LOOPS:
        return term
    if term.name == "if" and names_in(term.args[0]) <= values.keys():
        chosen = term.args[1 if calculator.holds(term.args[0], values) else 2]
        return substituted(chosen, values, definitions, calculator)
    match term.name, [substituted(part, values, definitions, calculator) for part in term.args]:
        case ("*", [1, rest]) | ("*" | "/" | "^", [rest, 1]) | ("+", [0, rest]) | ("+" | "-", [rest, 0]):
            return rest
        case name, parts:
            return build(name, *parts)


def domains_of(symbols: Mapping[str, Variable], key: Expr, values: Values) -> Domains:
    """Where a formula must agree with the key."""
    whole = names_in(*(one for one in key.atoms(Operation) if one.name in _NEEDING_WHOLE_NUMBERS))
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
    if not _NAME.fullmatch(name) or len(name) > 20 or name.lower() in _RESERVED:
        raise ValueError(f"“{name[:30]}” cannot be a name: use letters and digits, and no function's name")
    if not isinstance(domain, str):
        return Variable("choice", tuple(expression(text, names) for text in domain))
    if span := _RANGE.fullmatch(domain):
        return Variable("range", tuple(expression(text, names) for text in span.groups("1")))
    return Variable("definition", (expression(domain, names),))


@lru_cache(maxsize=1024)
def _expression(text: str, names: frozenset[str]) -> Expr:
    if len(text) > LONGEST_EXPRESSION:
        raise ValueError(f"an expression may have {LONGEST_EXPRESSION:,} characters at most")
    try:
        reader = Reader(text, _tokens(text))
        tree = reader.only(_AuthorsAlgebra().rule("whole_text")(reader, 0), spell).values[0]
        others = {
            symbol: CONSTANTS.get(symbol.name.lower())
            for symbol in tree.free_symbols
            if symbol.name not in names
        }
        unknown = {symbol.name for symbol in others if others[symbol] is None}
        if token := next((token for token in reader.tokens if token.cased in unknown), None):
            raise Unreadable(f"“{token.cased[:20]}” has no meaning here.", token.start)
        return tree.xreplace(others)
    except Unreadable as fault:
        raise ValueError(f"in “{text[:80]}”, at character {fault.at + 1}: {fault.reason}") from None


def _tokens(text: str) -> list[Token]:
    """With each name, such as `a_1`, as one token."""
    tokens: list[Token] = []
    for token in tokenize(text):
        if token.text.isspace() or (tokens and tokens[-1].kind == "name" and token.start < tokens[-1].end):
            continue
        name = (
            _NAME.match(text, token.start + text.startswith("\\", token.start))
            if token.kind == "word"
            else None
        )
        if name and not _NO_NAME.match(name[0]) and not text.startswith(_LATEX, token.start):
            token = token._replace(kind="name", text=name[0], cased=name[0], end=name.end())
        tokens.append(token._replace(kind="name") if token.text == "pi" else token)
    return tokens
