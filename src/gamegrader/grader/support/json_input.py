"""Reading JSON that people send, within limits, and with each number's own digits."""

import json
import re
from typing import Annotated, Any

from pydantic import BeforeValidator

from gamegrader.grader.support.errors import TooLarge

MOST_JSON_VALUES = 1_000_000
MAX_JSON_NESTING = 220
"""A game tree can be a chain of 200 nodes, and pydantic writes no more than 255 levels."""
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
Json = dict[str, Any]


class WrittenNumber(float):
    """A JSON decimal that remembers its digits: as an answer, 0.630 has three places and 0.63 has not."""

    text: str

    def __init__(self, text: str) -> None:
        self.text = text


def from_json(text: str | bytes) -> Any:
    """Parses JSON. Raises ValueError if it is not JSON, and `TooLarge` if it is past a limit."""
    text = text if isinstance(text, str) else text.decode(json.detect_encoding(text), "surrogatepass")
    if len(text) > MOST_JSON_VALUES:
        # Counted before they are built, since each takes a hundred times the room of its text.
        structure = _STRING.sub("", text, count=2 * MOST_JSON_VALUES)
        if sum(map(structure.count, ",[{")) > MOST_JSON_VALUES:
            raise TooLarge(f"JSON may have {MOST_JSON_VALUES:,} values at most")
    try:
        return _storable(json.loads(text, parse_float=WrittenNumber), 0)
    except RecursionError:
        raise _too_deep() from None


def _too_deep() -> TooLarge:
    return TooLarge(f"the nesting is too deep: JSON may have {MAX_JSON_NESTING} levels at most")


def _storable(value: Any, depth: int) -> Any:
    """Checks the depth, and replaces lone surrogates, which JSON can spell but UTF-8 cannot."""
    if depth > MAX_JSON_NESTING:
        raise _too_deep()
    if isinstance(value, dict):
        return {_storable(key, depth): _storable(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner, depth + 1) for inner in value]
    return re.sub(r"[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def as_text(answer: object) -> object:
    """Turns a JSON number into the text of an answer, and null into a blank."""
    if isinstance(answer, WrittenNumber):
        return answer.text
    return "" if answer is None else str(answer) if type(answer) is int else answer


AnswerText = Annotated[str, BeforeValidator(as_text)]
