"""The problem type `hex.andor-build`."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, Self

from pydantic import Field, StrictInt

from gamegrader.generators import Part, part, until_over_budget
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.plans import PAIR_RULE, explain_plan
from gamegrader.generators.games.hex.generation.and_or import StrategyOptions, draw_won
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written, as_written, definition
from gamegrader.generators.games.hex.marking.andor_build import Mistake, mark_strategy
from gamegrader.generators.games.hex.position import SIDE, PlayerProblem
from gamegrader.generators.notation import AndOr, OrNone
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or.strategies import expression_of, paths, plans_for
from gamegrader.solvers.hex.plans import Plan, Planner
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search


class ModelAnswer(NamedTuple):
    strategy: Strategy
    plan: Plan
    planner: Planner


class HexAndOrBuild(PlayerProblem):
    """Write a winning AND/OR strategy for a Hex position, or say that there is none.

    Any strategy is right if all its cell sets join the player's borders, the player can force it, and it
    writes at most `max_cells` cells, repeats included. The checker plays the game on the expression, so the
    branches of an OR may overlap. A cell with the player's stone is true and one with the opponent's false. A
    strategy that takes over 3,000,000 steps to verify goes to staff. There is no partial credit.

    `impossible` is right only if the player loses. In a generated instance, `max_cells` is twice the `cells`
    option, which is too few to list every winning path. An instructor's instance is refused if the solver's
    strategy needs more than `max_cells`, or more than 1,500 cells.
    """

    name = "hex.andor-build"
    title = "Build an AND/OR strategy in Hex"
    mistakes = Mistake.meanings()

    size: StrictInt = Field(ge=1, le=LARGEST_SOLVED, description=SIDE)
    max_cells: StrictInt | None = Field(
        None, ge=1, description="The most cells that an answer may write, repeats included; by default any."
    )

    class Options(StrategyOptions):
        lost: bool = Field(False, description="In a fifth of the instances, ask about the player who loses.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        # One cap for all, so that it says nothing of the answer.
        cap = 2 * options.cells
        if not (drawn := draw_won(cls, rng, options, max_cells=cap)):
            return None
        problem = drawn[0]
        if problem.fits_every_path(cap):
            return None
        is_lost = options.lost and rng.random() < 1 / 5
        return problem.model_copy(update={"player": problem.opponent.lower()}) if is_lost else problem

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        return super().sharing({"player": source["to_move"], **source})

    def statement(self) -> Document:
        return [self.rules(), self.figure(), definition(self)]

    @part("strategy")
    def ask_strategy(self) -> Part[Written | None]:
        cap = f" Write at most {self.max_cells} cells, counting each repeat." if self.max_cells else ""
        prompt = f"Give a winning AND/OR strategy for {self.player_name}, or “impossible” if there is none."
        notation = OrNone(AndOr(self.cell_notation), "impossible")
        mark = partial(mark_strategy, self, self.max_cells)
        return Part(prompt + cap, notation, lambda: self._model.strategy.text if self._model else None, mark)

    def solution(self) -> Document:
        return self.explain_model(self._model) if self._model else self._explain_loss()

    def explain_model(self, model: ModelAnswer) -> Document:
        strategy, plan, planner = model
        return [
            *self._explain(plan, planner),
            "As an expression, a move is joined by & to the links that follow it, and a link is the | of "
            f"its cells or of its replies: `{AndOr(self.cell_notation).write(strategy.text)}`.",
        ]

    def difficulty(self) -> int:
        """The cells written in the model strategy, or else as many as a drawn one typically has."""
        return self._model.strategy.cells_written if self._model else (self.max_cells or 0) * 3 // 8

    def fits_every_path(self, cap: int) -> bool:
        """Whether a student could list all the winning paths, which always wins and shows nothing."""
        every_path = paths(self.board, self.side, self.stones, self.empty)
        return all(total <= cap for total in accumulate(path.bit_count() for path in every_path))

    @cached_property
    def _model(self) -> ModelAnswer | None:
        return self.model_answer()

    def model_answer(self, first_move: str | None = None) -> ModelAnswer | None:
        """A winning strategy that fits, if the player wins. A `first_move` is for a player who is to move."""
        planner, lengths = Planner(Search(self.board), self.side), []
        for plan in plans_for(planner, self.position, self.cell(first_move) if first_move else 0):
            strategy = Strategy(self, as_written(expression_of(plan, planner), self))
            if strategy.fits(self.max_cells):
                if not strategy.wins:
                    raise ArithmeticError("the strategy that follows a winning plan does not win")
                return ModelAnswer(strategy, plan, planner)
            lengths.append(strategy.cells_written)
        if lengths:
            shortest = min(lengths)
            raise OverBudget(f"max_cells is {self.max_cells}, but the shortest strategy found has {shortest}")
        return None

    def _explain(self, plan: Plan, planner: Planner) -> Document:
        start = f"starts with **{self.name_of(plan.move)}**" if plan.move else "moves second"
        return [*explain_plan(self, planner, plan, f"{planner.player.name.title()} {start}."), PAIR_RULE]

    @until_over_budget()
    def _explain_loss(self) -> Iterator[Block]:
        yield f"It is impossible, since {self.opponent} wins."
        planner = Planner(Search(self.board), self.side.opponent)
        yield from self._explain(next(plans_for(planner, self.position)), planner)
