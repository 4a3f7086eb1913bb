"""A draft's values as JSON for the browser, which has neither exact numbers nor local times."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from gamegrader.grader.assignments.file.toml_rewriting import Values, values_of
from gamegrader.grader.support.errors import Refusal

LITERAL = "$literal"
"""The one key of an object that stands for a decimal, a very large whole number or a time."""
DEEPEST = 60

_LARGEST_SAFE = 2**53 - 1


def read(source: str) -> Values:
    """A draft's values. It always has a list of questions."""
    values = values_of(source)
    return values | {"question": values.get("question", [])}


def to_browser(value: Any) -> Any:
    match value:
        case dict():
            return {name: to_browser(inner) for name, inner in value.items() if inner is not None}
        case list() | tuple():
            return list(map(to_browser, value))
        case None:
            return "?"
        case datetime():
            return {LITERAL: value.isoformat()}
        case Decimal() | float():
            exact = Decimal(str(value))
            return {LITERAL: f"{exact:f}" if abs(exact.adjusted()) < 50 else str(exact)}
        case int() if abs(value) > _LARGEST_SAFE:
            return {LITERAL: str(value)}
        case date() | time():
            return str(value)
    return value


def from_browser(value: Any, depth: int = 0) -> Any:
    if depth > DEEPEST:
        raise Refusal("this is nested too deeply")
    match value:
        case {"$literal": str(text)} if len(value) == 1:
            return _literal(text)
        case dict():
            return {
                name: from_browser(inner, depth + 1) for name, inner in value.items() if inner is not None
            }
        case list():
            return ["" if inner is None else from_browser(inner, depth + 1) for inner in value]
        case float():
            return _literal(getattr(value, "text", str(value)))
    return value


def check_shape(document: Values) -> None:
    """A draft may have any fault but these, without which it could not be shown or merged."""
    questions = document.get("question")
    if not isinstance(questions, list) or not all(isinstance(question, dict) for question in questions):
        raise Refusal("a draft has a list of questions")
    ids = [question.get("id") for question in questions]
    if not all(isinstance(name, str) for name in ids) or len(set(ids)) < len(ids):
        raise Refusal("each question needs a short name of its own")


def _literal(text: str) -> object:
    """What is no number and no time stays text, and its field reports that."""
    if re.fullmatch(r"-?[0-9]{1,200}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{1,200}(\.[0-9]{1,200})?([eE][+-]?[0-9]{1,4})?", text):
        return Decimal(text)
    with suppress(ValueError):
        if re.fullmatch(r"[\d-]{10}T[\d:.]+([+-]\d\d:\d\d)?", text):
            return datetime.fromisoformat(text)
    return text
