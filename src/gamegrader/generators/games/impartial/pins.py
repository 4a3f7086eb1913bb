"""A heap game told as a row of pins with gaps, as Kayles is. A heap is then a group of pins."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from gamegrader.generators import Part, Problem, Verdict
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.impartial.working import either
from gamegrader.solvers.impartial import LEAVES_TWO, EqualSplit, Game, HalfOrMore, Octal, Subtraction

AsPins = Annotated[
    bool,
    Field(strict=True, description="Show a row of pins, and state the rule in words with no octal code."),
]

_WORDS = {"heap": "group", "Heap": "Group", "stone": "pin"}
_DIGIT_IN_WORDS = {
    1: "a whole group of exactly {}",
    2: "{} at one end of a group, but not the whole group",
    3: "{} at one end of a group, which may be the whole group",
    4: "{} inside a group, leaving pins on both sides",
    5: "{} inside a group, leaving pins on both sides, or a whole group of that size",
    6: "{} anywhere in a group, but not the whole group",
    7: "{} anywhere in a group, which may be the whole group",
}


class MayShowPins(Problem):
    """Its texts are written about heaps of stones. With `pins`, students read them about groups of pins."""

    pins: AsPins = False

    def worded(self, document: Document) -> Document:
        return list(map(_block_about_pins, document)) if self.pins else document

    def ask(self, name: str) -> Part[Any]:
        part = super().ask(name)
        if not (self.pins and (mark := part.mark)):
            return part

        def mark_about_pins(*answers: Any) -> Verdict:
            verdict = mark(*answers)
            return replace(verdict, hint=self.worded(verdict.hint), feedback=self.worded(verdict.feedback))

        return replace(part, prompt=_about_pins(part.prompt), mark=mark_about_pins)

    def canonical(self) -> object:
        return self.model_dump(mode="json", exclude={"pins"})


def _about_pins(text: str) -> str:
    return re.sub(rf"\b({'|'.join(_WORDS)})(?=s?\b)", lambda word: _WORDS[word[0]], text)


def _block_about_pins(block: Block) -> Block:
    if isinstance(block, Table):
        return Table(header=list(map(_about_pins, block.header)), rows=block.rows)
    return _about_pins(block) if isinstance(block, str) else block


def check_suits_pins(game: Game) -> None:
    if isinstance(game, EqualSplit) or (isinstance(game, Octal) and game.digits[0]):
        raise ValueError("pins cannot show a rule that splits a heap without taking from it")


def pin_rules(game: Game) -> Document:
    """The rule in words, for a game that suits pins."""
    digits = game.digits[1:] if isinstance(game, Octal) else ()
    name = "play **Kayles**" if len(digits) > 1 and set(digits) == {7} else "take turns"
    opening = f"Two players {name} with a row of pins. Gaps divide the row into groups. A move knocks down"
    ending = "A player who cannot move loses."
    if any(digit & LEAVES_TWO for digit in digits):
        ending = f"Pins that fall leave a gap, which may split their group in two. {ending}"
    if isinstance(game, HalfOrMore):
        kinds = ["half or more of the pins of a group, from one end"]
    elif isinstance(game, Subtraction):
        kinds = [_DIGIT_IN_WORDS[3].format(adjacent_pins(game.amounts))]
    else:
        kinds = [
            _DIGIT_IN_WORDS[digit].format(
                adjacent_pins([n for n, each in enumerate(digits, 1) if each == digit])
            )
            for digit in dict.fromkeys(filter(None, digits))
        ]
    if len(kinds) == 1:
        return [f"{opening} {kinds[0]}. {ending}"]
    return [f"{opening} one of these:", "\n".join(f"- {kind}" for kind in kinds), ending]


def adjacent_pins(amounts: Sequence[int]) -> str:
    return "1 pin" if list(amounts) == [1] else f"{either(amounts)} adjacent pins"
