"""The value that an answer was read as, in MathML. Its layout shows how a formula was grouped."""

from collections.abc import Iterable

from markupsafe import Markup, escape
from sympy import Expr, Lambda, Rational

from gamegrader.generators.algebra.operations import COMPARISONS, Operation
from gamegrader.generators.algebra.printing import spell
from gamegrader.generators.notation import Expression, Rounded

_CHOICE, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(6)
_INFIX = {
    **dict.fromkeys(COMPARISONS, _COMPARISON),
    **dict.fromkeys(["+", "-"], _SUM),
    "*": _PRODUCT,
}
_SIGNS = {"-": "−", "*": "⋅", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "sum": "∑", "product": "∏"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceiling": "⌈⌉"}


def typeset(value: object) -> Markup | None:
    """None for a value that reads as well in plain text, such as a whole number or a move."""
    if isinstance(value, Expression):
        shown = _grouped(value.tree)
    elif _is_fraction(value):
        shown = _grouped(value)
    elif isinstance(value, tuple) and any(map(_is_fraction, value)) and all(map(_is_number, value)):
        shown = _fenced(_listed(_tag("mn", n.text) if isinstance(n, Rounded) else _grouped(n) for n in value))
    else:
        return None
    return Markup(f'<math displaystyle="true">{shown}</math>')


def _is_fraction(value: object) -> bool:
    return isinstance(value, Rational) and value.q > 1


def _is_number(value: object) -> bool:
    return isinstance(value, Rational | Rounded)


def _grouped(expression: Expr, binding: int = _CHOICE) -> Markup:
    shown, strength = _laid_out(expression)
    return _fenced(shown) if strength < binding else shown


def _laid_out(expression: Expr) -> tuple[Markup, int]:
    """The MathML, and how tightly it holds together."""
    match expression:
        case Operation(name="negate", args=(inner,)):
            return _row(_sign("-"), _grouped(inner, _PRODUCT)), _SUM
        case Operation(name="/", args=(top, bottom)):
            return _tag("mfrac", _grouped(top), _grouped(bottom)), _POWER
        case Operation(name="//", args=(top, bottom)):
            return _fenced(_tag("mfrac", _grouped(top), _grouped(bottom)), _FENCES["floor"]), _ATOM
        case Operation(name="^", args=(base, exponent)):
            return _tag("msup", _grouped(base, _ATOM), _grouped(exponent)), _POWER
        case Operation(name="sqrt", args=(inner,)):
            return _tag("msqrt", _grouped(inner)), _POWER
        case Operation(name="factorial", args=(inner,)):
            return _row(_grouped(inner, _ATOM), _sign("!")), _POWER
        case Operation(name="binomial", args=(top, bottom)):
            stacked = Markup('<mfrac linethickness="0">{}{}</mfrac>').format(_grouped(top), _grouped(bottom))
            return _fenced(stacked), _ATOM
        case Operation(name="mod", args=(left, right)):
            return _row(_grouped(left, _POWER), _word("mod"), _grouped(right, _POWER)), _COMPARISON
        case Operation(name="if", args=(condition, then, otherwise)):
            chosen = _grouped(then, _COMPARISON), _word("if"), _grouped(condition, _COMPARISON)
            return _row(*chosen, _word("else"), _grouped(otherwise)), _CHOICE
        case Operation(name=name, args=(Lambda() as term, first, last)):
            start = _row(_grouped(term.variables[0]), _sign("=="), _grouped(first))
            loop = _tag("munderover", _sign(name), start, _grouped(last))
            return _row(loop, _grouped(term.expr, _PRODUCT)), _COMPARISON
        case Operation(name=name, args=(inner,)) if name in _FENCES:
            return _fenced(_grouped(inner), _FENCES[name]), _ATOM
        case Operation(name=name, args=(left, right)) if name in _INFIX:
            strength = _INFIX[name]
            before = _grouped(left, strength + (strength == _COMPARISON))
            return _row(before, _sign(name), _grouped(right, strength + 1)), strength
        case Operation(name=name, args=arguments):
            return _row(_tag("mi", name), _fenced(_listed(map(_grouped, arguments)))), _ATOM
    return _number(expression) if expression.is_Rational else (_symbol(spell(expression)), _ATOM)


def _number(number: Rational) -> tuple[Markup, int]:
    if number < 0:
        return _row(_sign("-"), _grouped(-number)), _SUM
    if number.q > 1:
        return _tag("mfrac", _tag("mn", str(number.p)), _tag("mn", str(number.q))), _POWER
    return _tag("mn", str(number.p)), _ATOM


def _symbol(name: str) -> Markup:
    return _tag("mi", "π" if name == "pi" else name)


def _tag(name: str, *children: str) -> Markup:
    return Markup(f"<{name}>{''.join(map(escape, children))}</{name}>")


def _row(*children: Markup) -> Markup:
    return _tag("mrow", *children)


def _sign(name: str) -> Markup:
    return _tag("mo", _SIGNS.get(name, name))


def _word(word: str) -> Markup:
    return _tag("mtext", f"\N{NO-BREAK SPACE}{word}\N{NO-BREAK SPACE}")


def _fenced(inner: Markup, fences: str = "()") -> Markup:
    return _row(_sign(fences[0]), inner, _sign(fences[1]))


def _listed(entries: Iterable[Markup]) -> Markup:
    return _row(_sign(",").join(entries))
