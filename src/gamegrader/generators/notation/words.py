"""One of a few words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.combinators import before_token, single_words
from gamegrader.generators.notation.plain import NotPlain

_lower_case_a = before_token(lambda token: token.cased == "a")


@dataclass(frozen=True)
class Word(Notation[str]):
    spellings: Mapping[str, Sequence[str]]
    """For each word, the other ways to say it."""

    syntax = r"""
        value: spelling
        spelling: !(behind("is|it's|its|be") _lower_case_a) longest(meanings(_meanings))
        answer: once(value ")"?)
        # Words of one letter may be run together, as in `PNNP`.
        entries: value / !"a|and" word if _is_run -> _letters
        qualifiers: "opponent|other player|second player|player 2|previous player|black|white"
    """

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

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {form.lower(): word for word, others in self.spellings.items() for form in (word, *others)}

    @cached_property
    def _single_words(self) -> dict[str, str]:
        return single_words(self._meanings)

    def read_plain_entry(self, text: str) -> str:
        if not (text.isascii() and text.lower() in self._single_words):
            raise NotPlain
        return self._single_words[text.lower()]

    def _is_run(self, text: str) -> bool:
        return set(text) <= self._meanings.keys()

    def _letters(self, run: str) -> list[str]:
        return list(map(self._meanings.__getitem__, run))

    def guess(self, rng: Random) -> str:
        return rng.choice(self.choices)


class _YesOrNo(Word):
    """Whatever follows it and a comma is its reason, unless that takes it back."""

    syntax = r"""
        answer: once(value ")"?) why?
        why: skip((",|.|-|:|;" | &"it|it's") !(value !word) to_line_end(word, takes_back))
        takes_back: "but|if|unless|or|except|wait|actually|maybe|although|though|otherwise|sure"
    """
    read_plain_entry = Word.read_plain_entry


YES_NO = _YesOrNo({"yes": ("y", "true", "t", "yeah", "yep"), "no": ("n", "false", "f", "nope")})

_FIRST = "first player", "1st player", "player 1", "player one", "next player", "player to move", "mover"
_SECOND = "second player", "2nd player", "player 2", "player two", "previous player", "opponent"
_WINS = "{} wins", "{} win", "win for {}", "win for the {}", "winning for {}", "winning for the {}"
_LOSES = "{} loses", "loss for {}", "loss for the {}", "losing for {}", "losing for the {}"
_WON, _LOST = (
    [form.format(player) for forms, players in sides for form in forms for player in players]
    for sides in (((_WINS, _FIRST), (_LOSES, _SECOND)), ((_WINS, _SECOND), (_LOSES, _FIRST)))
)
OUTCOME = Word(
    {
        "winning": ("win", "wins", "won", "w", "n", "n-position", *_WON),
        "losing": ("lose", "loses", "loss", "lost", "loosing", "l", "p", "p-position", "not winning", *_LOST),
    }
)
