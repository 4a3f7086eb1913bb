"""The problem type `go.search-cost`."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, StrictInt, field_validator, model_validator
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, diagnose, part, within_budget
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, ScoredGoGame
from gamegrader.generators.games.go.helpers.scoring import (
    Komi,
    KomiMistake,
    as_value,
    komi_slips,
    score_meaning,
)
from gamegrader.generators.games.go.helpers.search_tables import first_moves_table, nodes_table
from gamegrader.generators.games.go.helpers.short_searches import USUAL_BOARDS, ShortSearches
from gamegrader.generators.games.go.notation import score_notation, written
from gamegrader.generators.notation import Count, Notation, Rounded
from gamegrader.solvers.go.alpha_beta import LARGEST_AREA, Visit, count_search, full_window, trace_search
from gamegrader.solvers.go.rules import board_of

MOST_TRACED = 100
_PASS_FIRST = "Whether the pass is tried before the points, or after them."
_VARIES = "By default the board varies, since students on one board would often share a count."
_SECOND_PASS = "A second pass in a row is scored in place, and is no node."
_OTHER_ORDER = "Look again at when the pass is tried."
_FAIL_SOFT = (
    "The search is **fail-soft**: a node returns the best value among the moves that it tried, even if that "
    "is outside its window."
)

_Bound = Annotated[StrictInt, Field(ge=-400, le=400)]


class Mistake(NamedMistake):
    SIGN_SWAPPED = "The value from White's side."
    SCORED_TOO_SOON = "The score of the board as it stands."
    FAILED_HARD = "The edge of the window, for a value beyond it."
    WRONG_VALUE = "Any other value."
    ROOT_NOT_COUNTED = "One node too few."
    SECOND_PASS_COUNTED = "Counted each finished game as a node.", _SECOND_PASS
    OTHER_ORDER = "Tried the pass last in place of first, or first in place of last.", _OTHER_ORDER
    MISCOUNTED = "Any other count."


def _check_area(model: Any) -> Any:
    if (model.rows or 1) * (model.cols or 1) > LARGEST_AREA:
        raise ValueError(f"rows, cols: the board may have {LARGEST_AREA} points at most")
    return model


class GoSearchCost(ScoredGoGame):
    """Count the nodes that alpha-beta visits in a small Go position, and give the value that it finds.

    The root's window runs from the lowest score to the highest, unless the instance gives a `window`. A
    generated one does by default, since a short search with the full window nearly always ends with one
    player taking the whole board. The statement then says that the search is fail-soft; with the full window,
    fail-hard search gives the same answers.

    The board may have 16 points and the search 50,000,000 nodes: the empty 2×2 board takes 1,446 with the
    pass first, and 19,397,529 with it last. The solution lists every node of a search of up to 100, and
    otherwise the nodes below each first move.
    """

    name = "go.search-cost"
    title = "Cost of alpha-beta in Go"
    mistakes = Mistake.meanings() | KomiMistake.meanings()

    pass_first: StrictBool = Field(False, description=_PASS_FIRST)
    window: tuple[_Bound, _Bound] | None = Field(
        None, description="The root's α and β. By default, the lowest score and the highest."
    )

    class Options(Problem.Options):
        rows: int | None = Field(None, ge=1, le=3, examples=[2], description=f"{ROWS} {_VARIES}")
        cols: int | None = Field(None, ge=2, le=6, examples=[3], description=f"{COLS} {_VARIES}")
        pass_first: bool = Field(
            True, description=f"{_PASS_FIRST} With it last, few searches are short, so counts repeat."
        )
        max_nodes: int = Field(
            30, ge=12, le=MOST_TRACED, description="Each search visits from 40% to 100% of this many nodes."
        )
        narrow_window: bool = Field(
            True, description="Give each student their own root window. Otherwise the value is easy to guess."
        )
        komi: Komi = 0
        check_area = model_validator(mode="after")(_check_area)

    check_area = model_validator(mode="after")(_check_area)

    @field_validator("window")
    @classmethod
    def check_window(cls, window: tuple[int, int] | None) -> tuple[int, int] | None:
        if window and window[0] >= window[1]:
            raise ValueError("α must be less than β")
        return window

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        shapes = ((options.rows or rows, options.cols or cols) for rows, cols in USUAL_BOARDS)
        boards = [board_of(rows, cols) for rows, cols in shapes if rows * cols <= LARGEST_AREA]
        komi = as_value(options.komi)
        searches = ShortSearches(rng, options.pass_first, options.max_nodes, options.narrow_window, komi)
        if not (found := searches.one_on(boards)):
            return None
        fields = {"pass_first": options.pass_first, "komi": options.komi}
        return cls.on(found.board, moves=found.moves, window=found.window, **fields)

    def statement(self) -> Document:
        window = ", ".join(map(written, self.window or full_window(self.position))).replace("-", "−")
        points = "the legal points in row order (the top row first, each from the left)"
        first, last = f"**the pass first**, then {points}", f"{points}, and **the pass last**"
        order = first if self.pass_first else last
        return [
            *self.scored_introduction(),
            f"Search this position with alpha-beta, with no table. Each node tries {order}. Black maximises "
            f"the score and White minimises it. The root's window is (α, β) = ({window}), each node "
            "passes its current window to the child that it searches, and it skips its remaining moves as "
            "soon as **α ≥ β**. Superko looks at the whole game, the moves before the root included.",
            "The root is a node, and so is each position that the search moves to, by a stone or by a pass. "
            "The exception is a second pass in a row: the board is scored in place, and that is no node.",
            *([_FAIL_SOFT] if self.window else []),
        ]

    @part("value")
    def ask_value(self) -> Part[Any]:
        komi = self.position.komi
        notation: Notation[Any] = score_notation(self.board.area, komi)

        def refute(given: Rational | Rounded, key: Rational) -> Verdict:
            answer = f"The search returns {written(key)}."
            if slip := diagnose(given, komi_slips(key, komi), None):
                return slip.explained(answer)
            values = {Mistake.SIGN_SWAPPED: -key, Mistake.SCORED_TOO_SOON: Rational(self.position.score)}
            if self.window:
                values[Mistake.FAILED_HARD] = min(max(key, self.window[0]), self.window[1])
            mistake = diagnose(given, values, Mistake.WRONG_VALUE)
            return mistake(f"The search does not return {notation.write(given)}.", feedback=[answer])

        prompt = f"What value does the search return, as {score_meaning(komi)}?"
        mark = by_key(refute, working=self._every_node)
        return Part(prompt, notation, lambda: Rational(self._root.value), mark)

    @part("nodes", weight=4, title="Nodes visited")
    def ask_nodes(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            mistake = diagnose(given, self._mistaken_counts(key), Mistake.MISCOUNTED)
            hint = mistake.hint or f"The search does not visit {given} nodes."
            return mistake(hint, feedback=[f"{hint} The count is {int(key):,}."])

        mark = by_key(refute, working=self._every_node)
        return Part("How many nodes does it visit?", Count(), lambda: Rational(self._root.nodes), mark)

    def solution(self) -> Document:
        root, value = self._root, written(self._root.value)
        total = f"The value is **{value}**. With the root, the nodes number **{root.nodes:,}**."
        return [*(self._every_node() or first_moves_table(root)), total]

    def difficulty(self) -> int:
        """The nodes."""
        return self._root.nodes

    def canonical(self) -> object:
        """Komi changes the count only where the window does not move with it."""
        return self.model_dump(mode="json", exclude=set() if self.window else {"komi", "window"})

    def _traced(self, pass_first: bool) -> Visit:
        return trace_search(self.position, pass_first, MOST_TRACED, self.window)

    @cached_property
    def _trace(self) -> Visit | None:
        """Every visit of the search, unless there are too many to list."""
        return within_budget(lambda: self._traced(self.pass_first), None)

    @cached_property
    def _root(self) -> Visit:
        return self._trace or count_search(self.position, self.pass_first, window=self.window)

    def _mistaken_counts(self, nodes: int) -> Iterator[tuple[Mistake, int]]:
        if self._trace:
            yield Mistake.SECOND_PASS_COUNTED, len(list(self._trace.lines()))
        yield Mistake.ROOT_NOT_COUNTED, nodes - 1
        yield Mistake.OTHER_ORDER, self._traced(not self.pass_first).nodes

    def _every_node(self) -> Document:
        return nodes_table(self._trace) if self._trace else []
