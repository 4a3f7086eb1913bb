"""An expression as text that reads back the same, with brackets wherever they show how it was grouped."""

from functools import lru_cache

from sympy import Expr, Integer, Lambda, S

from gamegrader.generators.algebra.bounds import MOST_BITS, bounds
from gamegrader.generators.algebra.operations import COMPARISONS, CONSTANTS, Operation

_CHOICE, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(6)
_BINDING = {
    **dict.fromkeys(COMPARISONS, _COMPARISON),
    **dict.fromkeys(["+", "-"], _SUM),
    **dict.fromkeys(["*", "/", "//"], _PRODUCT),
    "^": _POWER,
}


def spell(expression: Expr, binding: int = _CHOICE) -> str:
    text, strength = _spelt(expression)
    return f"({text})" if strength < binding else text


@lru_cache(maxsize=4096)
def _spelt(expression: Expr) -> tuple[str, int]:
    """The text, and how tightly it holds together."""
    match expression:
        case Operation(name="negate", args=(inner,)):
            return f"-{spell(inner, _POWER)}", _SUM
        case Operation(name="/", args=(Integer() as top, Integer() as bottom)) if min(top, bottom) >= 0:
            return f"{top}/{bottom}", _PRODUCT
        case Operation(name="mod", args=(left, right)):
            return f"{spell(left, _POWER)} mod {spell(right, _POWER)}", _COMPARISON
        case Operation(name="if", args=(condition, then, otherwise)):
            chosen = f"{spell(then, _COMPARISON)} if {spell(condition, _COMPARISON)}"
            return f"{chosen} else {spell(otherwise)}", _CHOICE
        case Operation(name=name, args=(Lambda() as term, first, last)):
            limits = f"{term.variables[0].name}, {spell(first)}, {spell(last)}"
            return f"{name}({spell(term.expr)}, ({limits}))", _ATOM
        case Operation(name=name, args=(left, right)) if name in _BINDING:
            strength, gap = _BINDING[name], "" if name == "^" else " "
            groups_leftwards = strength not in (_COMPARISON, _POWER)
            pieces = spell(left, strength + (not groups_leftwards)), name, spell(right, strength + 1)
            return gap.join(pieces), strength
        case Operation(name=name, args=arguments):
            return f"{name}({', '.join(map(spell, arguments))})", _ATOM
    if expression.is_Rational:
        return str(expression), _SUM if expression < 0 else _PRODUCT if expression.q > 1 else _ATOM
    return next((name for name in CONSTANTS if CONSTANTS[name] == expression), None) or expression.name, _ATOM


def shown(value: Expr) -> str:
    """A value, for a person to read."""
    return str(value) if value.is_Rational else f"about {decimal(value, 6)}"


def decimal(value: Expr, places: int) -> str:
    """Halves round away from zero, as they do at school."""
    low, high = bounds(value, {})
    if low.is_Rational and high.is_Rational and (text := _rounded(low, places)) == _rounded(high, places):
        return text
    return _rounded(bounds(value, {}, MOST_BITS)[0], places)


def _rounded(number: Expr, places: int) -> str:
    scaled = number * 10**places
    digits = str(int(abs(scaled) + S.Half)).zfill(places + 1)
    sign = "-" if scaled < 0 and int(digits) else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits
