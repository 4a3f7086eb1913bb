from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, field_validator

from gamegrader.generators import FOLLOW_THROUGH, Part, Problem, Verdict, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex import book_games, book_marking
from gamegrader.generators.games.hex.book_file import book_text, read_book
from gamegrader.generators.games.hex.book_pages import HOW_TO_READ
from gamegrader.generators.games.hex.book_position import BookProblem, BookText, interleaved, opening
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, HexProblem
from gamegrader.generators.notation import Cell, GameLine, ListOf
from gamegrader.solvers import FaultyInstance, OverBudget
from gamegrader.solvers.hex.books import BookFault, Follower, Step
from gamegrader.solvers.hex.quickest import quickest_game

DRAW_BUDGET = 1_500
LINES_A_BOOK = 30

Names = tuple[str, ...]


class _Start(HexProblem):
    """A position alone, before it has a book."""

    def statement(self) -> Document:
        return [self.figure()]

    def solution(self) -> Document:
        return []


class HexFollowStrategy(BookProblem):
    """Follow a strategy book for Black, then find the quickest and the longest ways to end the game.

    By default the solver writes and verifies a book for each student's own position. To use Jing Yang's 9×9
    book or another in [its format](strategy-books.md), set `book = { file = "NAME" }`. A game is issued only
    if the patterns that remain win against every line. Each reply earns its share of the marks, up to the
    first wrong one. Any quickest finish is right, also from the student's own replies. Any longest game is
    right, whole or as White's moves alone, and a shorter one by the book earns half.
    """

    name = "hex.follow-strategy"
    mistakes = book_marking.MISTAKES

    class Options(Problem.Options):
        size: int = Field(6, ge=5, le=7, description=f"{SIDE} A book from a file has its own.")
        moves: int | None = Field(
            None, ge=1, le=12, description="White's moves: by default 3, or 6 with `book`.", examples=[4]
        )
        book: BookText | None = Field(
            None, description="A book for the centre opening.", examples=[{"file": "book.txt"}]
        )

        @field_validator("book")
        @classmethod
        def check_size(cls, text: str | None) -> str | None:
            if text and not 2 <= (read_book(text).size or 0) <= LARGEST_BOARD:
                raise ValueError(f"the book needs a line such as #BOARDSIZE 9, from 2 to {LARGEST_BOARD}")
            return text

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        if options.book:
            size, book = read_book(options.book)
            start: _Start | None = _Start(**opening(size or 0), to_move="white")
        else:
            start = _Start.scattered(rng, options.size, 2 * rng.randint(1, 2) + 4 * (options.size - 5) - 1)
            book = (start and book_games.own_book(start.position)) or {}
        if not (start and book):
            return None
        follower, count = Follower(start.board, book), options.moves or (6 if options.book else 3)
        lines = (cls._against(rng, start, follower, count, bool(options.book)) for _ in range(LINES_A_BOOK))
        return next(filter(None, lines), None)

    @classmethod
    def _against(cls, rng: Random, start: _Start, follower: Follower, count: int, cut: bool) -> Self | None:
        black, empty = start.cells(start.black), start.position.empty
        with suppress(BookFault, OverBudget):
            moves = book_games.random_moves(rng, follower, black, empty, count)
            steps = list(book_games.played(follower, follower.start(black, empty, moves[0]), moves))
            # With only pairs left, every game by the book is a longest one.
            if follower.is_won(end := steps[-1].after) or all(len(p.cells) <= 2 for p in end.active):
                return None
            follower.longest(end, DRAW_BUDGET)
            book = book_text(start.size, book_games.needed(follower, steps) if cut else follower.book)
            problem = cls(**start.model_dump(), book=book, moves=tuple(map(start.name_of, moves)))
            is_telling = 2 < len(quickest_game(problem.after(problem.replies))) < len(problem._longest)
            return problem if is_telling and problem.pages.is_enough else None
        return None

    def statement(self) -> Document:
        left_out = "" if self.pages.is_enough else " The rest is in the book itself."
        table = self.pages.markdown()
        gaps = f" This game does not need what is shown as “…”.{left_out}" if "…" in table else ""
        return [
            self.rules(),
            self.figure(),
            HOW_TO_READ + gaps,
            table,
            f"White plays **{', '.join(self.moves)}**, in that order, and Black answers each from the book.",
        ]

    @part("replies", weight=2)
    def ask_replies(self) -> Part[Names]:
        def mark(given: Names, key: Names) -> Verdict:
            return book_marking.replies(self, book_marking.replies_in(self, given))

        prompt = f"List Black's {len(self.moves)} replies." if self.moves[1:] else "Give Black's reply."
        return Part(prompt, ListOf(self._line.item), lambda: self._names(self.replies), mark)

    @part("quickest")
    def ask_quickest(self) -> Part[Names]:
        def mark(given: Names, key: Names, replies: Names | None) -> Verdict:
            line, own = book_marking.rest_in(self, given), book_marking.replies_in(self, replies or ())
            verdict = book_marking.quickest(self, self.replies, line)
            if not verdict.score and book_marking.is_playable(self, own):
                return FOLLOW_THROUGH if book_marking.quickest(self, own, line).score else verdict
            return verdict

        prompt = (
            "After those replies both sides play freely, without the book, and either may win. "
            "List the further moves of a quickest finish, White's first."
        )
        return Part(
            prompt,
            self._line,
            lambda: self._names(quickest_game(self.after(self.replies))),
            mark,
            follows=("replies",),
        )

    @part("longest", weight=2)
    def ask_longest(self) -> Part[Names]:
        def mark(given: Names, key: Names) -> Verdict:
            return book_marking.longest(self, book_marking.rest_in(self, given), len(key))

        prompt = (
            "Suppose instead that after those replies Black keeps to the book until the borders are joined, "
            "and White delays that as long as possible. List the further moves of such a game, both sides', "
            "White's first."
        )
        return Part(prompt, self._line, lambda: self._names(self._longest), mark)

    def solution(self) -> Document:
        before = interleaved(self.in_order(self.moves), self.replies)
        quickest = quickest_game(self.after(self.replies))
        winner, stones = ("Black", "White")[len(quickest) % 2], (len(quickest) + 1) // 2
        steps: Document = [
            self._table(self.moves, self.steps),
            self.figure(before),
            f"For a quick finish, count the stones that each side still needs. {winner} gets there first, "
            f"with {stones}, while the other side plays out of the way: {self._text(quickest)}.",
            self.figure(before + quickest),
        ]
        with suppress(OverBudget):
            white = self._longest[::2]
            return [
                *steps,
                "For a long game, White picks in each pattern the branch that costs Black the most stones, "
                "and leaves till last a pattern without which Black cannot join: "
                f"{self._text(self._longest)}.",
                self._table(self._names(white), list(book_games.played(self.follower, self.game, white))),
                self.figure(before + self._longest),
            ]
        return steps

    def difficulty(self) -> int:
        """The replies to look up, to the end of the longest game."""
        with suppress(OverBudget):
            return len(self.moves) + len(self._longest) // 2
        return len(self.moves)

    @property
    def _line(self) -> GameLine:
        return GameLine(Cell(self.size, self.size), first="white")

    @cached_property
    def _longest(self) -> list[int]:
        try:
            white = list(self.follower.longest(self.game))
        except BookFault as fault:
            raise FaultyInstance(f"the book is faulty from here on: {fault}") from None
        return interleaved(
            white, [s.branch.reply for s in book_games.played(self.follower, self.game, white)]
        )

    def _names(self, cells: Sequence[int]) -> Names:
        return tuple(map(self.name_of, cells))

    def _text(self, cells: Sequence[int]) -> str:
        return ", ".join(self._names(cells))

    def _table(self, moves: Names, steps: Sequence[Step]) -> Table:
        return Table(
            header=["White", "Pattern", "Reply", "The list is then"],
            rows=[
                [move, self.pages.name(pattern), self.name_of(branch.reply), self.pages.names(after.active)]
                for move, (pattern, branch, after) in zip(moves, steps, strict=True)
            ],
        )
