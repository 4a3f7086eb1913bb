"""An author's text, in which `{{a + 1}}` stands for a value and `{{p:2}}` for one to two places."""

import re
from collections.abc import Iterable
from fractions import Fraction

from gamegrader.generators.algebra import reals
from gamegrader.generators.algebra.reals import Real
from gamegrader.generators.algebra.terms import Calculator, Names
from gamegrader.generators.algebra.variables import expression
from gamegrader.generators.documents import Document, written
from gamegrader.generators.notation.arithmetic import Undefined

MOST_PLACEHOLDERS = 200

_PLACEHOLDER = re.compile(r"\{\{([^{}:\\]+)(?:: ?(\d\d?) ?)?\}\}")


def check(text: str, names: Iterable[str]) -> str:
    if len(placeholders := _PLACEHOLDER.findall(text)) > MOST_PLACEHOLDERS:
        raise ValueError(f"a text may show {MOST_PLACEHOLDERS} values at most")
    for source, _ in placeholders:
        expression(source, names)
    return text


def fill(text: str, names: Names, calculator: Calculator) -> Document:
    def value_of(placeholder: re.Match[str]) -> str:
        value = calculator.value(expression(placeholder[1], names), names)
        if placeholder[2]:
            return decimal(value, int(placeholder[2]))
        if not isinstance(value, Fraction):
            raise Undefined(f"{placeholder[0]} is no fraction, so it needs places, as in {{{{x:3}}}}")
        return str(value)

    calculator.spend(len(text) // 10)
    return written(_PLACEHOLDER.sub(value_of, text))


def shown(value: Real) -> str:
    return str(value) if isinstance(value, Fraction) else f"about {decimal(value, 6)}"


def decimal(value: Real, places: int) -> str:
    """Halves round away from zero, as they do at school."""
    scaled = reals.bounds(value).low * 10**places
    digits = str(int(abs(scaled) + Fraction(1, 2))).zfill(places + 1)
    sign = "-" if scaled < 0 and int(digits) else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits
