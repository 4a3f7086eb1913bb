"""Finding the line of a key in a TOML file. No parser reports it, so we bisect on the file's prefixes."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from typing import Any

from gamegrader.grader.support.validation import Path

MOST_CHARACTERS_PARSED = 5_000_000

# What may be open at the end of a line.
_CLOSERS = ("", "]", '"""', "'''", "]]", "]}", "]]}", "]}]", "]]}]")


class Lines:
    def __init__(self, source: str) -> None:
        self._lines, self._whole = source.split("\n"), tomllib.loads(source)
        self._prefixes: dict[int, dict[str, Any]] = {}
        self._allowance = MOST_CHARACTERS_PARSED

    def of(self, path: Path) -> int:
        """Where `path` starts or, if it is missing, the nearest table that should hold it.

        In a huge file the search is given up, and the line is then an earlier one.
        """
        while not _holds(self._whole, path):
            path = path[:-1]
        counts = range(len(self._lines))
        return max(bisect_left(counts, True, key=lambda count: _holds(self._prefix(count), path)), 1)

    def _prefix(self, count: int) -> dict[str, Any]:
        if count not in self._prefixes:
            self._prefixes[count] = self._parsed_to(count)
        return self._prefixes[count]

    def _parsed_to(self, count: int) -> dict[str, Any]:
        for end in range(count, len(self._lines) + 1):
            text = "\n".join(self._lines[:end])
            for closer in _CLOSERS:
                if (allowance := self._allowance - len(text)) < 0:
                    return self._whole
                self._allowance = allowance
                with suppress(tomllib.TOMLDecodeError, RecursionError):
                    return tomllib.loads(f"{text}\n{closer}")
        return self._whole


def _holds(data: Any, path: Path) -> bool:
    try:
        for step in path:
            data = data[step]
    except (KeyError, IndexError, TypeError):
        return False
    return True
