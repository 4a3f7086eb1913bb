"""One text being read: its tokens, what a rule finds in them, and why it may not be readable."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from gamegrader.generators.documents import printable
from gamegrader.generators.notation.tokenizer import Token

MAX_NESTING = 100
MAX_STEPS = 400_000
BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Unreadable(Exception):
    """The text is not an answer of the expected form. `at` is an index into the text as typed."""

    def __init__(self, reason: str, at: int = 0) -> None:
        super().__init__(reason, at)
        self.reason, self.at = reason, at


@dataclass(slots=True)
class Match:
    """One way in which a rule matches. Rules share these and their lists, so neither may be changed."""

    end: int
    """The index of the first token after it."""
    values: tuple[Any, ...] = ()
    left_out: tuple[int, ...] = ()
    doubt: int = 0
    """A reading gives way to one with less."""

    def then(self, other: "Match") -> "Match":
        if not (self.values or self.doubt or self.left_out):
            return other
        if other.end == self.end and not (other.values or other.doubt or other.left_out):
            return self
        return Match(
            other.end, self.values + other.values, self.left_out + other.left_out, self.doubt + other.doubt
        )

    def giving(self, *values: Any) -> "Match":
        """The same match with other values."""
        return Match(self.end, values, self.left_out, self.doubt)


class Reader:
    """It remembers the attempt that got furthest, which is the one to report."""

    def __init__(self, raw: str, tokens: list[Token]) -> None:
        self.raw, self.tokens = raw, tokens
        self.texts = [token.text for token in tokens]
        self.empty = [[Match(at)] for at in range(len(tokens))]
        """At each token, the result of a rule that matches nothing."""
        self.memo: dict[tuple[object, int, int], list[Match]] = {}
        self.grammar: Any = None
        self.furthest = self.depth = self.steps = 0
        self.fault: tuple[int, Unreadable] | None = None
        self.closers: dict[int, int] = {}
        self._stray: Unreadable | None = None
        self.lines = [at for at in range(len(self.tokens) - 1) if self.texts[at - 1] in ("", "\n")]
        self._pair_brackets()

    def refuse(self, reason: str, at: int, end: int) -> None:
        """Note why the tokens up to `end` are no match. `at` is a place in the text."""
        if not self.fault or end > self.fault[0]:
            self.fault = end, Unreadable(reason, at)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Unreadable("This is too long and involved to read.")

    def only(self, matches: list[Match], write: Callable[[Any], str]) -> Match:
        """The one likeliest reading of the whole text."""
        if not (best := likeliest(matches)):
            raise self._failure()
        if best[1:]:
            first, other = (write(match.values[0])[:200] for match in best)
            raise Unreadable(f"This could mean “{first}” or “{other}”: say which.")
        return best[0]

    def _failure(self) -> Unreadable:
        token = self.tokens[self.furthest]
        if self.fault and self.fault[0] >= self.furthest:
            return self.fault[1]
        if self._stray and self._stray.at <= token.start:
            return self._stray
        if token.kind == "end":
            return Unreadable("The answer stops short.", token.start)
        shown = printable(self.raw[token.start : token.end][:20])
        place = f"from “{shown}” on" if shown.strip() else "past this break"
        return Unreadable(f"This cannot be read {place}.", token.start)

    def _pair_brackets(self) -> None:
        """Any two pair off here, as in the window (1, 3]."""
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.text in BRACKETS:
                opened.append(index)
                if len(opened) > MAX_NESTING:
                    raise Unreadable(f"Brackets may be nested {MAX_NESTING} deep at most.", token.start)
            elif token.text in (")", "]", "}"):
                if opened:
                    self.closers[opened.pop()] = index
                else:
                    self._stray = Unreadable("This bracket closes nothing.", token.start)
        if opened:
            self._stray = Unreadable("This bracket is never closed.", self.tokens[opened[-1]].start)


Rule = Callable[[Reader, int], list[Match]]
"""Gives every way in which it matches from a token on."""


def likeliest(matches: list[Match]) -> list[Match]:
    """For each end, those with the least doubt. Two with different values are enough to show a tie."""
    if len(matches) < 2:
        return matches
    best: dict[int, list[Match]] = {}
    for match in sorted(matches, key=attrgetter("doubt")):
        kept = best.setdefault(match.end, [])
        if not kept or (len(kept) == 1 and kept[0].doubt == match.doubt and kept[0].values != match.values):
            kept.append(match)
    return [match for kept in best.values() for match in kept]
