"""Answers about Go: a score, what a move does, where a stone goes, and a proof tree."""

import re
from dataclasses import dataclass
from random import Random

from sympy import Rational

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import Labelled
from gamegrader.generators.notation.normalise import LEADING_NAME, Keep, normalise
from gamegrader.generators.notation.numbers import Count
from gamegrader.generators.notation.strategies import Forest, MoveTree
from gamegrader.generators.notation.tokens import Cell, Word
from gamegrader.generators.notation.typed import Typed

_PLAYER = r"(?P<player>black|white|b|w)"
_POINTS = r"(?P<points>\d{1,9})(?:\.0)?(?: (?:points?|pts?))?"
_MARGINS = (
    re.compile(rf"{_PLAYER}(?: (?:wins|won|leads|is ahead|ahead))? ?(?:\+|by) ?{_POINTS}"),
    re.compile(rf"\+?{_POINTS} (?:for|to|in favou?r of) {_PLAYER}"),
)
_DIFFERENCE = r"\(?\b(?:black|b)(?:'s)?(?: area)? ?(?:-|minus) ?(?:white|w)(?:'s)?(?: area)?\b\)?"
_POINT_LABEL = r"\b([a-z]\d{1,2})\b(?:[ \t]?(?:[=:]|->|-)| is| would be)?"
_LEAF_SCORE = (
    r"(?:(?<=pass)|(?<=pass\]))"
    r"(?:(?: ?[:=] ?| )(?:score:? )?[-+]?\d{1,3}(?![\d.])| ?[(\[](?:score:? )?[-+]?\d{1,3}[)\]])"
)
_PASS = r"(?:[bw]\[pass\]|pass)"
_PASSES_AS_A_LIST = rf"(?m)(?:^|[,;(]|[a-z]\d\]?:?) *{_PASS} ?(,) ?{_PASS} *(?:$|[,;)])"
_WHITE = re.compile(r"\b(?:white|w)\b")


@dataclass(frozen=True)
class Score(Notation[Rational]):
    """Black's area minus White's: `-3`, or as players write it, `W+3`."""

    area: int

    keep = Keep.NAME
    form = "a whole number, negative if White is ahead"

    def read(self, raw: str) -> Rational:
        score = super().read(raw)
        text = re.sub(_DIFFERENCE, "", normalise(raw, self.keep).text)
        # A label is dropped unread, so `White: 3` would count for Black.
        if score and _WHITE.search(text) and not any(margin.search(text) for margin in _MARGINS):
            raise Typed.of(raw).unreadable("Is that White's lead, or Black's area minus White's?")
        return score

    def parse(self, typed: Typed) -> Rational:
        typed = typed.replace(rf"^{_DIFFERENCE} ?[=:] ?", "").replace(LEADING_NAME, "")
        if re.fullmatch(r"(?:an? )?(?:draw|tie|jigo)", typed.text):
            return Rational(0)
        for pattern in _MARGINS:
            if margin := pattern.fullmatch(typed.text):
                return Rational(int(margin["points"]) * (1 if margin["player"][0] == "b" else -1))
        return Count().parse(typed.replace(r" (?:points?|pts?)\Z", ""))

    def write(self, value: Rational) -> str:
        return str(value)

    def guess(self, rng: Random) -> Rational:
        return Rational(rng.randint(-self.area, self.area))


EFFECT = Word(
    {
        "capture": ("captures", "capturing", "captured"),
        "suicide": ("suicidal", "self-capture", "self capture", "selfcapture"),
        "superko": (
            *("ko", "super-ko", "super ko", "positional superko", "psk"),
            *("repeat", "repeats", "repetition"),
        ),
        "ordinary": (
            "normal",
            "plain",
            "quiet",
            "nothing",
            "nothing happens",
            "none",
            "no capture",
            "neither",
        ),
    }
)


@dataclass(frozen=True)
class Effects(Labelled[str]):
    """A word for each point, which need not be parted from it by a sign: `a1 capture, b2 illegal (ko)`."""

    def parse(self, typed: Typed) -> dict[str, str]:
        typed = typed.replace(
            r"\billegal\b\W{1,3}(?:by |due to |because of )?(?=su|self|ko|pos|psk|rep)", " "
        )
        return super().parse(typed.replace(_POINT_LABEL, lambda label: f"{label[1]}="))


@dataclass(frozen=True)
class ExtraStone(Cell):
    """A point, perhaps in a sentence: `an extra stone on b2`."""

    empty: tuple[str, ...] = ()

    def parse(self, typed: Typed) -> str:
        return super().parse(typed.replace(r"\bpoints?\b|\b(?:extra )?(?:black )?stone(?: on)?\b", " "))

    def guess(self, rng: Random) -> str:
        """Even someone who does no work can see which points are taken."""
        return rng.choice(self.empty) if self.empty else super().guess(rng)


@dataclass(frozen=True)
class GoTree(MoveTree):
    """A tree of moves in which a pass may be followed by the score. That is a note, and is not checked."""

    form = (
        "a tree of moves, as in d4 (c4 pass pass, pass pass), or an indented outline; spaces part the moves "
        "of a line, commas part the branches, and * is every other reply"
    )

    def parse(self, typed: Typed) -> Forest:
        typed = typed.replace(_LEAF_SCORE, "")
        # As branches, these would leave a line unfinished, so they are likelier to be the moves of one line.
        if listed := re.search(_PASSES_AS_A_LIST, typed.text):
            reason = "A comma starts another branch. Do these two passes follow one another?"
            raise typed.unreadable(reason, listed.start(1))
        return super().parse(typed)
