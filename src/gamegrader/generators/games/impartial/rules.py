"""The rule of a heap game: its code, its words, and how one is drawn."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import Document
from gamegrader.generators.games.impartial.pins import AsPins, MayShowPins, check_suits_pins, pin_rules
from gamegrader.generators.games.impartial.working import either
from gamegrader.solvers.impartial import LEAVES_TWO, EqualSplit, Game, HalfOrMore, Octal, Subtraction

EQUAL_SPLIT, HALF_OR_MORE = "equal-split", "take-half-or-more"
LARGEST_HEAP = 200
LARGEST_AMOUNT = 999
MOST_DIGITS = 12
RULES = (
    "An octal code, such as `0.77` for Kayles; a subtraction set, such as `take 1, 3, 4`; "
    f"`{HALF_OR_MORE}`; or `{EQUAL_SPLIT}`."
)

_DIGIT_IN_WORDS = {
    1: "take a whole heap of exactly {}",
    2: "take {} from a heap, leaving one heap (not nothing)",
    3: "take {} from a heap, leaving one heap or nothing",
    4: "take {} from a heap, and split the rest into two heaps",
    5: "take {} from a heap, leaving two heaps or nothing (not one heap)",
    6: "take {} from a heap, leaving one heap or two (not nothing)",
    7: "take {} from a heap, leaving one heap, two heaps or nothing",
}


def _normalise(rule: object) -> str:
    if not isinstance(rule, str):
        raise ValueError('a rule is text, so it needs quotes: "0.77"')
    if (rule := rule.strip().lower()) in (EQUAL_SPLIT, HALF_OR_MORE):
        return rule
    if rule.startswith("take "):
        if not re.fullmatch(r"take( *,? *(?<![0-9])[1-9][0-9]{0,2}){1,20}", rule):
            raise ValueError("a subtraction set is 1 to 20 whole numbers from 1 to 999, as in “take 1, 3, 4”")
        return _subtraction_rule(_amounts(rule))
    if not (code := re.fullmatch(rf"([04]?)[.·]([0-7]{{1,{MOST_DIGITS}}})", rule)):
        raise ValueError(
            f"a rule is “{EQUAL_SPLIT}”, “{HALF_OR_MORE}”, a subtraction set such as “take 1, 3, 4”, "
            "or an octal code such as 0.77: 0 or 4, a point, "
            f"then up to {MOST_DIGITS} digits from 0 to 7"
        )
    if (normalised := f"{code[1] or 0}.{code[2].rstrip('0') or 0}") == "0.0":
        raise ValueError("this rule allows no move")
    return normalised


Rule = Annotated[str, BeforeValidator(_normalise)]
Amounts = Annotated[
    tuple[Annotated[int, Field(ge=1, le=LARGEST_AMOUNT, strict=True)], ...],
    Field(max_length=20),
    AfterValidator(lambda take: tuple(sorted(set(take)))),
]


def _subtraction_rule(take: Sequence[int]) -> str:
    return f"take {', '.join(map(str, take))}"


def rule_in(fields: Mapping[str, Any]) -> str:
    """The rule of an instance, whether it has `rule` or `take`."""
    return fields.get("rule") or _subtraction_rule(fields["take"])


class HeapGame(MayShowPins):
    position_kind = "impartial"

    rule: Rule | None = Field(None, description=RULES, examples=["0.77"])
    take: Amounts = Field(
        (), description="In place of `rule`: how many stones a move may take.", examples=[[1, 3, 4]]
    )

    @model_validator(mode="after")
    def check_rule(self) -> Self:
        if bool(self.rule) == bool(self.take):
            raise ValueError(f"give “rule” or “take”{', not both' if self.rule else ''}")
        if self.pins:
            check_suits_pins(self.game)
        return self

    @property
    def code(self) -> str:
        """The rule as text, even if it was given as `take`."""
        return rule_in(vars(self))

    @property
    def game(self) -> Game:
        return game_of(self.code)

    def rules(self) -> Document:
        return pin_rules(self.game) if self.pins else in_words(self.code)


class RuleOptions(Problem.Options):
    rules: tuple[Rule, ...] = Field(
        (), max_length=100, description="The rules to choose from. If there are none, an octal code is drawn."
    )
    take: Amounts = Field(
        (), description="In place of `rules`: one subtraction set for everyone.", examples=[[1, 3, 4]]
    )
    digits: int = Field(6, ge=3, le=8, description="The most stones that a move of a drawn rule takes.")
    splits: int = Field(2, ge=0, le=3, description="The most digits of a drawn rule that split a heap.")
    pins: AsPins = False

    @model_validator(mode="after")
    def check_rules(self) -> Self:
        if self.rules and self.take:
            raise ValueError("give “rules” or “take”, not both")
        for rule in self.rules if self.pins else ():
            check_suits_pins(game_of(rule))
        return self

    @property
    def named(self) -> tuple[str, ...]:
        """The instructor's own rules."""
        return (_subtraction_rule(self.take),) if self.take else self.rules

    def draw_rule(self, rng: Random) -> str:
        if self.named:
            return rng.choice(self.named)
        digits = [rng.randrange(LEAVES_TWO) for _ in range(self.digits)]
        for place in rng.sample(range(self.digits), rng.randint(min(1, self.splits), self.splits)):
            digits[place] |= LEAVES_TWO
        return "0." + "".join(map(str, digits)) if any(digits) else self.draw_rule(rng)


def game_of(rule: str) -> Game:
    if rule.startswith("take"):
        return HalfOrMore() if rule == HALF_OR_MORE else Subtraction(_amounts(rule))
    return EqualSplit() if rule == EQUAL_SPLIT else Octal(tuple(map(int, rule.replace(".", ""))))


def _amounts(rule: str) -> tuple[int, ...]:
    return tuple(sorted(set(map(int, re.findall("[0-9]+", rule)))))


def in_words(rule: str) -> Document:
    ending = "A player who cannot move loses."
    game = game_of(rule)
    if isinstance(game, Subtraction | HalfOrMore):
        amount = (
            "half or more of the stones"
            if isinstance(game, HalfOrMore)
            else f"exactly {stones(game.amounts)}"
        )
        return [
            f"Two players take turns with heaps of stones. A move takes {amount} from one heap, and may "
            f"empty it. {ending}"
        ]
    if isinstance(game, EqualSplit):
        return [
            "Two players take turns with heaps of stones. A move either takes one stone from a heap, or "
            f"takes none and splits a heap into two or more equal heaps. {ending}"
        ]
    kinds = ["take nothing, and split a heap into two heaps"] if game.digits[0] else []
    for digit in dict.fromkeys(filter(None, game.digits[1:])):
        takes = [taken for taken, other in enumerate(game.digits) if taken and other == digit]
        kinds.append(_DIGIT_IN_WORDS[digit].format(stones(takes)))
    if any(digit & LEAVES_TWO for digit in game.digits):
        ending = f"Two heaps that a move leaves may be equal or not, but neither may be empty. {ending}"
    return [
        f"Two players take turns with heaps of stones, in the octal game **{rule}**. The moves are:",
        "\n".join(f"- {kind}" for kind in kinds),
        ending,
    ]


def stones(amounts: Sequence[int]) -> str:
    return "1 stone" if list(amounts) == [1] else f"{either(amounts)} stones"
