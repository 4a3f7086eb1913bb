"""The problem type `hex.andor-read`."""

from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import NamedMistake, Part, Verdict, by_element, by_key, mark_set, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.and_or_notation import cell_sets, names_in, swapped
from gamegrader.generators.games.hex.generation.and_or import StrategyOptions, draw_reading, draw_won
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written, as_written, definition
from gamegrader.generators.games.hex.notation import CellSet, CellSets
from gamegrader.generators.games.hex.position import LARGEST_BOARD, MidGameProblem
from gamegrader.generators.notation import YES_NO, AndOr, Cell, SetOf, Unreadable
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or.checker import StrategyChecker
from gamegrader.solvers.hex.and_or.expressions import FALSE, TRUE, Expression, after, cells_of, substitute
from gamegrader.solvers.hex.board import Cells, each

Sets = frozenset[frozenset[str]]

LONGEST_KEY = 2000


def _yes(is_so: bool) -> str:
    return "yes" if is_so else "no"


class Mistake(NamedMistake):
    AND_OR_SWAPPED = "The cell sets of the expression with AND and OR exchanged."
    PART_OF_A_SET = "A set that leaves out something that an AND needs."
    NOT_A_CELL_SET = "Any other set that is no term of the expansion."
    MISSED_GAP = "Accepted a strategy with a cell set that does not join the borders."
    MISSED_BLOCK = "Accepted a strategy that the opponent can block."
    REJECTED_A_WIN = "Rejected a strategy that wins."
    OCCUPIED_CELL = "A cell that already has a stone."
    IDLE_MOVE = "A move that does nothing for what is left of the expression."
    CAN_BE_BLOCKED = "Any other move after which the opponent can block the expression."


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
        def mark(given: Sets, key: Sets) -> Verdict:
            text = self._text
            with suppress(OverBudget):
                if not key <= given and given in (cell_sets(swapped(text), least) for least in (True, False)):
                    return Mistake.AND_OR_SWAPPED(
                        "A cell set needs every side of an &, and one side of an |."
                    )
            subsets = 2 ** len(set(names_in(text)))
            return mark_set(self._sets, given, key | given & cell_sets(text), self._refute_set, subsets)

        prompt = "List the strategy's cell sets. You may leave out any that contains another."
        return Part(prompt, self._sets, self._minimal_sets, mark)

    @part("winning")
    def ask_winning(self) -> Part[str]:
        def refute(given: str, key: str) -> Verdict:
            # The explanation is no hint: it names a cell set, and moves that another part asks for.
            feedback = self._strategy.explanation()
            if key == "yes":
                return Mistake.REJECTED_A_WIN("The strategy wins.", feedback=feedback)
            mistake = Mistake.MISSED_BLOCK if self._strategy.unjoined is None else Mistake.MISSED_GAP
            return mistake("The strategy does not win.", feedback=feedback)

        prompt = "Does the strategy win, from the position drawn?"
        return Part(prompt, YES_NO, lambda: _yes(self._strategy.wins), by_key(refute))

    @part("next", weight=2)
    def ask_next(self) -> Part[frozenset[str]]:
        cells, mover = SetOf(self.cell_notation), self.player_name if self.is_players_turn else self.opponent
        prompt = (
            f"{self.play_sentence()}List every move that {mover} can make now after which {self.player_name} "
            "can force the expression, whether or not its cell sets join."
        )
        mark = by_element(cells, self._refute_move, candidates=self.empty_after_play.bit_count())
        return Part(prompt, cells, lambda: self.name_set(self._keeping_moves), mark)

    def solution(self) -> Document:
        sets = [
            [self._sets.item.write(names), _yes(self.board.joins(self.side, self.stones | self.cells(names)))]
            for names in self._sets.ordered(self._minimal_sets())
        ]
        moves = [
            [self.name_of(cell), self._write(self._after(cell)), _yes(cell & self._keeping_moves != 0)]
            for cell in each(cells_of(self._remaining))
        ]
        return [
            "Take every side of each & and one side of each |, and drop any set that contains another.",
            Table(header=["Cell set", "Joins the borders"], rows=sets),
            *self._strategy.explanation(),
            f"{self.play_sentence()}Making {self.player_name}'s cells true and {self.opponent}'s false "
            f"leaves `{self._write(self._remaining)}`. A move on any other cell changes nothing.",
            self.figure(self.line(self.play), marked=self._keeping_moves),
            *([Table(header=["Next move", "Leaves", "Can be forced"], rows=moves)] if moves else []),
            f"The moves that keep it forceable are marked: **{self.listed(self._keeping_moves) or 'none'}**.",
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
        return substitute(self._strategy.goal, *((first, second) if self.moves_first else (second, first)))

    @cached_property
    def _keeping_moves(self) -> Cells:
        return StrategyChecker().keeping_moves(self._remaining, self.empty_after_play, self.is_players_turn)

    def _after(self, move: Cells) -> Expression:
        return after(self._remaining, move, self.is_players_turn)

    def _write(self, expression: Expression) -> str:
        constants: dict[Expression, str] = {TRUE: "true", FALSE: "false"}
        return constants.get(expression) or AndOr(self.cell_notation).write(as_written(expression, self))

    def _refute_set(self, names: frozenset[str]) -> Verdict:
        written = self._sets.item.write(names)
        if any(names < cells for cells in self._minimal_sets()):
            return Mistake.PART_OF_A_SET(f"{written} is not enough to make the expression true.")
        return Mistake.NOT_A_CELL_SET(f"{written} is no term of the expansion.")

    def _refute_move(self, name: str) -> Verdict:
        if not (cell := self.cell(name) & self.empty_after_play):
            return Mistake.OCCUPIED_CELL(f"{name} already has a stone.")
        line = [cell, *StrategyChecker().line(self._after(cell), not self.is_players_turn)]
        # The blocking move is usually the one that the student missed, so only the feedback shows it.
        hint = f"After {name}, {self.opponent} can block the expression."
        blocked = f"After {self.in_order(line)}, every cell set has a stone of {self.opponent}'s:"
        mistake = Mistake.CAN_BE_BLOCKED if cell & cells_of(self._remaining) else Mistake.IDLE_MOVE
        return mistake(hint, feedback=[f"{hint} {blocked}", self.figure(self.line(self.play) + line)])
