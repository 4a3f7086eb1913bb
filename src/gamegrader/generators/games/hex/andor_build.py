from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, Self

from pydantic import Field, StrictInt

from gamegrader.generators import RIGHT, Part, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.and_or_terms import swapped
from gamegrader.generators.games.hex.explaining import PAIRS, Explanation
from gamegrader.generators.games.hex.position import SIDE
from gamegrader.generators.games.hex.sided import SidedProblem
from gamegrader.generators.games.hex.strategy import Strategy, Written, as_written, definition, notation_for
from gamegrader.generators.games.hex.strategy_draws import StrategyOptions, draw_won
from gamegrader.generators.notation import OrNone
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or import expression_of, paths, plans_for
from gamegrader.solvers.hex.expressions import cells_of
from gamegrader.solvers.hex.forcing import Referee
from gamegrader.solvers.hex.plans import Plan, Planner
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search

# Naming a mistake is not worth a long wait.
NAMING_BUDGET = 100_000


class Model(NamedTuple):
    strategy: Strategy
    plan: Plan
    planner: Planner


class HexAndOrBuild(SidedProblem):
    """Write a winning AND/OR strategy for a Hex position, or say that there is none.

    Any strategy is right if all its cell sets join the player's borders, the player can force it, and it
    writes at most `max_cells` cells, repeats included. The checker plays the game on the expression, so the
    branches of an OR may overlap. A cell with the player's stone is true and one with the opponent's false. A
    strategy that takes over 3,000,000 steps to verify goes to staff. There is no partial credit.

    `impossible` is right just when the player loses. A generated `max_cells` is twice the cells that the
    model strategy may have, and less than the OR of all paths needs. An instance is refused if the solver's
    strategy needs more than `max_cells`, or more than 1,500 cells.
    """

    name = "hex.andor-build"
    mistakes = {
        "too-many-cells": "Wrote more cells than the cap allows.",
        "missed-win": "Said “impossible” of a position that the player wins.",
        "and-or-swapped": "A strategy that would win with AND and OR exchanged.",
        "wrong-borders": "Every cell set joins the opponent's borders instead.",
        "does-not-join": "Any other strategy with a cell set that does not join the borders.",
        "occupied-cell": "Counted on a cell that has the opponent's stone.",
        "wrong-turn": "A strategy that needs the first move, when it is the opponent's.",
        "shared-cell": "Branches that one move blocks together, because they share a cell.",
        "can-be-blocked": "Any other strategy that the player cannot force.",
    }

    size: StrictInt = Field(ge=1, le=LARGEST_SOLVED, description=SIDE)
    max_cells: StrictInt | None = Field(
        None, ge=1, description="The most cells that an answer may write, repeats included; by default any."
    )

    class Options(StrategyOptions):
        lost: bool = Field(False, description="Ask about the player who loses in a fifth of the instances.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        # One cap for all, so that it says nothing of the answer.
        cap = 2 * options.cells
        if not (drawn := draw_won(cls, rng, options, max_cells=cap)):
            return None
        problem = drawn[0]
        every_path = paths(problem.board, problem.side, problem.stones, problem.position.empty)
        if not any(total > cap for total in accumulate(path.bit_count() for path in every_path)):
            return None
        is_lost = options.lost and rng.random() < 1 / 5
        return problem.model_copy(update={"player": problem.rival.lower()}) if is_lost else problem

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        return super().sharing({"player": source["to_move"], **source})

    def statement(self) -> Document:
        return [self.rules(), self.figure(), definition(self)]

    @part("strategy")
    def ask_strategy(self) -> Part[Written | None]:
        def mark(given: Written | None, key: Written | None) -> Verdict:
            if given is None:
                return RIGHT if key is None else wrong("missed-win", f"{self.owner} can win this position.")
            strategy = Strategy(self, given)
            if not self._fits(strategy):
                told = (
                    f"That writes {strategy.cells_written} cells, and the most allowed is {self.max_cells}."
                )
                return wrong("too-many-cells", told)
            return RIGHT if strategy.wins else wrong(self._mistake(strategy), *strategy.refutation())

        cap = f" Write at most {self.max_cells} cells, counting each repeat." if self.max_cells else ""
        prompt = f"Give a winning AND/OR strategy for {self.owner}, or “impossible” if there is none.{cap}"
        notation = OrNone(notation_for(self.size), "impossible")
        return Part(prompt, notation, lambda: self._model.strategy.text if self._model else None, mark)

    def solution(self) -> Document:
        if self._model:
            strategy, plan, planner = self._model
            return [
                *self._explain(plan, planner),
                "As an expression, a move is joined by & to the links that follow it, and a link is the | of "
                f"its cells or of its replies: `{notation_for(self.size).write(strategy.text)}`.",
            ]
        lost = f"It is impossible, since {self.rival} wins."
        with suppress(OverBudget):
            planner = Planner(Search(self.board), self.side.opponent)
            return [lost, *self._explain(next(plans_for(planner, self.position)), planner)]
        return [lost]

    def difficulty(self) -> int:
        """The cells written in the model strategy, or else as many as a drawn one typically has."""
        return self._model.strategy.cells_written if self._model else (self.max_cells or 0) * 3 // 8

    @cached_property
    def _model(self) -> Model | None:
        planner, lengths = Planner(Search(self.board), self.side), []
        for plan in plans_for(planner, self.position):
            strategy = Strategy(self, as_written(expression_of(plan, planner), self))
            if self._fits(strategy):
                if not strategy.wins:
                    raise ArithmeticError("the strategy that follows a winning plan does not win")
                return Model(strategy, plan, planner)
            lengths.append(strategy.cells_written)
        if lengths:
            raise OverBudget(
                f"max_cells is {self.max_cells}, but the shortest strategy found has {min(lengths)}"
            )
        return None

    def _fits(self, strategy: Strategy) -> bool:
        return self.max_cells is None or strategy.cells_written <= self.max_cells

    def _explain(self, plan: Plan, planner: Planner) -> Document:
        winner = planner.player.name.title()
        lead = (
            f"{winner} starts with **{self.name_of(plan.move)}**." if plan.move else f"{winner} moves second."
        )
        return [*Explanation(self, planner).of(plan, lead), PAIRS]

    def _mistake(self, strategy: Strategy) -> str:
        quick, expression = Referee(NAMING_BUDGET), strategy.expression
        with suppress(OverBudget):
            if Strategy(self, swapped(strategy.text), quick).wins:
                return "and-or-swapped"
            if strategy.unjoined is not None:
                crosses = quick.unjoined(expression, self.board, self.side.opponent, self.stones) is None
                return "wrong-borders" if crosses else "does-not-join"
            if cells_of(expression) & self.rival_stones:
                return "occupied-cell"
            if Strategy(self, strategy.text, quick).shares_a_cell:
                return "shared-cell"
            if quick.can_force(strategy.goal, moving_first=True):
                return "wrong-turn"
        return "can-be-blocked" if strategy.unjoined is None else "does-not-join"
