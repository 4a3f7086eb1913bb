"""TOML that people wrote, within the nesting that the parser can afford."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

MOST_KEY_PARTS = 50

_PART = r"""[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]|\\.){0,200})"|'[^'\n]{0,200}+')[ \t]*+"""
# The parser's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{{MOST_KEY_PARTS}}}")


def read_toml(source: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises only ValueError, which ends with the line and column if they are known."""
    if long_key := _LONG_KEY.search(source):
        line = source.count("\n", 0, long_key.start()) + 1
        raise ValueError(f"a key may have {MOST_KEY_PARTS} parts at most (at line {line}, column 1)")
    try:
        return tomllib.loads(source, parse_float=parse_float)
    except RecursionError:
        raise ValueError("the nesting is too deep") from None
    except ArithmeticError:
        raise ValueError("a number is too large") from None
