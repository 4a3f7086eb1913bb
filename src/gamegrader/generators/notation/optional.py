"""An answer in another notation, or a word that says that there is none."""

import re
from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.notation.typed import Typed

_THING = (
    r"(?: (?:such|forced|legal|winning|proof|and/or|and-or))*"
    r"(?: (?:strategy|tree|reply|moves?|cells?|points?))?"
)
_NOTHING = re.compile(
    r"(?:it is |it's |this is )?(?:impossible|not possible)|nothing|[∅ø]|(?:the )?empty(?: set)?"
    rf"|(?:there is |there's |there are )?(?:none|no{_THING})(?: exists| is forced| is possible)?"
)


def says_none(typed: Typed) -> bool:
    """In words, or with empty brackets."""
    inner = typed.strip().unwrapped().text
    return bool(_NOTHING.fullmatch(inner) or (typed.text and not inner))


@dataclass(frozen=True)
class OrNone(Notation[Value | None]):
    item: Notation[Value]
    word: str = "none"
    """How None is written. Its synonyms are read too."""

    @property
    def form(self) -> str:
        return f"{self.item.form}, or “{self.word}”"

    def parse(self, typed: Typed) -> Value | None:
        return None if says_none(typed) else self.item.parse(typed)

    def write(self, value: Value | None) -> str:
        return self.word if value is None else self.item.write(value)

    def guess(self, rng: Random) -> Value | None:
        return self.item.guess(rng)
