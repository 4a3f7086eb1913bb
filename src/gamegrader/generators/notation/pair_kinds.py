"""How strongly each of several pairs of cells is connected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from gamegrader.generators.notation.base import Notation
from gamegrader.generators.notation.lists import ListOf
from gamegrader.generators.notation.normalise import Keep
from gamegrader.generators.notation.tokens import Word
from gamegrader.generators.notation.typed import Typed

_CONNECTED = "", "connected", " connected", "-connected", "connection", " connection", "-connection"

KIND = Word(
    {
        "full": ("f", "vc", "fc", *(word + end for word in ("full", "fully") for end in _CONNECTED)),
        "semi": ("s", "sc", *(f"semi{end}" for end in _CONNECTED)),
        "none": ("n", "no", "nc", "neither", "no connection", "not connected", "unconnected", "disconnected"),
    }
)
_LABEL = re.compile(
    r"(?:pair ?)?(?:[(\[{]?\b([a-z]\d{1,2}) ?(?:[-,/&]|<?->|and|to)? ?([a-z]\d{1,2})\b[)\]}]?"
    r"|\(?\b(\d{1,2})\b[.)]?) ?(?:[:=]|->|-)?"
)


@dataclass(frozen=True)
class PairKinds(Notation[tuple[str, ...]]):
    """In order, `full, none`; or each after its pair's number or cells, `b2-c3: none, 1: full`."""

    pairs: Sequence[tuple[str, str]]

    keep = Keep.NAME

    @property
    def form(self) -> str:
        return f"a list of {len(self.pairs)}, in order: any of full, semi, none"

    def parse(self, typed: Typed) -> tuple[str, ...]:
        if not (labels := list(_LABEL.finditer(typed.text))):
            return ListOf(KIND, len(self.pairs)).parse(typed)
        if not re.fullmatch(r"(kinds ?=)?[\s(\[{*•-]*", typed.text[: labels[0].start()]):
            raise typed.unreadable("Put each pair before its kind, or give only the kinds.")
        kinds: dict[int, str] = {}
        for label, end in zip(
            labels, [*(label.start() for label in labels[1:]), len(typed.text)], strict=True
        ):
            place, text = self._place(label, typed), typed[label.end() : end].strip()
            # A number may be followed by its pair's cells.
            if text.text or not label[3]:
                if place in kinds:
                    raise typed.unreadable("This pair is given twice.", label.start())
                kinds[place] = KIND.parse(text)
        if missing := [place + 1 for place in range(len(self.pairs)) if place not in kinds]:
            raise typed.unreadable(f"There is no kind for pair {missing[0]}.", len(typed.text))
        return tuple(kinds[place] for place in sorted(kinds))

    def _place(self, label: re.Match[str], typed: Typed) -> int:
        for place, pair in enumerate(self.pairs):
            if label[3] == str(place + 1) or {label[1], label[2]} == set(pair):
                return place
        raise typed.unreadable("This is not one of the pairs.", label.start())

    def write(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    def guess(self, rng: Random) -> tuple[str, ...]:
        return tuple(KIND.guess(rng) for _ in self.pairs)
