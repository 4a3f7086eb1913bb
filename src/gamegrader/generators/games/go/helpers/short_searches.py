"""Positions whose alpha-beta search is short enough to count by hand, and whose answers vary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor
from random import Random
from typing import NamedTuple

from gamegrader.generators import within_budget
from gamegrader.generators.games.go.helpers.moves import move_named
from gamegrader.generators.games.go.helpers.random_positions import random_game
from gamegrader.solvers.go.alpha_beta import Visit, full_window, trace_search
from gamegrader.solvers.go.rules import Board, Position, Value

USUAL_BOARDS = (1, 5), (1, 6), (2, 3), (3, 2), (2, 4), (3, 3)
_GAMES_A_BOARD = 6
_OBVIOUS_VALUES_KEPT = 0.35
_MOST_LEGAL_POINTS = 2
"""With more than this at the root, a search is seldom short enough to be worth trying."""


class ShortSearch(NamedTuple):
    board: Board
    moves: tuple[str, ...]
    window: tuple[int, int] | None
    nodes: int


@dataclass(frozen=True)
class ShortSearches:
    rng: Random
    pass_first: bool
    max_nodes: int
    narrow_window: bool
    komi: Value

    def one_on(self, boards: Sequence[Board]) -> ShortSearch | None:
        """A few counts and one board would be most of what is found, so the rarer ones are preferred."""
        found = [search for board in list(boards) * _GAMES_A_BOARD for search in self._in_a_game(board)]
        by_count, by_board = Counter(s.nodes for s in found), Counter(s.board for s in found)
        weights = [1 / (by_count[search.nodes] ** 3 * by_board[search.board]) for search in found]
        return self.rng.choices(found, weights)[0] if found else None

    def _in_a_game(self, board: Board) -> Iterator[ShortSearch]:
        position = Position(board, komi=self.komi)
        game = random_game(self.rng, board, board.area + 6, pass_chance=0.1)
        for length, name in enumerate(game, 1):
            position = position.play(move_named(board, name))
            if 2 * length > board.area and 0 < len(position.legal_points()) <= _MOST_LEGAL_POINTS:
                window = self._window(position)
                if (root := self._trace(position, window)) and self._is_worth_counting(root):
                    yield ShortSearch(board, game[:length], window, root.nodes)

    def _window(self, position: Position) -> tuple[int, int] | None:
        if not self.narrow_window:
            return None
        least, most = map(floor, full_window(position))
        alpha, beta = sorted(self.rng.sample(range(least + 1, most), 2))
        return alpha, beta

    def _trace(self, position: Position, window: tuple[int, int] | None) -> Visit | None:
        return within_budget(lambda: trace_search(position, self.pass_first, self.max_nodes, window), None)

    def _is_worth_counting(self, root: Visit) -> bool:
        """Whether it has the right size, branches and prunes, and a value that takes some finding."""
        if len(root.children) < 2 or 5 * root.nodes <= 2 * self.max_nodes:
            return False
        is_obvious = root.value in (*root.window, *full_window(root.position), root.position.score)
        if is_obvious and self.rng.random() > _OBVIOUS_VALUES_KEPT:
            return False
        return any(visit.skipped for _, visit in root.lines())
