"""The problem type `hex.follow-strategy`."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Self

from pydantic import Field, field_validator

from gamegrader.generators import Part, Problem, part, until_over_budget, within_budget
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.hex.books.file_format import read_book
from gamegrader.generators.games.hex.books.problem import BookProblem, BookText, opening
from gamegrader.generators.games.hex.books.table import HOW_TO_READ
from gamegrader.generators.games.hex.generation.follow_strategy import draw_game, short_book
from gamegrader.generators.games.hex.marking import follow_strategy as marking
from gamegrader.generators.games.hex.notation import Finish, Replies
from gamegrader.generators.games.hex.position import LARGEST_BOARD, SIDE, HexPosition
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.books import Step

Names = tuple[str, ...]


class HexFollowStrategy(BookProblem):
    """Follow a strategy book for Black, then find the quickest and the longest ways to end the game.

    By default the solver writes and verifies a book for each student's own position. To use Jing Yang's 9×9
    book or another in [its format](strategy-books.md), set `book = { file = "NAME" }`. A game is issued only
    if the patterns that remain win against every line of play.

    Each reply earns its share of the marks, up to the first wrong one. Any quickest finish is right, whether
    it starts from the book's replies or from the student's own. Any longest game is right, given as both
    sides' moves or as White's alone. A shorter game that follows the book earns half.
    """

    name = "hex.follow-strategy"
    title = "Follow a Hex strategy book"
    mistakes = marking.Mistake.meanings()

    class Options(Problem.Options):
        size: int = Field(6, ge=5, le=7, description=f"{SIDE} A book from a file sets it instead.")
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
            centre = HexPosition(**opening(size or 0), to_move="white")
            return draw_game(cls, rng, centre, book, options.moves or 6, abridge=True)
        start = HexPosition.scattered(rng, options.size, 2 * rng.randint(1, 2) + 4 * (options.size - 5) - 1)
        written = short_book(start) if start else None
        return draw_game(cls, rng, start, written, options.moves or 3) if start and written else None

    def statement(self) -> Document:
        left_out = "" if self.table.is_enough else " The rest is in the book itself."
        table = self.table.markdown()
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
        prompt = f"List Black's {len(self.moves)} replies." if self.moves[1:] else "Give Black's reply."
        mark = partial(marking.mark_replies, self)
        replies = Replies(self.cell_notation, moves=self.moves)
        return Part(prompt, replies, lambda: self.names(self.replies), mark)

    @part("quickest", title="Quickest ending")
    def ask_quickest(self) -> Part[Names]:
        return Part(
            "After those replies both sides play freely, without the book, and either may win. "
            "List the further moves of a quickest finish, White's first.",
            Finish(self.cell_notation, first="white", moves=self.moves),
            lambda: self.names(self.quickest_finish),
            partial(marking.mark_quickest, self),
            follows=("replies",),
            follow_through=partial(marking.is_quickest_after, self),
        )

    @part("longest", weight=2, title="Longest ending")
    def ask_longest(self) -> Part[Names]:
        return Part(
            "Suppose instead that after those replies Black keeps to the book until the borders are joined, "
            "and White delays that as long as possible. List the further moves of such a game, both sides', "
            "White's first.",
            Finish(self.cell_notation, first="white", moves=self.moves),
            lambda: self.names(self.longest_finish),
            partial(marking.mark_longest, self),
        )

    @until_over_budget()
    def solution(self) -> Iterator[Block]:
        before, quickest = self.history(self.replies), self.quickest_finish
        winner, stones = ("Black", "White")[len(quickest) % 2], (len(quickest) + 1) // 2
        yield self._trace(self.line(self.moves), self.steps)
        yield self.figure(before)
        yield (
            f"For a quick finish, count the stones that each side still needs. {winner} gets there first, "
            f"with {stones}, while the other side plays out of the way: {self.in_order(quickest)}."
        )
        yield self.figure(before + quickest)
        longest = self.longest_finish
        yield (
            "For a long game, White picks in each pattern the branch that costs Black the most stones, "
            f"and leaves till last a pattern without which Black cannot join: {self.in_order(longest)}."
        )
        yield self._trace(longest[::2], list(self.book_player.play(self.game, longest[::2])))
        yield self.figure(before + longest)

    def difficulty(self) -> int:
        """The replies to look up, to the end of the longest game."""
        return len(self.moves) + within_budget(lambda: len(self.longest_finish) // 2, 0)

    def _trace(self, moves: Sequence[Cell], steps: Sequence[Step]) -> Table:
        rows = [
            [move, self.table.name(pattern), self.name_of(branch.reply), self.table.names(after.active)]
            for move, (pattern, branch, after) in zip(self.names(moves), steps, strict=True)
        ]
        return Table(header=["White", "Pattern", "Reply", "The list is then"], rows=rows)
