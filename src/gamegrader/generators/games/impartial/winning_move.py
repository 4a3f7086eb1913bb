"""The problem type `impartial.winning-move`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import Part, by_key, part
from gamegrader.generators.documents import Document, Piles
from gamegrader.generators.games.impartial.heap_sum import HeapSum, Mistake
from gamegrader.generators.games.impartial.notation import Nimber
from gamegrader.generators.games.impartial.pins_figure import LARGEST_GROUP, Pins
from gamegrader.generators.games.impartial.rules import LARGEST_HEAP, HeapGame, RuleOptions, game_of, rule_in
from gamegrader.generators.games.impartial.working import size_tables, worked_values
from gamegrader.generators.notation import denotes
from gamegrader.solvers.impartial import Move, grundy_values, moves, value_of, winning_moves
from gamegrader.solvers.nim import nim_sum

_MOVES_PER_WINNER = 8
_SIZES_TRIED = 9
_LARGEST_DRAWN = LARGEST_GROUP


class ImpartialWinningMove(HeapGame):
    """Find the nim-sum of several heaps of an impartial game, and a winning move.

    Any winning move is right, one that raises a heap's Grundy value too. It is typed as `6 -> 3+1`, as the
    whole position before and after, or as a sentence: `take 2 from 6 leaving 3 and 1`, `split 6 into 3 piles
    of 2`. The nim-sum may be in binary, and has one attempt since it is a small number.

    Where the rule is drawn and splits heaps, at most one move in eight wins. When it shares the rule of an
    `impartial.grundy`, it picks three heaps from that table, with a winning move that is hard to guess.

    With `pins`, the heaps are groups of up to 40 in a row of pins, and a student can click the pins to knock
    down. Kayles is the rule `0.77` with `pins`, and `0.777` knocks down up to three.
    """

    name = "impartial.winning-move"
    title = "Sums of heap games"
    mistakes = Mistake.meanings()

    heaps: tuple[Annotated[int, Field(ge=0, le=LARGEST_HEAP, strict=True)], ...] = Field(
        min_length=1, max_length=12, description="The size of each heap.", examples=[[7, 10, 12]]
    )
    show_values: bool = Field(False, strict=True, description="Print the table of Grundy values.")

    @field_validator("heaps")
    @classmethod
    def check_unfinished(cls, heaps: tuple[int, ...], info: ValidationInfo) -> tuple[int, ...]:
        has_rule = info.data.get("rule") or info.data.get("take")
        if has_rule and not moves(game_of(rule_in(info.data)), heaps):
            raise ValueError("the game is over: the rule allows no move in these heaps")
        if info.data.get("pins") and max(heaps) > LARGEST_GROUP:
            raise ValueError(f"a group has {LARGEST_GROUP} pins at most")
        return heaps

    class Options(RuleOptions):
        heaps: int = Field(3, ge=2, le=6, description="How many heaps.")
        largest: int = Field(12, ge=9, le=_LARGEST_DRAWN, description="The most stones in a heap.")
        show_values: bool = Field(False, description="Print the table of Grundy values.")
        losing: bool = Field(False, description="Make about a third of the positions losing ones.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        rule, is_lost = options.draw_rule(rng), options.losing and rng.random() < 1 / 3
        game = game_of(rule)
        values = grundy_values(game, options.largest)
        sizes = [size for size in range(3, options.largest + 1) if game.options(size)]
        if len(sizes) < options.heaps or not (options.named or max(values) >= 3):
            return None
        # Several tries with one rule keep the share of losing positions near to what was asked for.
        for _ in range(30):
            heaps = tuple(rng.sample(sizes, options.heaps))
            total, winners = value_of(heaps, values), len(winning_moves(game, heaps))
            odds = _MOVES_PER_WINNER if options.splits and not options.named else 2
            is_diagnostic = _exposes_mistakes(heaps, values, of_adding=not options.named)
            if is_lost == (total == 0) and is_diagnostic and odds * winners <= len(moves(game, heaps)):
                return cls(rule=rule, heaps=heaps, show_values=options.show_values, pins=options.pins)
        return None

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        if "heaps" in source:
            return super().sharing(source)
        game, largest = game_of(rule_in(source)), min(max(source["upto"], 4), _LARGEST_DRAWN)
        values = grundy_values(game, largest)

        def flaws(heaps: tuple[int, ...]) -> tuple[bool, bool, Fraction]:
            odds = Fraction(len(winning_moves(game, heaps)), len(moves(game, heaps)) or 1)
            return not odds, not _exposes_mistakes(heaps, values, of_adding=True), odds

        sizes = range(1, largest + 1)[-_SIZES_TRIED:]
        return super().sharing({**source, "heaps": min(combinations(sizes, 3), key=flaws)})

    def statement(self) -> Document:
        position = f"You are to move, with heap sizes {', '.join(map(str, self.heaps))}."
        blocks = [*self.rules(), position, Pins.of(self.heaps) if self.pins else Piles(sizes=self.heaps)]
        if self.show_values:
            blocks.append("One heap of $n$ stones has the Grundy value $g(n)$:")
            blocks += size_tables({"g(n)": self._sum.values()})
        return self.worded(blocks)

    @part("nimsum", title="Nim-sum")
    def ask_nimsum(self) -> Part[Rational]:
        prompt = "What is the nim-sum of the heaps' Grundy values?"
        mark = by_key(self._sum.refute_nimsum, is_right=denotes)
        return Part(prompt, Nimber(), lambda: Rational(self._sum.total()), mark, one_attempt=True)

    @part("move", weight=2, title="Winning move")
    def ask_move(self) -> Part[Move | None]:
        prompt, winners = "Give one winning move, if there is any.", self._sum.winners
        mark = by_key(self._sum.refute_move, is_right=lambda given, key: given == key or given in winners())
        return Part(prompt, self._sum.notation, lambda: next(iter(winners()), None), mark)

    def solution(self) -> Document:
        working: Document = [
            "First find the Grundy values. A heap's value is the least that none of its options has (the "
            "mex), and an option of several heaps is worth the XOR of their values.",
            worked_values(self.game, max(self.heaps)),
        ]
        return self.worded([*(() if self.show_values else working), *self._sum.conclusion()])

    def difficulty(self) -> int:
        """The options to evaluate: in the position, and for the table unless it is given."""
        game, table = self.game, () if self.show_values else range(max(self.heaps) + 1)
        return len(moves(game, self.heaps)) + len(moves(game, table))

    def canonical(self) -> object:
        return [self.code, self.show_values, *sorted(filter(None, self.heaps))]

    @property
    def _sum(self) -> HeapSum:
        return HeapSum(self.game, self.heaps, self.pins)


def _exposes_mistakes(heaps: tuple[int, ...], values: tuple[int, ...], of_adding: bool) -> bool:
    """Whether the classic mistakes look unlike the nim-sum, in decimal and in binary."""
    mistaken = [nim_sum(heaps)]
    if of_adding:
        mistaken.append(sum(values[heap] for heap in heaps))
    return not any(denotes(Rational(number), value_of(heaps, values)) for number in mistaken)
