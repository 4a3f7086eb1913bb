"""Reading an instructor's expressions, alone or in a text: `{{a + 1}}`, or `{{p:2}}` to two places."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sympy import Expr, Symbol

from gamegrader.generators.algebra import CONSTANTS, LOOPS, Calculator, Undefined, Values, decimal, spell
from gamegrader.generators.documents import Document, parse_markdown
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

LONGEST_EXPRESSION = 1000
MOST_PLACEHOLDERS = 200

_RESERVED = (*FUNCTION_NAMES, *LOOPS, *KEYWORDS)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_NO_NAME = re.compile(rf"({'|'.join(_RESERVED)})(?![a-z_])|log_(\d|\Z)", re.IGNORECASE)
_LATEX = (r"\frac", r"\dfrac", r"\tfrac", r"\binom", r"\dbinom", r"\bmod")
_PLACEHOLDER = re.compile(r"\{\{([^{}:\\]+)(?:: ?(\d\d?) ?)?\}\}")


class _InstructorAlgebra(Algebra):
    """Unlike a student's formula, this follows Python, so a text has one reading. A `name` is a symbol."""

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


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and len(name) <= 20 and name.lower() not in _RESERVED


def check_name(name: str) -> None:
    if not is_name(name):
        raise ValueError(f"“{name[:30]}” cannot be a name: use letters and digits, and no function's name")


def parse_expression(text: str, names: Iterable[str]) -> Expr:
    """The expression, which may use these names. A fault is a `ValueError` with its place and cause."""
    return _expression(text, frozenset(names))


def check_placeholders(text: str, names: Iterable[str]) -> None:
    if len(placeholders := _PLACEHOLDER.findall(text)) > MOST_PLACEHOLDERS:
        raise ValueError(f"a text may show {MOST_PLACEHOLDERS} values at most")
    for source, _ in placeholders:
        parse_expression(source, names)


def fill_placeholders(text: str, values: Values, calculator: Calculator) -> Document:
    return parse_markdown(filled(text, values, calculator))


def filled(text: str, values: Values, calculator: Calculator) -> str:
    def value_of(placeholder: re.Match[str]) -> str:
        value = calculator.value(parse_expression(placeholder[1], values), values)
        if placeholder[2]:
            return decimal(value, int(placeholder[2]))
        if not value.is_Rational:
            raise Undefined(f"{placeholder[0]} is no fraction, so it needs places, as in {{{{x:3}}}}")
        return str(value)

    calculator.spend(len(text) // 10)
    return _PLACEHOLDER.sub(value_of, text)


@lru_cache(maxsize=1024)
def _expression(text: str, names: frozenset[str]) -> Expr:
    if len(text) > LONGEST_EXPRESSION:
        raise ValueError(f"an expression may have {LONGEST_EXPRESSION:,} characters at most")
    try:
        reader = Reader(text, _tokens(text))
        tree = reader.only(_InstructorAlgebra().rule("whole_text")(reader, 0), spell).values[0]
        others = {s: CONSTANTS.get(s.name.lower()) for s in tree.free_symbols if s.name not in names}
        unknown = {symbol.name for symbol, constant in others.items() if constant is None}
        if token := next((token for token in reader.tokens if token.cased in unknown), None):
            raise Unreadable(f"“{token.cased[:20]}” has no meaning here.", token.start)
        return tree.xreplace(others)
    except Unreadable as fault:
        raise ValueError(f"in “{text[:80]}”, at character {fault.at + 1}: {fault.reason}") from None


def _tokens(text: str) -> list[Token]:
    """The tokens of an expression, with each name, such as `a_1`, as one token."""
    tokens: list[Token] = []
    for token in tokenize(text):
        if token.text.isspace() or (tokens and tokens[-1].kind == "name" and token.start < tokens[-1].end):
            continue
        start = token.start + text.startswith("\\", token.start)
        name = _NAME.match(text, start) if token.kind == "word" else None
        if name and not _NO_NAME.match(name[0]) and not text.startswith(_LATEX, token.start):
            token = token._replace(kind="name", text=name[0], cased=name[0], end=name.end())
        tokens.append(token._replace(kind="name") if token.text == "pi" else token)
    return tokens
