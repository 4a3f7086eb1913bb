from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.counting import SEARCH, tabled, traced
from gamegrader.generators.games.hex.position import SIDE, CellName, HexProblem, check_on_board
from gamegrader.generators.notation import ByCell, Cell, Count, OrNone, cell_name
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.counted import CountedSearch, joins_at_once

CALLS = Count()
FEWEST_CALLS, MOST_BY_HAND, EMPTY_BY_HAND = 10, 30, 6
# Naming a mistake is not worth a long search.
MISREADING_BUDGET = 5_000


class HexSearchCost(HexProblem):
    """Follow boolean negamax on a Hex position, and count its calls.

    The search has no memory, counts its first call, and makes no call after a stone that joins the borders.
    `move` is the winning move that it finds first, or `none`, and has one attempt. `calls_by_move` gives each
    winning move with the calls below it, which is 0 for one that joins at once. It earns the entries that are
    right as a share of the moves that win or are listed. The search may meet 300,000 different positions,
    which is enough for any position with 12 empty cells.
    """

    name = "hex.search-cost"
    mistakes = {
        "occupied-cell": "A cell that already has a stone.",
        "losing-move": "A move that does not win.",
        "later-winner": "A move that wins, but is not the first in the order to do so.",
        "missed-win": "A winning move is overlooked.",
        "root-left-out": "The first call is not counted.",
        "root-added": "The call before the move is counted with those after it.",
        "called-after-join": "A call is counted after each stone that joins the borders.",
        "looked-ahead": "A stone that joins the borders is tried out of turn.",
        "no-cut-off": "The search goes on trying cells after one has won.",
        "remembered": "A position met twice is counted once.",
        "row-order": "The cells are tried row by row, not in the order given.",
        "miscounted": "Any other wrong count.",
    }

    order: tuple[CellName, ...] = Field(
        (),
        max_length=121,
        description="The cells in the order tried; by default row by row. Those with stones may be left out.",
    )

    @field_validator("order")
    @classmethod
    def check_order(cls, order: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if order and {"size", "black", "white"} <= info.data.keys():
            check_on_board(order, info.data["size"])
            for name in _row_by_row(info.data["size"]):
                if order.count(name) > 1:
                    raise ValueError(f"{name} is listed twice")
                if name not in (*order, *info.data["black"], *info.data["white"]):
                    raise ValueError(f"{name} is empty, so it needs a place in the order")
        return order

    class Options(Problem.Options):
        size: int = Field(3, ge=3, le=5, description=SIDE)
        empty: int = Field(EMPTY_BY_HAND, ge=5, le=9, description="The empty cells.")
        most_calls: int | None = Field(
            None,
            ge=20,
            description="The most calls in either count; by default 30, or no limit with over 6 empty cells.",
            examples=[100],
        )

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        order = rng.sample(_row_by_row(options.size), options.size**2)
        if not (problem := cls.scattered(rng, options.size, options.size**2 - options.empty, order=order)):
            return None
        if any(joins_at_once(problem.position, cell) for cell in problem._order):
            return None
        move, calls = problem._search.run(problem.position)
        if move in (0, problem._order[0]) or calls < FEWEST_CALLS:
            return None
        most = options.most_calls or (MOST_BY_HAND if options.empty <= EMPTY_BY_HAND else None)
        work = max(calls, sum(problem._search.calls_by_move(problem.position).values()))
        return None if most and work > most else problem

    def statement(self) -> Document:
        order = ", ".join(map(self.name_of, self._order))
        return [self.rules(), self.figure(), *SEARCH, f"The order is **{order}**."]

    @part("move")
    def ask_move(self) -> Part[str | None]:
        def solve() -> str | None:
            move = self._search.run(self.position).move
            return self.name_of(move) if move else None

        def mark(given: str | None, key: str | None) -> Verdict:
            if given == key:
                return RIGHT
            code = "missed-win" if given is None else self._why_losing(given) or "later-winner"
            feedback = [self.mistakes[code], *traced(self, self._search)]
            return wrong(code, "That is not what the search finds.", feedback=feedback)

        prompt = f"Which winning move does the search find for {self.mover}? If it finds none, say so."
        return Part(prompt, OrNone(Cell(self.size, self.size)), solve, mark, one_attempt=True)

    @part("calls", weight=2)
    def ask_calls(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            code = self._miscount(given, key)
            return wrong(code, "That is not the number of calls.", feedback=traced(self, self._search))

        prompt = "How many calls does the search make in all?"
        return Part(prompt, CALLS, lambda: Rational(self._search.run(self.position).calls), mark)

    @part("calls_by_move", weight=2)
    def ask_calls_by_move(self) -> Part[dict[str, Rational]]:
        def mark(given: dict[str, Rational], key: dict[str, Rational]) -> Verdict:
            if given == key:
                return RIGHT
            score = Fraction(len(given.items() & key.items()), len(given | key))
            codes = (
                self._miscount(count, key[name], self.cells([name]))
                if name in key
                else self._why_losing(name)
                for name, count in given.items()
                if count != key.get(name)
            )
            hint = "A move or a count is wrong, or a move is missing."
            return Verdict(score, next(codes, None) or "missed-win", [hint], tabled(self, self._search))

        def solve() -> dict[str, Rational]:
            found = self._search.calls_by_move(self.position)
            return {self.name_of(cell): Rational(calls) for cell, calls in found.items()}

        prompt = (
            f"For every winning move of {self.mover}'s, found by the search or not, give the calls made "
            f"after it: play the move, start the search afresh for {self.opponent}, and count that call too. "
            "A move that joins the borders at once has 0."
        )
        return Part(prompt, ByCell(CALLS, _row_by_row(self.size), every=False), solve, mark)

    def solution(self) -> Document:
        move, calls = self._search.run(self.position)
        found = f"finds **{self.name_of(move)}**" if move else "finds no winning move"
        steps = [*traced(self, self._search), f"So the search {found}, and the count is **{calls:,}**."]
        with suppress(OverBudget):
            steps += tabled(self, self._search)
        return steps

    def difficulty(self) -> int:
        """The calls."""
        return self._search.run(self.position).calls

    def canonical(self) -> object:
        order = [self.name_of(cell) for cell in self._order]
        return [self.size, sorted(self.black), sorted(self.white), self.to_move, order]

    @cached_property
    def _order(self) -> list[Cells]:
        cells = (self.cells([name]) for name in self.order or _row_by_row(self.size))
        return [cell for cell in cells if cell & self.position.empty]

    @cached_property
    def _search(self) -> CountedSearch:
        return CountedSearch(self._order)

    def _why_losing(self, name: str) -> str | None:
        if not (cell := self.cells([name])) & self.position.empty:
            return "occupied-cell"
        with suppress(OverBudget):
            if not self._search.after(self.position, cell).move:
                return None
        return "losing-move"

    def _miscount(self, given: Rational, key: Rational, move: Cells = 0) -> str:
        """Of the whole search, or of the calls after `move`."""
        return next((code for code, calls in self._misreadings(key, move) if calls == given), "miscounted")

    def _misreadings(self, key: Rational, move: Cells) -> Iterator[tuple[str, Rational]]:
        yield "root-left-out", key - 1
        if move:
            yield "root-added", key + 1
        order, budget = self._order, MISREADING_BUDGET
        for code, search in {
            "called-after-join": CountedSearch(order, budget, joining_calls=1),
            "looked-ahead": CountedSearch(order, budget, joins_first=True),
            "row-order": CountedSearch(list(each(self.position.empty)), budget),
            "remembered": CountedSearch(order, budget),
            "no-cut-off": CountedSearch(order, budget, stops_at_win=False),
        }.items():
            with suppress(OverBudget):
                _, calls = search.after(self.position, move) if move else search.run(self.position)
                yield code, search.positions if code == "remembered" else calls


def _row_by_row(size: int) -> list[str]:
    return [cell_name(row, col) for row in range(size) for col in range(size)]
