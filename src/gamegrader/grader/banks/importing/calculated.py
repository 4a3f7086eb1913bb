"""The formulas of Moodle's calculated questions.

Moodle works out each key in floating point, and so does this. A key is then a decimal like any other.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import Any

from lark import Lark, LarkError, Token, Tree

from gamegrader.grader.banks.importing.model import LeftOut

LONGEST_FORMULA = 1000

_GRAMMAR = r"""
    ?sum: product | sum "+" product -> add | sum "-" product -> sub
    ?product: signed | product "*" signed -> mul | product "/" signed -> truediv | product "%" signed -> mod
    ?signed: power | "-" signed -> neg | "+" signed
    ?power: atom | atom "**" signed -> pow
    ?atom: NUMBER | VARIABLE | "(" sum ")" | NAME "(" (sum ("," sum)*)? ")" -> call
    VARIABLE: /\{[^{}]+\}/
    NAME: /[a-z][a-z0-9_]*/i
    %import common (NUMBER, WS)
    %ignore WS
"""
_IN_TEXT = re.compile(r"\{=((?:[^{}]|\{[^{}]+\}){1,1000})\}|\{([^{}]+)\}")


def _round(value: float, places: float = 0) -> float:
    unit = Decimal(1).scaleb(-int(places))
    return float(Decimal(f"{value:.15g}").quantize(unit, ROUND_HALF_UP, Context(prec=400)))


_OPERATIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "neg")},
    "pow": math.pow,
    "mod": lambda a, b: math.fmod(int(a), int(b)),
}
_AS_IN_PYTHON = (
    "acos acosh asin asinh atan atan2 atanh ceil cos cosh exp expm1 floor fmod log log10 log1p pow sin sinh "
    "sqrt tan tanh"
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _AS_IN_PYTHON.split()},
    **{"abs": abs, "min": min, "max": max, "round": _round, "pi": lambda: math.pi},
    **{"deg2rad": math.radians, "rad2deg": math.degrees},
}


def value_of(formula: str, values: Mapping[str, str]) -> float:
    def value(node: Any) -> float:
        if isinstance(node, Token):
            return float(values[node[1:-1]] if node.type == "VARIABLE" else node)
        if node.data == "call":
            return float(_FUNCTIONS[node.children[0].lower()](*map(value, node.children[1:])))
        return _OPERATIONS[node.data](*map(value, node.children))

    try:
        if math.isfinite(result := value(_parsed(formula))):
            return result
    except (LarkError, KeyError, TypeError, RecursionError):
        raise LeftOut(
            "Its formula has a function, a name or a sign that we cannot work out.", formula
        ) from None
    except (ArithmeticError, ValueError):
        pass
    raise LeftOut("Its formula has no value for one of its sets of values.", formula)


def shown(value: float, digits: int = 14, are_places: bool = False) -> str:
    """By default, to as many significant digits as PHP prints."""
    if are_places:
        return f"{_round(value, digits) + 0:.{digits}f}"
    rounded = Context(prec=max(digits, 1), rounding=ROUND_HALF_UP).normalize(Decimal(f"{value + 0:.15g}"))
    return f"{rounded:f}" if abs(rounded.adjusted()) < 15 else str(rounded)


def filled(text: str, values: Mapping[str, str], show: Callable[[float], str] = shown) -> str:
    """With the value of each `{a}` and `{={a} + 1}`."""

    def value(found: re.Match[str]) -> str:
        return show(value_of(found[1], values)) if found[1] else values.get(found[2], found[0])

    return _IN_TEXT.sub(value, text)


@lru_cache(maxsize=64)
def _parsed(formula: str) -> Tree[Token]:
    if len(formula) > LONGEST_FORMULA:
        raise LarkError
    return _parser().parse(formula)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")
