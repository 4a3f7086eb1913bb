from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.counting import SEARCH, traced
from gamegrader.generators.games.hex.position import SIDE, HexProblem
from gamegrader.generators.notation import Cell, CellOrder
from gamegrader.solvers import FaultyInstance, OverBudget
from gamegrader.solvers.hex.board import Position, each
from gamegrader.solvers.hex.counted import CountedSearch, joins_at_once
from gamegrader.solvers.hex.orders import Order, Orders

Goal = Literal["fewest", "most"]

GOAL = "Whether the search is to make few calls or many."
SMALLEST_GAP = 4
DOUBLE_THREATS_KEPT = 1 / 4
# The baseline is what about one random order in six reaches.
ORDERS_SAMPLED, BASELINE_RANK = 17, 2


class HexMoveOrder(HexProblem):
    """Order the cells so that boolean negamax solves a Hex position within a target number of calls.

    The search is that of `hex.search-cost`. Any order that reaches the target is right. It lists each
    empty cell once; cells with stones are skipped. Credit rises evenly from nothing at `baseline` to all at
    `target`. A generated target is the best that any order does. An instructor's is refused unless an order
    is found that reaches it, for which the position may have up to 10 empty cells. On the empty 3×3 board,
    orders take from 129 to 38,055 calls.
    """

    name = "hex.move-order"
    mistakes = {
        "wrong-direction": "The reverse of the order would reach the target.",
        "losing-move-first": "For few calls, a losing move is tried before any that wins.",
        "winning-move-early": "For many calls, a winning move is tried before one that loses.",
        "short-of-target": "The order suits the first call, but not the deeper ones.",
    }

    goal: Goal = Field("fewest", description=GOAL)
    target: StrictInt = Field(ge=1, le=10**9, description="The calls that earn full marks.", examples=[129])
    baseline: StrictInt | None = Field(
        None,
        ge=0,
        le=10**9,
        description="The calls that earn nothing; by default twice the target, or for `most` half.",
    )

    @field_validator("baseline")
    @classmethod
    def check_baseline(cls, baseline: int | None, info: ValidationInfo) -> int | None:
        if baseline is not None and {"goal", "target"} <= info.data.keys():
            target, most = info.data["target"], info.data["goal"] == "most"
            if baseline >= target if most else baseline <= target:
                raise ValueError(f"it must be {'less' if most else 'more'} than the target, {target:,}")
        return baseline

    class Options(Problem.Options):
        size: int = Field(4, ge=3, le=5, description=SIDE)
        empty: int | None = Field(
            None, ge=6, le=8, description="The empty cells; by default 6 or 7.", examples=[8]
        )
        goal: Goal = Field("fewest", description=GOAL)

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        empty = options.empty or rng.choice((6, 6, 7))
        if not (start := cls.scattered(rng, options.size, options.size**2 - empty, target=1)):
            return None
        position, cells, most = start.position, list(each(start.position.empty)), options.goal == "most"
        if any(joins_at_once(side, cell) for side in (position, position.play(0)) for cell in cells):
            return None
        # A win in two stones is the commonest draw by far, and always has much the same answer.
        if not most and _has_double_threat(position) and rng.random() >= DOUBLE_THREATS_KEPT:
            return None
        if len(CountedSearch(cells).calls_by_move(position)) != 1:
            return None
        orders = (rng.sample(cells, len(cells)) for _ in range(ORDERS_SAMPLED))
        baseline = sorted((start._calls(tuple(order)) for order in orders), reverse=most)[BASELINE_RANK]
        try:
            target = Orders(position, most).best().calls
        except OverBudget:
            return None
        if abs(baseline - target) < SMALLEST_GAP:
            return None
        return cls(**start.model_dump() | {"goal": options.goal, "target": target, "baseline": baseline})

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        """Another type's position has no target, so it is given the fewest calls of any order."""
        if source.keys() >= {"goal", "target"}:
            return super().sharing(source)
        position = super().sharing({**source, "target": 1}).position
        return super().sharing({**source, "target": Orders(position).best().calls})

    def statement(self) -> Document:
        return [self.rules(), self.figure(), *SEARCH]

    @part("order")
    def ask_order(self) -> Part[tuple[str, ...]]:
        def mark(given: tuple[str, ...], key: tuple[str, ...]) -> Verdict:
            order = tuple(self.cells([name]) for name in given if name in cells)
            calls = self._calls(order)
            if (score := self._score(calls)) == 1:
                return RIGHT
            hint = f"With that order the count is {calls:,}, and the target is {self._aim}."
            feedback = [hint, *traced(self, CountedSearch(order)), f"One order that works: {', '.join(key)}."]
            return Verdict(score, self._mistake(order), [hint], feedback)

        prompt = (
            f"Give an order of the empty cells with which the search makes **{self._aim}** calls. Marks fall "
            f"evenly from there, to nothing at {self._baseline:,}."
        )
        cells = tuple(map(self.name_of, each(self.position.empty)))
        notation = CellOrder(Cell(self.size, self.size), cells=cells)
        return Part(prompt, notation, lambda: tuple(map(self.name_of, self._order)), mark)

    def solution(self) -> Document:
        search, names = CountedSearch(self._order), [self.name_of(cell) for cell in self._order]
        replies = [search.after(self.position, cell) for cell in self._order]
        place = "last" if self._most else "first"
        return [
            "A call that loses tries every cell, whatever the order. A call that wins stops at its first "
            f"winning cell. So put {place} the cells that win: any move that wins now, and those that answer "
            f"the replies. One order that works is **{', '.join(names)}**:",
            self.figure(labels={cell: str(rank) for rank, cell in enumerate(self._order, 1)}),
            Table(
                header=[f"{self.mover}'s move", *names],
                rows=[
                    ["Result", *("loses" if reply.move else "wins" for reply in replies)],
                    ["Calls after it", *(f"{reply.calls:,}" for reply in replies)],
                ],
            ),
            *traced(self, search),
        ]

    def difficulty(self) -> int:
        """The target, which is about the calls to follow in checking one order."""
        return self.target

    @property
    def _most(self) -> bool:
        return self.goal == "most"

    @property
    def _aim(self) -> str:
        return f"at {'least' if self._most else 'most'} {self.target:,}"

    @property
    def _baseline(self) -> int:
        if self.baseline is None:
            return self.target // 2 if self._most else 2 * self.target
        return self.baseline

    @cached_property
    def _order(self) -> Order:
        if not (found := Orders(self.position, self._most).reaching(self.target)):
            raise FaultyInstance(f"the target cannot be reached, as no order makes {self._aim} calls")
        return found.order

    def _calls(self, order: Order) -> int:
        return CountedSearch(order).run(self.position).calls

    def _score(self, calls: int) -> Fraction:
        progress = Fraction(calls - self._baseline, self.target - self._baseline)
        return min(max(progress, Fraction(0)), Fraction(1))

    def _mistake(self, order: Order) -> str:
        if self._score(self._calls(order[::-1])) == 1:
            return "wrong-direction"
        winners = CountedSearch(order).calls_by_move(self.position)
        wins = [cell in winners for cell in order]
        if self._most:
            return "short-of-target" if wins == sorted(wins) else "winning-move-early"
        return "losing-move-first" if winners and not wins[0] else "short-of-target"


def _has_double_threat(position: Position) -> bool:
    """Whether some move leaves two cells that would each join the borders."""
    return any(
        sum(joins_at_once(position, move | cell) for cell in each(position.empty ^ move)) > 1
        for move in each(position.empty)
    )
