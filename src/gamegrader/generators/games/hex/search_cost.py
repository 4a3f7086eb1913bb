"""The problem type `hex.search-cost`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import Part, Problem, by_key, part, within_budget
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.explanations.negamax import SEARCH_RULES, outline_calls, tabulate_calls
from gamegrader.generators.games.hex.marking.search_cost import (
    Mistake,
    refute_calls,
    refute_move,
    refute_table,
)
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_on_board, row_by_row
from gamegrader.generators.notation import ByCell, Count, OrNone
from gamegrader.solvers.hex.negamax import CountedSearch, joins_at_once

FEWEST_CALLS, MOST_BY_HAND, EMPTY_BY_HAND = 10, 30, 6


class HexSearchCost(HexProblem):
    """Follow boolean negamax on a Hex position, and count its calls.

    The search has no memory, counts its first call, and makes no call after a stone that joins the borders.
    `move` is the winning move that it finds first, or `none`, and has one attempt. `calls_by_move` gives each
    winning move with the calls below it, which is 0 for one that joins at once. Its score is the number of
    right entries, divided by the number of moves that win or are listed. The search may meet 300,000
    different positions, which is enough for any position with 12 empty cells.
    """

    name = "hex.search-cost"
    title = "Cost of negamax in Hex"
    mistakes = Mistake.meanings()

    order: tuple[CellName, ...] = Field(
        (),
        max_length=121,
        description="The cells in the order tried; by default row by row. Those with stones may be left out.",
    )

    @field_validator("order")
    @classmethod
    def check_order(cls, order: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if order and {"size", "black", "white"} <= info.data.keys():
            check_on_board(order, info)
            for name in row_by_row(info.data["size"]):
                if order.count(name) > 1:
                    raise ValueError(f"{name} is listed twice")
                if name not in (*order, *info.data["black"], *info.data["white"]):
                    raise ValueError(f"{name} is empty, so it needs a place in the order")
        return order

    class Options(Problem.Options):
        size: int = Field(3, ge=3, le=5, description=SIDE)
        empty: int = Field(EMPTY_BY_HAND, ge=5, le=9, description="How many cells are empty.")
        most_calls: int | None = Field(
            None,
            ge=20,
            description="The most calls in either count; by default 30, or no limit with over 6 empty cells.",
            examples=[100],
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        order = rng.sample(row_by_row(options.size), options.size**2)
        if not (problem := cls.scattered(rng, options.size, options.size**2 - options.empty, order=order)):
            return None
        search, position = problem._search, problem.position
        if any(joins_at_once(position, cell) for cell in search.order):
            return None
        move, calls = search.run(position)
        if move in (0, search.order[0]) or calls < FEWEST_CALLS:
            return None
        most = options.most_calls or (MOST_BY_HAND if options.empty <= EMPTY_BY_HAND else None)
        return None if most and max(calls, sum(search.calls_by_move(position).values())) > most else problem

    def statement(self) -> Document:
        order = self.in_order(self._search.order)
        return [self.rules(), self.figure(), *SEARCH_RULES, f"The order is **{order}**."]

    @part("move", title="Move found")
    def ask_move(self) -> Part[str | None]:
        def solve() -> str | None:
            move = self._search.run(self.position).move
            return self.name_of(move) if move else None

        prompt = f"Which winning move does the search find for {self.mover}? If it finds none, say so."
        mark = by_key(partial(refute_move, self, self._search))
        return Part(prompt, OrNone(self.cell_notation), solve, mark, one_attempt=True)

    @part("calls", weight=2)
    def ask_calls(self) -> Part[Rational]:
        prompt = "How many calls does the search make in all?"
        mark = by_key(partial(refute_calls, self, self._search))
        return Part(prompt, Count(), lambda: Rational(self._search.run(self.position).calls), mark)

    @part("calls_by_move", weight=2)
    def ask_calls_by_move(self) -> Part[dict[str, Rational]]:
        def solve() -> dict[str, Rational]:
            winners = self._search.calls_by_move(self.position)
            return {self.name_of(cell): Rational(calls) for cell, calls in winners.items()}

        prompt = (
            f"For every winning move of {self.mover}'s, found by the search or not, give the calls made "
            f"after it: play the move, start the search afresh for {self.opponent}, and count that call too. "
            "A move that joins the borders at once has 0."
        )
        mark = by_key(partial(refute_table, self, self._search))
        return Part(prompt, ByCell(Count(), row_by_row(self.size), every=False), solve, mark)

    def solution(self) -> Document:
        move, calls = self._search.run(self.position)
        result = f"finds **{self.name_of(move)}**" if move else "finds no winning move"
        count = f"So the search {result}, and the count is **{calls:,}**."
        steps = [*outline_calls(self, self._search), count]
        return within_budget(lambda: [*steps, *tabulate_calls(self, self._search)], steps)

    def difficulty(self) -> int:
        """The calls."""
        return self._search.run(self.position).calls

    def canonical(self) -> object:
        order = list(self.names(self._search.order))
        return [self.size, sorted(self.black), sorted(self.white), self.to_move, order]

    @cached_property
    def _search(self) -> CountedSearch:
        cells = self.line(self.order or row_by_row(self.size))
        return CountedSearch([cell for cell in cells if cell & self.empty])
