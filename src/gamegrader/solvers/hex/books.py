"""Strategy books for Black: patterns that break into smaller ones as White plays in them.

The scheme is that of Yang, Liao and Pawlak, "On a decomposition method for finding winning strategy in Hex
game" (2001). A pattern numbers its own cells from 1, so one can be used in many places.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each, union
from gamegrader.solvers.hex.board import Board

STATE_BUDGET = 100_000

_RUNS_OUT = "it runs out before Black has won"


class Pattern(NamedTuple):
    """A pattern in use. Its cells are numbers of its parent's in a book, and bitboards once it is placed."""

    number: int
    cells: tuple[int, ...]


class Branch(NamedTuple):
    white: tuple[int, ...]
    reply: int
    patterns: tuple[Pattern, ...]


Book = Mapping[int, tuple[Branch, ...]]


class Game(NamedTuple):
    """A game played from a book, with White to move."""

    black: Cells
    empty: Cells
    active: tuple[Pattern, ...]


class Step(NamedTuple):
    pattern: Pattern
    branch: Branch
    after: Game


class BookFault(ValueError):
    """The book is malformed, or does not win."""


class BookPlayer:
    """Plays Black's moves from a book, and verifies that they win."""

    def __init__(self, board: Board, book: Book) -> None:
        self.board, self.book = board, book
        self._placed: dict[Pattern, tuple[Branch, ...]] = {}
        self._domains: dict[Pattern, Cells] = {}

    def branches(self, pattern: Pattern) -> tuple[Branch, ...]:
        """The branches of a placed pattern, in cells of the board."""
        if pattern not in self._placed:
            if not self.book.get(pattern.number):
                raise BookFault(f"pattern {pattern.number} is missing or has no branch")
            cell = (0, *pattern.cells).__getitem__
            try:
                self._placed[pattern] = tuple(
                    Branch(
                        tuple(map(cell, white)),
                        cell(reply),
                        tuple(Pattern(number, tuple(map(cell, cells))) for number, cells in patterns),
                    )
                    for white, reply, patterns in self.book[pattern.number]
                )
            except IndexError:
                raise BookFault(f"pattern {pattern.number} is given too few cells") from None
        return self._placed[pattern]

    def domain(self, pattern: Pattern) -> Cells:
        if pattern not in self._domains:
            self._domains[pattern] = union(union(branch.white) for branch in self.branches(pattern))
        return self._domains[pattern]

    def start(self, black: Cells, empty: Cells, opening: Cell) -> Game:
        """Pattern 1 is the empty cells in row order, turned 180° if that is how it covers White's opening."""
        upright = Pattern(1, tuple(each(empty)))
        turned = Pattern(1, upright.cells[::-1])
        is_turned = not opening & self.domain(upright) and all(self._turned(c) == c for c in (black, empty))
        return Game(black, empty, (turned if is_turned and opening & self.domain(turned) else upright,))

    def answer(self, game: Game, move: Cell) -> Step:
        if not game.active:
            raise BookFault(_RUNS_OUT)
        entered = ((p, b) for p in game.active for b in self.branches(p) if move in b.white)
        pattern, branch = next(entered, (game.active[-1], self.branches(game.active[-1])[0]))
        if not branch.reply & game.empty & ~move:
            raise BookFault(f"pattern {pattern.number} plays on a cell that has a stone")
        active = (*(other for other in game.active if other != pattern), *branch.patterns)
        after = Game(game.black | branch.reply, game.empty & ~move & ~branch.reply, active)
        return Step(pattern, branch, after)

    def play(self, game: Game, moves: Iterable[Cell]) -> Iterator[Step]:
        """Answers White's moves in turn, until one is on a stone or Black has won."""
        for move in moves:
            if not move & game.empty or self.is_won(game):
                return
            yield (step := self.answer(game, move))
            game = step.after

    def is_won(self, game: Game) -> bool:
        return self.board.joins(Player.BLACK, game.black)

    def reachable(self, patterns: Iterable[Pattern]) -> Iterator[Pattern]:
        """These patterns and all that can follow them, breadth first. A faulty book may give very many."""
        waiting = list(seen := dict.fromkeys(patterns))
        for pattern in waiting:
            yield pattern
            for inner in (inner for branch in self.branches(pattern) for inner in branch.patterns):
                if inner not in seen:
                    seen[inner] = None
                    waiting.append(inner)

    def verify(self, game: Game, budget: int = STATE_BUDGET) -> None:
        """Proves that the book wins from here.

        Patterns that lie apart are separate games, so it is enough that Black has joined the borders however
        each of them ends.
        """
        endings: dict[Pattern, set[Cells]] = {}

        def together(stones: Cells, patterns: Iterable[Pattern]) -> set[Cells]:
            results = {stones}
            for pattern in patterns:
                if pattern not in endings:
                    self._check(pattern)
                    each_way = (together(b.reply, b.patterns) for b in self.branches(pattern))
                    endings[pattern] = set[Cells]().union(*each_way)
                if len(results) * len(endings[pattern]) + len(endings) > budget:
                    raise OverBudget(f"the book can end in more than {budget:,} ways")
                results = {before | added for before in results for added in endings[pattern]}
            return results

        self._check_apart(game.active, game.empty, "the patterns that remain")
        if not all(self.board.joins(Player.BLACK, black) for black in together(game.black, game.active)):
            raise BookFault(_RUNS_OUT)

    def longest(self, game: Game, budget: int = STATE_BUDGET) -> tuple[Cell, ...]:
        """White's moves in a longest game.

        In a verified book all moves of one branch do the same, a move outside the patterns does what some
        branch does, and the order of the patterns does not matter.
        """
        self.verify(game, budget)
        lines: dict[tuple[Cells, frozenset[Pattern]], tuple[Cell, ...]] = {}

        @cache
        def most_replies(branch: Branch) -> int:
            return 1 + sum(max(map(most_replies, self.branches(pattern))) for pattern in branch.patterns)

        def line(black: Cells, active: frozenset[Pattern]) -> tuple[Cell, ...]:
            if (black, active) in lines or self.board.joins(Player.BLACK, black):
                return lines.get((black, active), ())
            if len(lines) >= budget:
                raise OverBudget(f"the book leaves more than {budget:,} positions to play out")
            most = {pattern: max(map(most_replies, self.branches(pattern))) for pattern in sorted(active)}
            best: tuple[Cell, ...] = ()
            options = [(most[p] - most_replies(b), p, b) for p in most for b in self.branches(p)]
            for wasted, pattern, (white, reply, patterns) in sorted(options):
                if len(best) < sum(most.values()) - wasted:
                    rest = line(black | reply, active.difference([pattern]).union(patterns))
                    best = max(best, (white[0], *rest), key=len)
            lines[black, active] = best
            return best

        return line(game.black, frozenset(game.active))

    def _check(self, pattern: Pattern) -> None:
        if sum(len(branch.white) for branch in self.branches(pattern)) != self.domain(pattern).bit_count():
            raise BookFault(f"pattern {pattern.number} has a cell in two branches")
        for white, reply, patterns in self.branches(pattern):
            if not reply & (room := self.domain(pattern) & ~union(white)):
                raise BookFault(f"pattern {pattern.number} plays on a cell that may have a stone")
            self._check_apart(patterns, room & ~reply, f"the sub-patterns of pattern {pattern.number}")

    def _check_apart(self, patterns: Iterable[Pattern], room: Cells, name: str) -> None:
        for cells in map(self.domain, patterns):
            if cells & ~room:
                raise BookFault(f"{name} overlap, or use a cell that may have a stone")
            room &= ~cells

    def _turned(self, cells: Cells) -> Cells:
        last = self.board.size - 1
        return sum(self.board.cell(last - row, last - col) for row, col in map(self.board.place, each(cells)))
