"""Random positions that have a short winning AND/OR strategy, near misses of it, and play that follows it."""

from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from pydantic import Field

from gamegrader.generators import Problem
from gamegrader.generators.games.hex.and_or_terms import names_in
from gamegrader.generators.games.hex.position import SIDE
from gamegrader.generators.games.hex.sided import SidedProblem
from gamegrader.generators.games.hex.strategy import Strategy, Written
from gamegrader.generators.notation import Junction
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.and_or import expression_of, plans_for
from gamegrader.solvers.hex.board import each
from gamegrader.solvers.hex.distance import distance
from gamegrader.solvers.hex.expressions import Expression, cells_of, written
from gamegrader.solvers.hex.forcing import after
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search

# A draw that needs more has no short strategy.
_BUDGET = 5_000

Kind = TypeVar("Kind", bound=SidedProblem)


class StrategyOptions(Problem.Options):
    size: int = Field(5, ge=4, le=LARGEST_SOLVED, description=SIDE)
    cells: int = Field(
        12, ge=8, le=30, description="The most cells written in the model strategy; it has over half as many."
    )


def draw_won(
    kind: type[Kind], rng: Random, options: StrategyOptions, **fields: Any
) -> tuple[Kind, Expression] | None:
    """A position whose `player` wins, and how. Neither side is one stone from joining."""
    stones = rng.randint(options.size**2 // 4, options.size**2 * 2 // 5)
    if not (problem := kind.scattered(rng, options.size, stones, **fields)):
        return None
    board, mine, theirs, mover = position = problem.position
    if 1 in (distance(board, *side, position.empty) for side in ((mover, mine), (mover.opponent, theirs))):
        return None
    with suppress(OverBudget):
        search = Search(board, _BUDGET)
        mover_wins, carrier = search.prove(position)
        if options.cells // 2 < carrier.bit_count() <= options.cells:
            planner = Planner(search, mover if mover_wins else mover.opponent)
            plan = next(plans_for(planner, position))
            expression = expression_of(plan, planner, options.cells)
            if written(expression) > options.cells // 2 and not all(link.is_pair for link in plan.links):
                return problem.model_copy(update={"player": planner.player.name.lower()}), expression
    return None


def spoil(rng: Random, text: Written, problem: SidedProblem) -> Written:
    """With one slip: a cell moved a step, or else a branch of an OR left out."""
    if isinstance(text, str):
        cell = problem.cells([text])
        near = problem.board.around(cell) & problem.position.empty & ~cell
        return problem.name_of(rng.choice(list(each(near or cell))))
    terms = list(text.terms)
    (at,) = rng.choices(range(len(terms)), [len(names_in(term)) for term in terms])
    if text.kind == "|" and isinstance(terms[at], str) and rng.random() < 1 / 2:
        del terms[at]
    elif (slipped := spoil(rng, terms[at], problem)) not in terms:
        terms[at] = slipped
    return terms[0] if len(terms) == 1 else Junction(text.kind, tuple(terms))


def draw_play(rng: Random, strategy: Strategy) -> list[str] | None:
    """A few moves in the expression, after which the player can force it, but not with just any move."""
    problem, left, referee, play = strategy.problem, strategy.goal, strategy.referee, []
    is_players_turn = problem.moves_first
    for _ in range(rng.choice((2, 4) if is_players_turn else (1, 3))):
        if not (cells := cells_of(left)):
            return None
        good = referee.keeping_moves(left, cells, True) if is_players_turn else 0
        move = rng.choice(list(each(good or cells)))
        play.append(problem.name_of(move))
        left, is_players_turn = after(left, move, is_players_turn), not is_players_turn
    is_a_puzzle = written(left) >= 4 and referee.can_force(left, True) and not referee.can_force(left, False)
    return play if is_a_puzzle else None
