"""The grammar of arithmetic and formulas. It builds sympy expressions itself: sympy's parsers run `eval`."""

import re
from dataclasses import dataclass
from functools import lru_cache, partial, reduce
from itertools import pairwise
from typing import Any

from sympy import Expr, Rational, Symbol

from gamegrader.generators.algebra import operations
from gamegrader.generators.algebra.evaluation import evaluate
from gamegrader.generators.algebra.operations import COMPARISONS, FUNCTIONS, build, operations_in
from gamegrader.generators.notation.combinators import starting_like
from gamegrader.generators.notation.common import Common
from gamegrader.generators.notation.grammar import Grammar
from gamegrader.generators.notation.reader import MAX_NESTING, Match, Reader, Rule, Unreadable, likeliest

_OTHER_NAMES = {"ceil": "ceiling", "comb": "binomial", "choose": "binomial", "rational": "/", "mod": "mod"}
FUNCTION_NAMES = {name: name for name in FUNCTIONS} | _OTHER_NAMES
KEYWORDS = ("if", "else", "and", "or", "not")


class Arithmetic(Grammar):
    """What a student could mean in two ways, such as `1/2π`, `2^3k` or `ln 2n`, is read in both."""

    parent = Common
    modules = (operations,)
    syntax = r"""
        value: total
        # In a list, `1 -2` is likelier to be two entries, and so is `2 (3)`.
        total: chain(product, (rare(spaced plus tight) / plus) product)
        gap: !(behind(numeral) (over if _is_proper)) (tight | rare(spaced !bracketed(sign (over | decimal))))
        product: chain(unary, times unary | ("/" => '/') chain(unary, (tight => '*') factor)
            | (gap => '*') factor)
        plus: "+|plus" => '+' | "-|minus" => '-' | "xor" => 'xor'
        times: operator | spaced "x" spaced &numeral => '*'
        operator: "*|·|times" => '*' | "/|over|divided by|out of" => '/'
            | "//" => '//' | "mod|modulo" => 'mod'
        unary: raised(enclosed | number | percent) | signed unary -> _signed
        factor: raised(enclosed)
        raised(x): factorial(x) | (=> '^') factorial(x) "^" exponent -> build
        factorial(x): x | (=> 'factorial') x "!" -> build
        exponent: unary | (=> '*') (name | number) tight name !"^|!" -> build
        number: recurring / mixed / (decimal | grouped) -> value_of_decimal
        percent: number "%|percent" -> _hundredths
        name: meanings(CONSTANTS)

        enclosed: name | bracketed(value) | call -> _call | special -> build
            | ("frac" => '/' | "binom" => 'binomial') "{" value "}" "{" value "}" -> build
            | ("frac" => '/') (like('\d\d') -> each_digit) -> build
            | ((bar => 'abs') value bar | ("⌊" => 'floor') value "⌋") -> build
            | ("⌈" => 'ceiling') value "⌉" -> build
        special: (=> 'binomial') (bracketed(value ("choose" | c) value) | c round(value "," value))
        c: "c"
        call: meanings(FUNCTION_NAMES) arguments | takes_bare meanings(FUNCTION_NAMES) bare
            | ("log" => 'log') (base (arguments | bare) -> swapped)
            | ("sqrt" => 'root') ("[" value "]" "(|{" value ")|}" -> swapped)
        arguments: "(|{" value ("," value)* ")|}" | "[" value ("," value)* "]" !"(|{"
        base: "_"? integer -> Rational | "_" (name | bracketed(value))
        # `floor k/2` is not the half of `floor k`.
        takes_bare: &"sqrt|ln|log|exp"
        bare: chain(raised(name | number), (=> '*') name) | &"frac" enclosed
    """


