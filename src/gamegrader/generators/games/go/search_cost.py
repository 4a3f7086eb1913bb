"""The problem type `go.search-cost`."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any, Self

from pydantic import Field, StrictBool, model_validator
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_key, diagnose, part, within_budget
from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.base import COLS, ROWS, GoGame
from gamegrader.generators.games.go.helpers.random_positions import moves_until, random_game
from gamegrader.generators.games.go.helpers.search_tables import first_moves_table, nodes_table
from gamegrader.generators.games.go.notation import Score
from gamegrader.generators.notation import Count
from gamegrader.solvers.go.alpha_beta import LARGEST_AREA, Visit, count_search, trace_search
from gamegrader.solvers.go.rules import Position, board_of

MOST_TRACED = 100
_MOST_LEGAL_POINTS = 2
"""With more than this at the root, a search is seldom short enough to be worth trying."""
_USUAL_BOARDS = (1, 6), (2, 3), (2, 4), (3, 3)
_PASS_FIRST = "Whether the pass is tried before the points, or after them."
_VARIES = "By default the board varies, since students on one board would often share a count."
_SECOND_PASS = "A second pass in a row is scored in place, and is no node."
_OTHER_ORDER = "Look again at when the pass is tried."


class Mistake(NamedMistake):
    SIGN_SWAPPED = "The value from White's side."
    SCORED_TOO_SOON = "The score of the board as it stands."
    WRONG_VALUE = "Any other value."
    ROOT_NOT_COUNTED = "One node too few."
    SECOND_PASS_COUNTED = "Counted each finished game as a node.", _SECOND_PASS
    OTHER_ORDER = "Tried the pass last in place of first, or first in place of last.", _OTHER_ORDER
    MISCOUNTED = "Any other count."


def _check_area(model: Any) -> Any:
    if (model.rows or 1) * (model.cols or 1) > LARGEST_AREA:
        raise ValueError(f"rows, cols: the board may have {LARGEST_AREA} points at most")
    return model


class GoSearchCost(GoGame):
    """Count the nodes that alpha-beta visits in a small Go position, and give the value that it finds.

    Fail-soft and fail-hard search give the same answers. The board may have 16 points and the search
    50,000,000 nodes: the empty 2×2 board takes 1,446 with the pass first, and 19,397,529 with it last.
    The solution lists every node of a search of up to 100, and otherwise the nodes below each first move.
    """

    name = "go.search-cost"
    title = "Cost of alpha-beta in Go"
    mistakes = Mistake.meanings()

    pass_first: StrictBool = Field(False, description=_PASS_FIRST)

    class Options(Problem.Options):
        rows: int | None = Field(None, ge=1, le=3, examples=[2], description=f"{ROWS} {_VARIES}")
        cols: int | None = Field(None, ge=2, le=6, examples=[3], description=f"{COLS} {_VARIES}")
        pass_first: bool = Field(
            True, description=f"{_PASS_FIRST} With it last, few searches are short, so counts repeat."
        )
        max_nodes: int = Field(
            30, ge=12, le=MOST_TRACED, description="Each search visits from 40% to 100% of this many nodes."
        )
        check_area = model_validator(mode="after")(_check_area)

    check_area = model_validator(mode="after")(_check_area)

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        rows, cols = rng.choice(_USUAL_BOARDS)
        board = board_of(options.rows or rows, options.cols or cols)
        if board.area > LARGEST_AREA:
            return None
        game = random_game(rng, board, board.area + 6, pass_chance=0.1)
        moves = moves_until(board, game, lambda position: _is_worth_counting(position, options))
        return cls.on(board, moves=moves, pass_first=options.pass_first) if moves else None

    def statement(self) -> Document:
        area = self.board.area
        points = "the legal points in row order (the top row first, each from the left)"
        first, last = f"**the pass first**, then {points}", f"{points}, and **the pass last**"
        order = first if self.pass_first else last
        return [
            *self.introduction(),
            f"Search this position with alpha-beta, with no table. Each node tries {order}. Black maximises "
            f"the score and White minimises it. The root's window is (α, β) = (−{area}, {area}), each node "
            "passes its current window to the child that it searches, and it skips its remaining moves as "
            "soon as **α ≥ β**. Superko looks at the whole game, the moves before the root included.",
            "The root is a node, and so is each position that the search moves to, by a stone or by a pass. "
            "The exception is a second pass in a row: the board is scored in place, and that is no node.",
        ]

    @part("value")
    def ask_value(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            values = {Mistake.SIGN_SWAPPED: -key, Mistake.SCORED_TOO_SOON: self.position.score}
            mistake = diagnose(given, values, Mistake.WRONG_VALUE)
            return mistake(f"The search does not return {given}.", feedback=[f"The search returns {key}."])

        prompt = "What value does the search return, as Black's area minus White's?"
        mark = by_key(refute, working=self._every_node)
        return Part(prompt, Score(area=self.board.area), lambda: Rational(self._root.value), mark)

    @part("nodes", weight=4, title="Nodes visited")
    def ask_nodes(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            mistake = diagnose(given, self._mistaken_counts(key), Mistake.MISCOUNTED)
            hint = mistake.hint or f"The search does not visit {given} nodes."
            return mistake(hint, feedback=[f"{hint} The count is {int(key):,}."])

        mark = by_key(refute, working=self._every_node)
        return Part("How many nodes does it visit?", Count(), lambda: Rational(self._root.nodes), mark)

    def solution(self) -> Document:
        root = self._root
        total = f"The value is **{root.value}**. With the root, the nodes number **{root.nodes:,}**."
        return [*(self._every_node() or first_moves_table(root)), total]

    def difficulty(self) -> int:
        """The nodes."""
        return self._root.nodes

    @cached_property
    def _trace(self) -> Visit | None:
        """Every visit of the search, unless there are too many to list."""
        return within_budget(lambda: trace_search(self.position, self.pass_first, MOST_TRACED), None)

    @cached_property
    def _root(self) -> Visit:
        return self._trace or count_search(self.position, self.pass_first)

    def _mistaken_counts(self, nodes: int) -> Iterator[tuple[Mistake, int]]:
        if self._trace:
            yield Mistake.SECOND_PASS_COUNTED, len(list(self._trace.lines()))
        yield Mistake.ROOT_NOT_COUNTED, nodes - 1
        yield Mistake.OTHER_ORDER, trace_search(self.position, not self.pass_first, MOST_TRACED).nodes

    def _every_node(self) -> Document:
        return nodes_table(self._trace) if self._trace else []


def _is_worth_counting(position: Position, options: GoSearchCost.Options) -> bool:
    """Whether the game is well under way, and its search has the right size, branches and prunes."""
    moves = len(position.history) - 1
    if 2 * moves <= position.board.area or not 0 < len(position.legal_points()) <= _MOST_LEGAL_POINTS:
        return False
    root = within_budget(lambda: trace_search(position, options.pass_first, options.max_nodes), None)
    if not root or len(root.children) < 2 or 5 * root.nodes <= 2 * options.max_nodes:
        return False
    return any(visit.skipped for _, visit in root.lines())
