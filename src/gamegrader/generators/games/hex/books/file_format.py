"""Strategy books as text, in the format of Jing Yang's pattern file."""

import re
from functools import lru_cache
from typing import NamedTuple

from gamegrader.solvers.hex.books import Book, Branch, Pattern

LONGEST_BOOK = 2_000_000

_RECORD = re.compile(r'"?(RN|BT|BN|WM|BM|ND|PS|PP)((?:\s+[0-9]{1,6})*)\s*"?\s*,?')
_SIZE = re.compile(r"#\s*BOARDSIZE\s+([0-9]{1,3})")


class BookFile(NamedTuple):
    size: int | None
    book: Book


@lru_cache(maxsize=64)
def read_book(text: str) -> BookFile:
    """Parses a book. `BT`, `ND` and `PS` repeat what the other records say, so they are skipped."""
    size = None
    patterns: dict[int, list[_Draft]] = {}
    branches: list[_Draft] | None = None
    for line_number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if match := _SIZE.fullmatch(line):
                size = int(match[1])
            elif not line or line.startswith("#"):
                continue
            elif not (match := _RECORD.fullmatch(line)):
                raise ValueError("expected RN, BT, BN, WM, BM, ND, PS or PP, and then whole numbers")
            elif match[1] == "RN":
                if (number := _single("RN", match[2])) in patterns:
                    raise ValueError(f"pattern {number} is given twice")
                branches = patterns[number] = []
            elif branches is None:
                raise ValueError(f"{match[1]} comes before any RN")
            else:
                _add(branches, match[1], match[2], line_number)
        except ValueError as error:
            raise ValueError(f"line {line_number} of the book: {error}") from None
    if not patterns.get(1):
        raise ValueError("the book has no pattern 1, which is the starting position")
    return BookFile(size, {n: tuple(draft.finished() for draft in drafts) for n, drafts in patterns.items()})


def book_text(size: int, book: Book) -> str:
    records: list[tuple[object, ...]] = [("#BOARDSIZE", size)]
    for number, branches in sorted(book.items()):
        records += [("RN", number), ("BT", len(branches))]
        for index, (white, reply, patterns) in enumerate(branches):
            records += [("BN", index), ("WM", len(white), *white), ("BM", reply), ("ND", len(patterns))]
            records += [("PS", *(pattern.number for pattern in patterns))] if patterns else []
            records += [("PP", pattern.number, *pattern.cells) for pattern in patterns]
    return "\n".join(" ".join(map(str, record)) for record in records)


class _Draft:
    """A branch whose records are still being read."""

    def __init__(self, line_number: int) -> None:
        self.line_number = line_number
        self.white: tuple[int, ...] = ()
        self.reply = 0
        self.patterns: list[Pattern] = []

    def finished(self) -> Branch:
        if not (self.white and self.reply):
            raise ValueError(f"line {self.line_number} of the book: this branch needs both WM and BM")
        return Branch(self.white, self.reply, tuple(self.patterns))


def _add(branches: list[_Draft], kind: str, rest: str, line_number: int) -> None:
    numbers = tuple(map(int, rest.split()))
    if kind == "BN":
        if _single(kind, rest) != len(branches):
            raise ValueError(f"this should be branch {len(branches)}")
        branches.append(_Draft(line_number))
    elif kind in ("BT", "ND", "PS"):
        return
    elif not branches:
        raise ValueError(f"{kind} comes before any BN")
    elif not numbers or 0 in numbers:
        raise ValueError(f"{kind} takes numbers from 1 up")
    elif kind == "WM":
        if numbers[0] != len(numbers) - 1:
            raise ValueError(f"WM counts {numbers[0]} cells, and lists {len(numbers) - 1}")
        branches[-1].white = numbers[1:]
    elif kind == "BM":
        branches[-1].reply = _single(kind, rest)
    else:
        branches[-1].patterns.append(Pattern(numbers[0], numbers[1:]))


def _single(kind: str, rest: str) -> int:
    if len(rest.split()) != 1:
        raise ValueError(f"{kind} takes one number")
    return int(rest)
