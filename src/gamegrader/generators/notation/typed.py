"""Text on its way from the keyboard to a value, which remembers where each character was typed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

MAX_NESTING = 100
OPENERS, CLOSERS = "([{<⟨", ")]}>⟩"


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


class Unreadable(Exception):
    """The text is not an answer of the expected form. `at` is an index into the text as typed."""

    def __init__(self, reason: str, at: int = 0) -> None:
        super().__init__(reason, at)
        self.reason, self.at = reason, at


@dataclass(frozen=True)
class Typed:
    text: str
    places: Sequence[int]
    """The index in the raw text of each character, and then of the end."""

    @classmethod
    def of(cls, raw: str) -> "Typed":
        return cls(raw, range(len(raw) + 1))

    def __getitem__(self, span: slice) -> "Typed":
        start, stop, _ = span.indices(len(self.text))
        return Typed(self.text[start:stop], self.places[start : max(start, stop) + 1])

    def strip(self, characters: str | None = None) -> "Typed":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : len(self.text.rstrip(characters))]

    def replace(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> "Typed":
        pieces: list[str] = []
        places: list[int] = []
        done = 0
        for match in re.finditer(pattern, self.text):
            piece = new if isinstance(new, str) else new(match)
            pieces += self.text[done : match.start()], piece
            places += [*self.places[done : match.start()], *[self.places[match.start()]] * len(piece)]
            done = match.end()
        return Typed("".join(pieces) + self.text[done:], [*places, *self.places[done:]]) if pieces else self

    def unreadable(self, reason: str, at: int = 0) -> Unreadable:
        return Unreadable(reason, self.places[min(at, len(self.text))])

    def unexpected(self, at: int) -> Unreadable:
        word = re.match(r"\w{1,20}|\S", self.text[at:])
        return self.unreadable(
            f"This cannot be read from “{printable(word[0])}” on." if word else "The answer stops short.", at
        )

    def depths(self) -> list[int]:
        """How many brackets surround each character. A bracket is outside the pair that it makes."""
        depths, depth = [], 0
        for character in self.text:
            depth -= character in ")]}" and depth > 0
            depths.append(depth)
            depth += character in "([{"
        return depths

    def unwrapped(self) -> "Typed":
        """Without one pair of brackets that surrounds the whole, if there is one."""
        text = self.text
        has_pair = len(text) > 1 and text[0] in OPENERS and text[-1] in CLOSERS
        return self[1:-1].strip() if has_pair and (text[0] in "<⟨" or all(self.depths()[1:-1])) else self

    def check_brackets(self) -> None:
        unclosed: list[int] = []
        for at, character in enumerate(self.text):
            if character in "([{":
                unclosed.append(at)
            elif character in ")]}" and not (
                unclosed and self.text[unclosed.pop()] + character in "() [] {}"
            ):
                raise self.unreadable("This bracket closes nothing.", at)
        if unclosed:
            raise self.unreadable("This bracket is never closed.", unclosed[-1])

    def check_nesting(self) -> None:
        if MAX_NESTING + 1 in (depths := self.depths()):
            at = depths.index(MAX_NESTING + 1) - 1
            raise self.unreadable(f"Brackets may be nested {MAX_NESTING} deep at most.", at)
