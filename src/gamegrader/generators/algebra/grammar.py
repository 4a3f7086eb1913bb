"""Text as a term."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise

from lark import Lark, Token

from gamegrader.generators.algebra.functions import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    LOOPS,
    ONE,
    OPERATIONS,
    SYNONYMS,
    ZERO,
)
from gamegrader.generators.algebra.terms import Call, Term, calls
from gamegrader.generators.notation import arithmetic
from gamegrader.generators.notation.arithmetic import Node, branches
from gamegrader.generators.notation.typed import MAX_NESTING, Typed
from gamegrader.solvers import OverBudget

_CALLED = [*FUNCTIONS, *LOOPS, *SYNONYMS]
RESERVED = frozenset([*_CALLED, "if", "else", "and", "or", "not"])

_GRAMMAR = rf"""
    ?choice: either | either "if" either "else" choice
    ?either: both ("or" both)*
    ?both: denial ("and" denial)*
    ?denial: comparison | "not" denial -> deny
    ?comparison: sum (COMPARE sum)*
    ?sum: product | sum (PLUS | MINUS) product -> operation
    ?product: signed | product TIMES signed -> operation | product juxtaposed -> multiply
    ?juxtaposed: factor | factor _POWER signed -> power
    ?factor: enclosed | enclosed "!" -> factorial
    ?signed: power | MINUS signed -> negate | PLUS signed -> group
    ?power: atom | atom _POWER signed
    ?atom: factor | number | number "!" -> factorial
    ?enclosed: name | braced | bracketed | "[" choice "]"
             | FUNCTION (bracketed | braced | name | number) -> call
             | LOG_TO_BASE (bracketed | braced | name | number) -> log_to_base
             | "\\frac" braced braced -> fraction | "\\binom" braced braced -> binomial
             | _ROOT choice "]" braced -> root
    ?braced: "{{" choice "}}"
    bracketed: "(" choice ("," choice)* ")" -> group
    name: NAME
    number: DECIMAL
    _ROOT.3: "\\sqrt["
    _POWER.2: "^" | "**"
    PLUS: "+"
    MINUS: "-"
    TIMES: "*" | "//" | "/" | "%"
    COMPARE.2: /[<>=!]=|[<>]/
    FUNCTION.2: /\\?({"|".join(_CALLED)})(?![a-z_])|√/i
    LOG_TO_BASE.3: /\\?log(_?\d+|_\{{\d+\}})/i
    DECIMAL: /(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/
    NAME: /\\?[a-z]\w*|π/i
    %ignore /\s/
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="choice", parser="lalr")


def parse(typed: Typed, names: Mapping[str, str], by_author: bool) -> Term:
    """`names` gives the variable that each spelling stands for. The caller bounds the length.

    An author's `log` is natural, as in sympy; a student's has to say. A student's `nk` is a product.
    """
    typed.check_brackets()
    return _Builder(typed, names, by_author).term(arithmetic.parse_with(_parser(), typed))


@dataclass(frozen=True)
class _Builder:
    typed: Typed
    names: Mapping[str, str]
    by_author: bool
    depth: int = 0

    def term(self, node: Node) -> Term:
        tokens = [child for child in node.children if isinstance(child, Token)]
        if self.depth > MAX_NESTING:
            raise self.typed.unreadable(f"Operations may be nested {MAX_NESTING} deep at most.")
        inner = replace(self, depth=self.depth + 1)
        match node.data:
            case "name":
                return self._name(tokens[0])
            case "number":
                return self._number(tokens[0])
            case "call":
                return inner._call(tokens[0], branches(node)[0])
        terms = [inner.term(branch) for branch in branches(node)]
        match node.data, terms:
            case "group", [only]:
                return only
            case "group", _:
                raise self.typed.unreadable("A comma separates a function's arguments, and nothing else.")
            case "operation", _:
                return Call(str(tokens[0]), tuple(terms))
            case "log_to_base", [value]:
                return Call("log", (value, Fraction(re.sub(r"\D", "", tokens[0]))))
            case "root", [degree, value]:
                return Call("root", (value, degree))
            case "choice", [then, condition, otherwise]:
                return Call("if", (condition, then, otherwise))
            case "deny", [condition]:
                return Call("if", (condition, ZERO, ONE))
            case "either", _:
                return reduce(lambda a, b: Call("if", (a, ONE, b)), terms)
            case "both", _:
                return _all(terms)
            case "comparison", _:
                # The middle of a chain is used twice, so chains within chains would double at each level.
                if any(set(calls(term)) & set(COMPARISONS) for term in terms[1:-1]):
                    raise self.typed.unreadable("A chain of comparisons cannot hold another.")
                return _all(
                    [Call(str(sign), pair) for sign, pair in zip(tokens, pairwise(terms), strict=True)]
                )
        return Call(
            {"multiply": "*", "power": "^", "fraction": "/"}.get(node.data, str(node.data)), tuple(terms)
        )

    def _number(self, token: Token) -> Fraction:
        try:
            return arithmetic.evaluate(Node("number", [token]), {})
        except OverBudget as error:
            raise self.typed.unreadable(f"{str(error).capitalize()}.", token.start_pos or 0) from None

    def _name(self, token: Token) -> Term:
        text = token.lstrip("\\").replace("π", "pi")
        if text in self.names:
            return self.names[text]
        if text.lower() in CONSTANTS:
            return Call(text.lower())
        if not self.by_author and all(letter in self.names for letter in text):
            letters: list[Term] = [self.names[letter] for letter in text]
            return reduce(lambda a, b: Call("*", (a, b)), letters)
        raise self.typed.unreadable(f"“{token[:20]}” has no meaning here.", token.start_pos or 0)

    def _call(self, token: Token, argument: Node) -> Term:
        written, at = token.lstrip("\\").lower().replace("√", "sqrt"), token.start_pos or 0
        name, nodes = (
            SYNONYMS.get(written, written),
            branches(argument) if argument.data == "group" else [argument],
        )
        if name in LOOPS:
            return self._loop(name, nodes, at)
        if name == "log" and len(nodes) == 1:
            if not self.by_author:
                raise self.typed.unreadable("Say which logarithm: ln(x), or log(x, base).", at)
            name = "ln"
        if not OPERATIONS[name].least <= len(nodes) <= OPERATIONS[name].most:
            raise self.typed.unreadable(
                f"{written} cannot take {len(nodes)} argument{'s' if len(nodes) > 1 else ''}.", at
            )
        return Call(name, tuple(map(self.term, nodes)))

    def _loop(self, name: str, nodes: list[Node], at: int) -> Term:
        limits = branches(nodes[-1]) if nodes[-1].data == "group" else []
        if len(nodes) != 2 or len(limits) != 3 or limits[0].data != "name":
            raise self.typed.unreadable(f"Write it as {name}(i^2, (i, 1, 10)).", at)
        bound = str(limits[0].children[0])
        body = replace(self, names={**self.names, bound: bound}).term(nodes[0])
        return Call(name, (body, bound, *map(self.term, limits[1:])))


def _all(conditions: list[Term]) -> Term:
    return reduce(lambda a, b: Call("if", (a, b, ZERO)), conditions)
