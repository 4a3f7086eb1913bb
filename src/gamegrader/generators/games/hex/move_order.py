"""The problem type `hex.move-order`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, Literal, Self

from pydantic import Field, StrictInt, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, NamedMistake, Part, Problem, Verdict, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.explanations.negamax import SEARCH_RULES, explain_order, outline_calls
from gamegrader.generators.games.hex.generation.move_order import draw_target
from gamegrader.generators.games.hex.position import SIDE, HexPosition, HexProblem
from gamegrader.generators.notation import CellOrder
from gamegrader.solvers import FaultyInstance
from gamegrader.solvers.bitboards import Cell, each
from gamegrader.solvers.hex.move_orders import Order, OrderSearch
from gamegrader.solvers.hex.negamax import CountedSearch

Goal = Literal["fewest", "most"]
GOAL = "Whether the search is to make few calls or many."


class Mistake(NamedMistake):
    WRONG_DIRECTION = "The reverse of the order would reach the target."
    LOSING_MOVE_FIRST = "For few calls, a losing move is tried before any that wins."
    WINNING_MOVE_EARLY = "For many calls, a winning move is tried before one that loses."
    SHORT_OF_TARGET = "The order suits the first call, but not the deeper ones."


class HexMoveOrder(HexProblem):
    """Order the cells so that boolean negamax solves a Hex position within a target number of calls.

    The search is that of `hex.search-cost`. Any order that reaches the target is right. It lists each empty
    cell once; cells with stones are skipped. Credit rises evenly from nothing at `baseline` to full marks at
    `target`. A generated target is the best that any order can do. An instructor's target is refused unless
    the solver finds an order that reaches it, and the solver takes positions with up to 10 empty cells. On
    the empty 3×3 board, orders take from 129 to 38,055 calls.
    """

    name = "hex.move-order"
    title = "Move ordering in Hex"
    mistakes = Mistake.meanings()

    goal: Goal = Field("fewest", description=GOAL)
    target: StrictInt = Field(ge=1, le=10**9, description="The calls that earn full marks.", examples=[129])
    baseline: StrictInt | None = Field(
        None,
        ge=0,
        le=10**9,
        description="The calls that earn nothing; by default twice the target, or half of it for `most`.",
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
        start = HexPosition.scattered(rng, options.size, options.size**2 - empty)
        if start and (calls := draw_target(rng, start.position, options.goal == "most")):
            return cls(**start.model_dump(), goal=options.goal, target=calls[0], baseline=calls[1])
        return None

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        """Another type's position has no target, so it is given the fewest calls of any order."""
        if source.keys() >= {"goal", "target"}:
            return super().sharing(source)
        position = super().sharing({**source, "target": 1}).position
        return super().sharing({**source, "target": OrderSearch(position).best().calls})

    def statement(self) -> Document:
        return [self.rules(), self.figure(), *SEARCH_RULES]

    @part("order")
    def ask_order(self) -> Part[tuple[str, ...]]:
        def mark(given: tuple[str, ...], key: tuple[str, ...]) -> Verdict:
            search = CountedSearch([cell for cell in self.line(given) if cell & self.empty])
            if (score := self._score(search)) == 1:
                return RIGHT
            calls = search.run(self.position).calls
            hint = f"With that order the count is {calls:,}, and the target is {self._aim}."
            verdict = self._mistake(search.order)(hint, score=score)
            return verdict.explained(*outline_calls(self, search), f"One order that works: {', '.join(key)}.")

        prompt = (
            f"Give an order of the empty cells with which the search makes **{self._aim}** calls. Marks fall "
            f"evenly from there, to nothing at {self._baseline:,}."
        )
        notation = CellOrder(self.cell_notation, cells=self.names(each(self.empty)))
        return Part(prompt, notation, lambda: self.names(self._order), mark)

    def solution(self) -> Document:
        return explain_order(self, self._order, self._most)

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
        default = self.target // 2 if self._most else 2 * self.target
        return default if self.baseline is None else self.baseline

    @cached_property
    def _order(self) -> Order:
        if not (reached := OrderSearch(self.position, self._most).reaching(self.target)):
            raise FaultyInstance(f"the target cannot be reached, as no order makes {self._aim} calls")
        return reached.order

    def _score(self, search: CountedSearch) -> Fraction:
        progress = Fraction(search.run(self.position).calls - self._baseline, self.target - self._baseline)
        return min(max(progress, Fraction(0)), Fraction(1))

    def _mistake(self, order: Sequence[Cell]) -> Mistake:
        if self._score(CountedSearch(order[::-1])) == 1:
            return Mistake.WRONG_DIRECTION
        winners = CountedSearch(order).calls_by_move(self.position)
        wins = [cell in winners for cell in order]
        if self._most:
            return Mistake.SHORT_OF_TARGET if wins == sorted(wins) else Mistake.WINNING_MOVE_EARLY
        return Mistake.LOSING_MOVE_FIRST if winners and not wins[0] else Mistake.SHORT_OF_TARGET
