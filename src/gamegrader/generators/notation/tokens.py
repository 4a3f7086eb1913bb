"""Answers that a pattern picks out of a sentence: words, cells and edges."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.splitting import wrong_length
from gamegrader.generators.notation.typed import Typed

# No word here can turn a sentence's meaning round, as "not" or "except" would.
_FILLER = re.compile(
    r"(?:and|or|then|also|only|either|both|i|we|you|me|it's|it|this|would|can|should|the|an?|is|are|for"
    r"|answers?|best|winning|wins?|legal|moves?|plays?|player to move|at|cells?|piles?|heaps?|position)\b"
    # A dash counts only as a bullet: `a2-c2` may be meant as a range.
    r"|\d{1,3}[.)](?!\d)|->|(?<![^\n]) *-(?= )|[\s,;:.!&•*\"()\[\]{}<>⟨⟩]"
)
_ARTICLE = r"\b(?:is|are) a (?=[a-z]{4})"


class Token(Notation[Value]):
    @property
    @abstractmethod
    def pattern(self) -> str: ...

    @abstractmethod
    def build(self, match: re.Match[str], typed: Typed) -> Value: ...

    def parse(self, typed: Typed) -> Value:
        found = list(self._scan(typed))
        if not found:
            raise typed.unexpected(0)
        for at, value in found:
            if value != found[0][1]:
                raise typed.unreadable("Give just one answer here.", at)
        return found[0][1]

    def parse_many(self, typed: Typed, length: int | None) -> list[Value]:
        values = [value for _, value in self._scan(typed)]
        if not values:
            raise typed.unexpected(0)
        if length not in (None, len(values)):
            raise wrong_length(typed, len(values), length or 0)
        return values

    def _scan(self, typed: Typed) -> Iterator[tuple[int, Value]]:
        pattern, at = re.compile(self.pattern), 0
        while at < len(typed.text):
            if match := pattern.match(typed.text, at):
                yield at, self.build(match, typed)
            elif not (match := _FILLER.match(typed.text, at)):
                raise typed.unexpected(at)
            at = match.end()


@dataclass(frozen=True)
class Word(Token[str]):
    """One of a few words."""

    spellings: Mapping[str, Sequence[str]]
    """For each word, the other ways to say it, in lower case."""

    @classmethod
    def among(cls, words: Sequence[str]) -> "Word":
        return cls(dict.fromkeys(words, ()))

    @property
    def form(self) -> str:
        *others, last = self.spellings
        return f"{', '.join(others)} or {last}" if others else last

    @property
    def plural_form(self) -> str:
        return f"any of {', '.join(self.spellings)}"

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(self.spellings)

    @property
    def pattern(self) -> str:
        longest_first = sorted(self._meanings, key=len, reverse=True)
        return rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"

    @property
    def _meanings(self) -> dict[str, str]:
        return {form: word for word, others in self.spellings.items() for form in (word.lower(), *others)}

    def build(self, match: re.Match[str], typed: Typed) -> str:
        return self._meanings[match[0]]

    def parse_many(self, typed: Typed, length: int | None) -> list[str]:
        """Words of one letter may be run together, as in `PNNP`."""
        typed = typed.replace(_ARTICLE, "")
        if letters := re.escape("".join(form for form in self._meanings if len(form) == 1)):
            run = rf"\b(?!(?:{self.pattern}|and\b))[{letters}]{{2,}}\b"
            typed = typed.replace(run, lambda letters_run: " ".join(letters_run[0]))
        return super().parse_many(typed, length)

    def write(self, value: str) -> str:
        return value

    def guess(self, rng: Random) -> str:
        return rng.choice(self.choices)


YES_NO = Word({"yes": ("y", "true", "t"), "no": ("n", "false", "f")})
OUTCOME = Word(
    {
        "winning": (
            *("win", "wins", "won", "w", "n", "n-position"),
            *("first player wins", "first player win", "next player wins"),
        ),
        "losing": (
            *("lose", "loses", "loss", "lost", "loosing", "l", "p", "p-position", "not winning"),
            *("second player wins", "second player win", "previous player wins", "first player loses"),
        ),
    }
)

PASS = "pass"


def cell_name(row: int, col: int) -> str:
    return f"{ascii_lowercase[col]}{row + 1}"


def cell_place(name: str) -> tuple[int, int]:
    return int(name[1:]) - 1, ascii_lowercase.index(name[0])


@dataclass(frozen=True)
class Cell(Token[str]):
    """A cell by its name, `b2`."""

    rows: int
    cols: int
    may_pass: bool = False

    form = "a cell: its column letter, then its row number"
    plural_form = "cells (column letter, then row number)"
    pattern = r"(?:(?:black|white|b|w) ?(?=\[)|(?:black|white) )?\[?(?:([a-z]) ?(\d{1,3})(?!\d)|pass\b)\]?"

    def build(self, match: re.Match[str], typed: Typed) -> str:
        if not match[1]:
            if self.may_pass:
                return PASS
            raise typed.unreadable("There is no passing in this game.", match.start())
        row, col = cell_place(match[1] + match[2])
        if not (0 <= row < self.rows and col < self.cols):
            last = cell_name(self.rows - 1, self.cols - 1)
            reason = f"{match[1]}{match[2]} is off the board, which runs from a1 to {last}."
            raise typed.unreadable(reason, match.start(1))
        return cell_name(row, col)

    def write(self, value: str) -> str:
        return value

    def guess(self, rng: Random) -> str:
        return cell_name(rng.randrange(self.rows), rng.randrange(self.cols))


@dataclass(frozen=True)
class Edge(Token[tuple[str, str]]):
    """An arrow of a graph, `A->B`. A graph is a set of them."""

    nodes: Sequence[str]

    form = "an edge, as in A->B"
    plural_form = "edges such as A->B"
    # The head is only looked at when another arrow follows, so that `A->B->C` is two edges.
    pattern = r"(\w+) ?(?:-{1,2}>|=>| to ) ?(?:(?=(\w+) ?(?:-{1,2}>|=>))|(\w+))"

    def build(self, match: re.Match[str], typed: Typed) -> tuple[str, str]:
        names = {node.lower(): node for node in self.nodes}
        head = 2 if match[2] else 3
        for group in (1, head):
            if match[group] not in names:
                raise typed.unreadable(f"There is no node “{match[group][:20]}”.", match.start(group))
        return names[match[1]], names[match[head]]

    def write(self, value: tuple[str, str]) -> str:
        return "->".join(value)

    def guess(self, rng: Random) -> tuple[str, str]:
        return rng.choice(self.nodes), rng.choice(self.nodes)