@dataclass(frozen=True)
class Algebra(Arithmetic):
    """Arithmetic with symbols, comparisons and `a if condition else b`."""

    symbols: tuple[str, ...] = ()

    syntax = r"""
        value: choice | (=> 'if') (choice "if" choice -> swapped) "else" value -> build
        choice: comparison | chain(both, ("or" => 'or') both)
        both: chain(denial, ("and|&" => 'and') denial)
        denial: condition | ("not" => 'not') denial -> build
        # `n or 2n` is two answers.
        condition: comparison if _compares
        comparison: term (named(COMPARISONS) term)* -> _compared
        # `k + 1 mod 2` may be the remainder of the whole sum.
        term: total | (=> 'mod') total (round("mod" unary) | "pmod" unary) -> build
            | (=> 'mod') (total if _may_be_reduced) "mod|modulo" unary -> build
        # Spaced on one side only, `%` makes a percentage and `:` ends a label.
        times: operator | tight remainder tight | spaced remainder spaced
            | spaced !symbol "x" spaced !"+|-" => '*'
        remainder: "%" => 'mod' | ":" => '/'
        # A number follows with no sign only as in `n2^n`: `n2` may be a square.
        factor: raised(enclosed | number &"^")
        name: symbol / meanings(CONSTANTS)
        symbol: longest(meanings(_spellings))
        c: !symbol "c"
        floor: ("[" => 'floor') (total if _is_quotient) "]" -> build
    """

    @property
    def _spellings(self) -> dict[str, Symbol]:
        """`x1`, `x_1` and `x_{1}` are all one."""
        subscripted = {
            form.format(*parts.groups()): Symbol(symbol)
            for symbol in self.symbols
            if (parts := re.fullmatch(r"([A-Za-z]+)(?:_|(?=\d))(\w+)", symbol))
            for form in ("{}{}", "{}_{}", "{}_{{{}}}")
        }
        return subscripted | {symbol: Symbol(symbol) for symbol in self.symbols}


def exact_value(expression: Expr) -> Expr:
    """Raises `OverBudget` if it takes too many steps, which leaves the answer to staff."""
    try:
        return evaluate(expression)
    except (operations.Undefined, operations.TooLarge) as error:
        raise Unreadable(f"{str(error).capitalize()}.") from None


def chain(first: Rule, step: Rule) -> Rule:
    """Operations that group leftwards, stopping after any. A step gives a name and the other operand."""

    def match(reader: Reader, at: int) -> list[Match]:
        matches = waiting = first(reader, at)
        while waiting:
            steps = [before.then(link) for before in waiting for link in step(reader, before.end)]
            if not steps:
                break
            reader.spend(10 * len(steps))
            joined = [link.giving(build(link.values[1], *link.values[::2])) for link in steps]
            if any(_depth(link.values[0]) > MAX_NESTING for link in joined):
                raise Unreadable(f"Operations may be nested {MAX_NESTING} deep at most.")
            matches = matches + (waiting := likeliest(joined))
        return likeliest(matches)

    return starting_like(first, match)


@lru_cache(maxsize=4096)
def _depth(expression: Expr) -> int:
    return max((_depth(part) + 1 for part in expression.args), default=0)


def _is_proper(top: int, bottom: int) -> bool:
    return top < bottom


def _is_quotient(total: Expr) -> bool:
    return bool(total.args) and total.name == "/"


def _hundredths(value: Rational) -> Rational:
    return value / 100


def _signed(sign: int, value: Expr) -> Expr:
    return value if sign > 0 else -value if value.is_Rational else build("negate", value)


def _call(name: str, *arguments: Expr) -> Expr:
    if name == "log" and not arguments[1:]:
        raise Unreadable("Say which logarithm: ln(x), or log(x, base).")
    if len(arguments) not in FUNCTIONS.get(name, (2,)):
        raise Unreadable(f"{name} cannot take {len(arguments)} argument{'s' * (len(arguments) > 1)}.")
    return build(name, *arguments)


def _compares(expression: Expr) -> bool:
    return not operations_in(expression).isdisjoint(COMPARISONS)


def _compared(*pieces: Any) -> Expr:
    """`a < b <= c`, given its values and signs in turn."""
    values, signs = pieces[::2], pieces[1::2]
    # The middle of a chain is used twice, so chains within chains would double at each level.
    if any(map(_compares, values[1:-1])) or len(signs) > MAX_NESTING:
        raise Unreadable("This chain of comparisons is too involved.")
    links = [build(sign, *pair) for sign, pair in zip(signs, pairwise(values), strict=True)]
    return reduce(partial(build, "and"), links) if links else values[0]


def _may_be_reduced(total: Expr) -> bool:
    """Nobody means the remainder of the whole by `k - k mod 2` or `1 - k mod 2`."""
    if not (total.args and total.name in ("+", "-")):
        return False
    left, right = (part.free_symbols for part in total.args)
    return not left & right and bool(left or total.name == "+")
