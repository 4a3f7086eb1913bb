"""The exact value of a Go position, on a board of up to nine points."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import Any

from gamegrader.solvers import OverBudget
from gamegrader.solvers.compiling import compiled
from gamegrader.solvers.go.rules import (
    PASS,
    Board,
    Move,
    Player,
    Position,
    Stones,
    Value,
    each,
    for_player,
    legal_moves,
)

MOST_POINTS = 9
NODE_BUDGET = 100_000_000
_DEPTH_TO_A_RECENT_BOARD = 4
_LONGEST_FIGHT = 8
_FEWEST_FAILURES, _MOST_FAILURES = 1 << 12, 1 << 20


class Search:
    """Solves positions on one board, from Black's side. Its memory and its budget last across calls."""

    def __init__(self, board: Board, budget: int = NODE_BUDGET) -> None:
        # The kernels bring in numpy, which a process that never searches should not wait for.
        from gamegrader.solvers.go.kernels import bounds, graph

        if board.area > MOST_POINTS:
            raise OverBudget(f"the search takes boards of up to {MOST_POINTS} points")
        self.board, self.budget, self.nodes = board, budget, 0
        self._bounds, self._graph = bounds, graph.graph_of(board.rows, board.cols)
        self._failures = bounds.new_failures(_FEWEST_FAILURES)
        self._memories: dict[tuple[Player, int], Any] = {}
        self._searches = 0

    def secures(self, position: Position, player: Player, value: Value) -> bool:
        """Whether the player can end the game with that score, or one that suits them better.

        Either they can prove it or the opponent can prove otherwise, so both try, with equal effort.
        """
        if position.is_over:
            return for_player(player, position.score - value) >= 0
        # The kernel knows no komi: its goal is the least lead on the board that is enough.
        goal = ceil(for_player(player, value + position.komi))
        if goal <= -self.board.area:
            return True
        attempts = {player: self._deepen(position, player, goal)}
        attempts[player.opponent] = self._deepen(position, player.opponent, 1 - goal)
        effort = dict.fromkeys(attempts, 0)
        while effort:
            prover, before = min(effort, key=effort.__getitem__), self.nodes
            if is_proved := next(attempts[prover], None):
                return prover is player
            effort[prover] += self.nodes - before
            if is_proved is None:
                del effort[prover]
        raise OverBudget(f"the search needs lines of more than {self._bounds.DEEPEST} moves")

    def value(self, position: Position) -> Value:
        # One side usually takes the whole board, and that is quick to prove.
        for player in (position.to_move, position.to_move.opponent):
            if self.secures(position, player, everything := position.best_score(player)):
                return everything
        least, most = 1 - self.board.area, self.board.area - 1
        while least < most:
            middle = (least + most + 1) // 2
            if self.secures(position, Player.BLACK, middle - position.komi):
                least = middle
            else:
                most = middle - 1
        return least - position.komi

    def keeps(self, position: Position, move: Move, value: Value) -> bool:
        """Whether the player to move still secures the value after this move."""
        return self.secures(position.play(move), position.to_move, value)

    def best_moves(self, position: Position, value: Value) -> list[Move]:
        return [move for move in legal_moves(position) if self.keeps(position, move, value)]

    def best_play(self, position: Position, value: Value) -> Iterator[Move]:
        """Best moves to the end of the game. They are natural ones, and a lost fight is not dragged out."""
        start = len(position.history)
        while not position.is_over:
            promise = {point: _promise(position, point) for point in position.legal_points()}
            is_settled = position.score == value or len(position.history) - start >= _LONGEST_FIGHT
            moves = sorted(promise, key=promise.__getitem__, reverse=True)
            moves.insert(0 if is_settled else sum(worth > 0 for worth in promise.values()), PASS)
            move = next(move for move in moves if self.keeps(position, move, value))
            yield move
            position = position.play(move)

    def best_line(self, position: Position, value: Value) -> list[Move]:
        return list(self.best_play(position, value))

    def solve(self, position: Position) -> tuple[Value, list[Move]]:
        """The value, and a line of best play."""
        value = self.value(position)
        return value, self.best_line(position, value)

    def _deepen(self, position: Position, prover: Player, goal: int) -> Iterator[bool]:
        """Whether there is a proof, at each depth in turn."""
        bounds, graph = self._bounds, self._graph
        if (prover, goal) not in self._memories:
            self._memories[prover, goal] = bounds.new_memory(graph, int(prover), goal)
        memory, history = self._memories[prover, goal], [_code(self.board, s) for s in position.history]
        self._searches += 1
        line = bounds.new_line(graph, memory, history, position.to_move, position.passes, self._searches)
        for depth in range(2, bounds.DEEPEST + 1, 2):
            # The table starts small, since most searches are.
            if len(self._failures) < min(self.nodes, _MOST_FAILURES):
                self._failures = bounds.new_failures(4 * len(self._failures))
            limits = bounds.Limits(depth, depth // _DEPTH_TO_A_RECENT_BOARD, self.budget - self.nodes)
            result, nodes = compiled(bounds.prove)(graph, memory, line, self._failures, limits)
            self.nodes += nodes
            if result == bounds.OPEN:
                raise OverBudget(f"the search needs more than {self.budget:,} positions")
            yield result == bounds.PROVED


@cache
def _digits(board: Board, points: int) -> int:
    return sum(3**place for place, point in enumerate(each(board.points)) if point & points)


def _code(board: Board, stones: Stones) -> int:
    return _digits(board, stones[Player.BLACK]) + 2 * _digits(board, stones[Player.WHITE])


def _promise(position: Position, point: Move) -> int:
    """A guess at how good a stone is: above 0 for one that captures, or that cannot be captured at once."""
    board, after = position.board, position.play(point)
    liberties = board.around(board.flood(point, after.stones[position.to_move])) & after.empty
    return 3 * position.captures(point).bit_count() + liberties.bit_count() - 1
