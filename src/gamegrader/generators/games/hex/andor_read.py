"""The problem type `hex.andor-read`."""

from functools import cached_property, partial
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import Part, by_element, by_key, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.generation.and_or import StrategyOptions, draw_reading, draw_won
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written, as_written, definition
from gamegrader.generators.games.hex.marking.andor_read import Mistake, mark_sets, refute_move, refute_result
from gamegrader.generators.games.hex.notation import CellSet, CellSets
from gamegrader.generators.games.hex.position import LARGEST_BOARD, MidGameProblem
from gamegrader.generators.notation import YES_NO, AndOr, Cell, SetOf, Unreadable, cell_sets
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import Cells, each
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import FALSE, TRUE, Expression, after, assign, cells_of

Sets = frozenset[frozenset[str]]

LONGEST_KEY = 2000


def _yes(is_so: bool) -> str:
    return "yes" if is_so else "no"


class HexAndOrRead(MidGameProblem):
    """Expand an AND/OR strategy for Hex, say whether it wins, and find the moves that keep it alive.

    `cell_sets` and `winning` are about the position before `play`. The list of cell sets must have all the
    minimal ones, and may have any other terms of the expansion. `next` is every move after which the player
    can still force the expression, whether or not its cell is in the expression. If `play` leaves the
    opponent to move, these are the opponent's moves. Both lists earn partial credit.

    The strategy may have 1,000 cell sets, with 2,000 cells in the minimal ones. Half of the generated
    strategies lose: a cell set does not join the borders, or the opponent can block them all.
    """

    name = "hex.andor-read"
    title = "Read an AND/OR strategy in Hex"
    mistakes = Mistake.meanings()

    strategy: str = Field(description="An AND/OR expression over cells.", examples=["b2 & (a3 | b3)"])

    class Options(StrategyOptions):
        cells: int = Field(12, ge=8, le=20, description="The most cells written in the strategy.")

    @field_validator("strategy")
    @classmethod
    def check_strategy(cls, strategy: str, info: ValidationInfo) -> str:
        try:
            size = info.data.get("size", LARGEST_BOARD)
            AndOr(Cell(size, size)).read(strategy)
        except Unreadable as fault:
            raise ValueError(f"at character {fault.at + 1}: {fault.reason}") from None
        return strategy

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        won = draw_won(cls, rng, options, strategy="a1")
        return draw_reading(rng, *won, options.cells) if won else None

    def statement(self) -> Document:
        strategy = f"{self.player_name}'s strategy is `{AndOr(self.cell_notation).write(self._text)}`."
        return [self.rules(), self.figure(), definition(self), strategy]

    @part("cell_sets", weight=2)
    def ask_cell_sets(self) -> Part[Sets]:
        prompt = "List the strategy's cell sets. You may leave out any that contains another."
        return Part(prompt, self._sets, self._minimal_sets, partial(mark_sets, self._sets, self._text))

    @part("winning", title="Whether it wins")
    def ask_winning(self) -> Part[str]:
        prompt = "Does the strategy win, from the position drawn?"
        mark = by_key(lambda given, key: refute_result(self._strategy, wins=key == "yes"))
        return Part(prompt, YES_NO, lambda: _yes(self._strategy.wins), mark)

    @part("next", weight=2, title="Next moves")
    def ask_next(self) -> Part[frozenset[str]]:
        cells = SetOf(self.cell_after_play)
        mover = self.player_name if self.is_players_turn else self.opponent
        prompt = (
            f"{self.play_sentence()}List every move that {mover} can make now after which {self.player_name} "
            "can force the expression, whether or not its cell sets join."
        )
        candidates = self.empty_after_play.bit_count()
        mark = by_element(cells, lambda name: refute_move(self, self._remaining, name), candidates)
        return Part(prompt, cells, lambda: self.name_set(self._keeping_moves), mark)

    def solution(self) -> Document:
        sets = [
            [self._sets.item.write(names), _yes(self.board.joins(self.side, self.stones | self.cells(names)))]
            for names in self._sets.ordered(self._minimal_sets())
        ]
        keeping, turn = self._keeping_moves, self.is_players_turn
        moves = [
            [self.name_of(cell), self._write(after(self._remaining, cell, turn)), _yes(cell & keeping != 0)]
            for cell in each(cells_of(self._remaining))
        ]
        return [
            "Take every side of each & and one side of each |, and drop any set that contains another.",
            Table(header=["Cell set", "Joins the borders"], rows=sets),
            *self._strategy.explanation(),
            f"{self.play_sentence()}Making {self.player_name}'s cells true and {self.opponent}'s false "
            f"leaves `{self._write(self._remaining)}`. A move on any other cell changes nothing.",
            self.figure(self.line(self.play), marked=keeping),
            *([Table(header=["Next move", "Leaves", "Can be forced"], rows=moves)] if moves else []),
            f"The moves that keep it forceable are marked: **{self.listed(keeping) or 'none'}**.",
        ]

    def difficulty(self) -> int:
        """The cells written in the minimal cell sets."""
        return sum(map(len, self._minimal_sets()))

    @cached_property
    def _text(self) -> Written:
        return AndOr(self.cell_notation).read(self.strategy)

    @property
    def _strategy(self) -> Strategy:
        """The strategy, made afresh each time: marking for a whole class must not use up one budget."""
        return Strategy(self, self._text)

    @property
    def _sets(self) -> CellSets:
        return CellSets(CellSet(self.cell_notation))

    def _minimal_sets(self) -> Sets:
        # The whole list is accepted too, so it must be within budget as well.
        sets = cell_sets(self._text)
        least = frozenset(cells for cells in sets if not any(other < cells for other in sets))
        if sum(map(len, least)) > LONGEST_KEY:
            raise OverBudget(f"the cell sets have more than {LONGEST_KEY:,} cells between them")
        return least

    @cached_property
    def _remaining(self) -> Expression:
        first, second = self.cells(self.play[::2]), self.cells(self.play[1::2])
        return assign(self._strategy.goal, *((first, second) if self.moves_first else (second, first)))

    @cached_property
    def _keeping_moves(self) -> Cells:
        return StrategyChecker().keeping_moves(self._remaining, self.empty_after_play, self.is_players_turn)

    def _write(self, expression: Expression) -> str:
        constants: dict[Expression, str] = {TRUE: "true", FALSE: "false"}
        return constants.get(expression) or AndOr(self.cell_notation).write(as_written(expression, self))
