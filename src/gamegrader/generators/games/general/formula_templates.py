"""An author's text, in which `{{a + 1}}` stands for a value and `{{p:2}}` for one to two places."""

import re
from collections.abc import Iterable

from gamegrader.generators.algebra import Calculator, Undefined, Values, decimal
from gamegrader.generators.documents import Document, parse_markdown
from gamegrader.generators.games.general.formula_variables import expression

MOST_PLACEHOLDERS = 200

_PLACEHOLDER = re.compile(r"\{\{([^{}:\\]+)(?:: ?(\d\d?) ?)?\}\}")


def check(text: str, names: Iterable[str]) -> str:
    if len(placeholders := _PLACEHOLDER.findall(text)) > MOST_PLACEHOLDERS:
        raise ValueError(f"a text may show {MOST_PLACEHOLDERS} values at most")
    for source, _ in placeholders:
        expression(source, names)
    return text


def fill(text: str, values: Values, calculator: Calculator) -> Document:
    def value_of(placeholder: re.Match[str]) -> str:
        value = calculator.value(expression(placeholder[1], values), values)
        if placeholder[2]:
            return decimal(value, int(placeholder[2]))
        if not value.is_Rational:
            raise Undefined(f"{placeholder[0]} is no fraction, so it needs places, as in {{{{x:3}}}}")
        return str(value)

    calculator.spend(len(text) // 10)
    return parse_markdown(_PLACEHOLDER.sub(value_of, text))
