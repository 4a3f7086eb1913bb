"""The line of a TOML file on which a key stands. No TOML parser reports it, so we ask of each prefix."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from gamegrader.grader.validation import Path

# What may be open at the end of a line.
_CLOSERS = ("", "]", '"""', "'''", "]]", "]}", "]]}", "]}]", "]]}]")


def line_of(source: str, path: Path) -> int:
    """Where `path` starts or, if it is missing, the nearest table that should hold it."""
    lines, whole = source.split("\n"), tomllib.loads(source)
    while not _holds(whole, path):
        path = path[:-1]

    def is_within(count: int) -> bool:
        for end in range(count, len(lines) + 1):
            for closer in _CLOSERS:
                with suppress(tomllib.TOMLDecodeError):
                    return _holds(tomllib.loads("\n".join([*lines[:end], closer])), path)
        return True

    return max(bisect_left(range(len(lines)), True, key=is_within), 1)


def _holds(data: Any, path: Path) -> bool:
    try:
        for step in path:
            data = data[step]
    except (KeyError, IndexError, TypeError):
        return False
    return True
