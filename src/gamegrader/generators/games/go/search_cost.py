from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, StrictBool, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, GoGame, move_named, random_game
from gamegrader.generators.games.go.helpers.search_tables import every_node, first_moves
from gamegrader.generators.games.go.notation import Score
from gamegrader.generators.notation import Count
from gamegrader.solvers import OverBudget
from gamegrader.solvers.go.alpha_beta import LARGEST_AREA, Visit, counted, traced
from gamegrader.solvers.go.rules import Position, board_of

MOST_TRACED = 100
MOST_OPEN = 2
"""With more legal points than this at the root, a search is seldom short enough to be worth trying."""
PASS_FIRST = "Whether the pass is tried before the points, or after them."
_BOARDS = (1, 6), (2, 3), (2, 4), (3, 3)
_VARIES = "By default the board varies, since on any one a few counts are common."
_HINTS = {
    "second-pass-counted": "A second pass in a row is scored in place, and is no node.",
    "other-order": "Look again at when the pass is tried.",
}


class GoSearchCost(GoGame):
    """Count the nodes that alpha-beta visits in a small Go position, and give the value that it finds.

    Fail-soft and fail-hard search give the same answers. The board may have 16 points and the search
    50,000,000 nodes: the empty 2×2 board takes 1,446 with the pass first, and 19,397,529 with it last.
    The solution lists every node of a search of up to 100, and otherwise the nodes below each first move.
    """

    name = "go.search-cost"
    mistakes = {
        "sign-swapped": "The value from White's side.",
        "scored-too-soon": "The score of the board as it stands.",
        "wrong-value": "Any other value.",
        "root-not-counted": "One node too few.",
        "second-pass-counted": "Counted each finished game as a node.",
        "other-order": "Tried the pass last in place of first, or first in place of last.",
        "miscounted": "Any other count.",
    }

    pass_first: StrictBool = Field(False, description=PASS_FIRST)

    class Options(Problem.Options):
        rows: int | None = Field(None, ge=1, le=3, examples=[2], description=f"{ROWS} {_VARIES}")
        cols: int | None = Field(None, ge=2, le=6, examples=[3], description=f"{COLS} {_VARIES}")
        pass_first: bool = Field(
            True, description=f"{PASS_FIRST} Few searches are short with it last, so their counts repeat."
        )
        max_nodes: int = Field(
            30,
            ge=12,
            le=MOST_TRACED,
            description="The most nodes. A search has over two fifths as many.",
        )

        @model_validator(mode="after")
        def check_area(self) -> Self:
            _check_area((self.rows or 1) * (self.cols or 1))
            return self

    @model_validator(mode="after")
    def check_area(self) -> Self:
        _check_area(self.board.area)
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        rows, cols = rng.choice(_BOARDS)
        board = board_of(options.rows or rows, options.cols or cols)
        if board.area > LARGEST_AREA:
            return None
        position, moves = Position(board), random_game(rng, board, board.area + 6, pass_chance=0.1)
        for length, name in enumerate(moves, 1):
            position = position.play(move_named(board, name))
            if 2 * length > board.area and _is_worth_counting(
                position, options.pass_first, options.max_nodes
            ):
                return cls(
                    rows=board.rows, cols=board.cols, moves=moves[:length], pass_first=options.pass_first
                )
        return None

    def statement(self) -> Document:
        points, area = (
            "the legal points in row order (the top row first, each from the left)",
            self.board.area,
        )
        order = (
            f"**the pass first**, then {points}" if self.pass_first else f"{points}, and **the pass last**"
        )
        return [
            *self.setting(),
            f"Search this position with alpha-beta, with no table. Each node tries {order}. Black maximises "
            f"the score and White minimises it. The root's window is (α, β) = (−{area}, {area}), each node "
            "passes its current window to the child that it searches, and it skips its remaining moves as "
            "soon as **α ≥ β**. Superko looks at the whole game, the moves before the root included.",
            "The root is a node, and so is each position that the search moves to, by a stone or by a pass. "
            "The exception is a second pass in a row: the board is scored in place, and that is no node.",
        ]

    @part("value")
    def ask_value(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            code = {self.position.score: "scored-too-soon", int(-key): "sign-swapped"}.get(
                given, "wrong-value"
            )
            feedback = [f"The search returns {key}.", *self._steps()]
            return wrong(code, f"The search does not return {given}.", feedback=feedback)

        prompt = "What value does the search return, as Black's area minus White's?"
        return Part(prompt, Score(area=self.board.area), lambda: Rational(self._root.value), mark)

    @part("nodes", weight=4)
    def ask_nodes(self) -> Part[Rational]:
        def mark(given: Rational, key: Rational) -> Verdict:
            if given == key:
                return RIGHT
            code = self._miscount(given, key)
            hint = _HINTS.get(code, f"The search does not visit {given} nodes.")
            return wrong(code, hint, feedback=[f"{hint} The count is {int(key):,}.", *self._steps()])

        return Part("How many nodes does it visit?", Count(), lambda: Rational(self._root.nodes), mark)

    def solution(self) -> Document:
        root = self._root
        total = f"The value is **{root.value}**. With the root, the nodes number **{root.nodes:,}**."
        return [*(self._steps() or first_moves(root)), total]

    def difficulty(self) -> int:
        """The nodes."""
        return self._root.nodes

    @cached_property
    def _trace(self) -> Visit | None:
        return self._traced(self.pass_first)

    @cached_property
    def _root(self) -> Visit:
        return self._trace or counted(self.position, self.pass_first)

    def _traced(self, pass_first: bool) -> Visit | None:
        with suppress(OverBudget):
            return traced(self.position, pass_first, MOST_TRACED)
        return None

    def _miscount(self, given: Rational, key: Rational) -> str:
        if self._trace and given == len(list(self._trace.lines())):
            return "second-pass-counted"
        if given == key - 1:
            return "root-not-counted"
        other = self._traced(not self.pass_first)
        return "other-order" if other and given == other.nodes else "miscounted"

    def _steps(self) -> Document:
        """Nothing, for a search too long to list."""
        return every_node(self._trace) if self._trace else []


def _check_area(area: int) -> None:
    if area > LARGEST_AREA:
        raise ValueError(f"rows, cols: the board may have {LARGEST_AREA} points at most")


def _is_worth_counting(position: Position, pass_first: bool, max_nodes: int) -> bool:
    """The search is of the right length, tries more than one move, and prunes."""
    if 0 < len(position.legal_points()) <= MOST_OPEN:
        with suppress(OverBudget):
            root = traced(position, pass_first, max_nodes)
            prunes = any(visit.skipped for _, visit in root.lines())
            return prunes and len(root.children) > 1 and 5 * root.nodes > 2 * max_nodes
    return False
