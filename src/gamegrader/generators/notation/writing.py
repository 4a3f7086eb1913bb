"""Answers in words."""

import re
from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, Notation, too_long
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.typed import Typed, printable

LONGEST_PHRASE = 200


@dataclass(frozen=True)
class Phrase(Notation[str]):
    """A few words. Case, spacing and hyphens between words make no difference."""

    form = "a word or a short phrase"
    plural_form = "words or short phrases"

    def parse(self, typed: Typed) -> str:
        if len(typed.text) > LONGEST_PHRASE:
            raise typed.unreadable(f"This may have {LONGEST_PHRASE} characters at most.", LONGEST_PHRASE)
        spaced = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", printable(typed.text).replace("`", "'"))
        if not spaced.strip():
            raise typed.unexpected(0)
        return " ".join(spaced.split())

    def write(self, value: str) -> str:
        return value

    def guess(self, rng: Random) -> str:
        return rng.choice(("win", "draw", "minimax", "symmetry"))


@dataclass(frozen=True)
class Prose(Notation[str]):
    """Text for a person to read, kept as it was typed."""

    form = "in your own words"

    def read(self, raw: str) -> str:
        if len(raw) > MAX_ANSWER_LENGTH:
            raise too_long()
        return self.parse(Typed.of(raw))

    def parse(self, typed: Typed) -> str:
        return "\n".join(map(printable, typed.text.strip().splitlines()))

    def write(self, value: str) -> str:
        return value

    def identity(self, value: str) -> str:
        return " ".join(value.split())

    def guess(self, rng: Random) -> str:
        return "It is obvious."


@dataclass(frozen=True)
class People(Notation[tuple[str, ...]]):
    """Student ids or emails. The service checks them against the roster."""

    most: int

    keep = Keep.NAME

    @property
    def form(self) -> str:
        return f"the student ids or emails of up to {self.most} classmates, or “none”"

    def parse(self, typed: Typed) -> tuple[str, ...]:
        if typed.text in ("none", "nobody", "no one", "alone"):
            return ()
        names = sorted(set(re.findall(r"[^\s,;<>()]+", printable(typed.text))) - {"and"})
        if not 0 < len(names) <= self.most:
            raise typed.unreadable(f"This names {len(names)} people.")
        return tuple(names)

    def write(self, value: tuple[str, ...]) -> str:
        return ", ".join(value) or "none"

    def guess(self, rng: Random) -> tuple[str, ...]:
        return ()
