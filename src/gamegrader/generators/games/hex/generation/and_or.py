"""Random positions that have a short winning AND/OR strategy, near misses of it, and play that follows it."""

from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from pydantic import Field

from gamegrader.generators import Problem
from gamegrader.generators.games.hex.and_or_terms import names_in
from gamegrader.generators.games.hex.marking.and_or import Strategy, Written, as_written
from gamegrader.generators.games.hex.position import SIDE, PlayerProblem
from gamegrader.generators.notation import AndOr, Junction, cell_sets
from gamegrader.solvers import OverBudget
from gamegrader.solvers.bitboards import each
from gamegrader.solvers.hex.and_or.expressions import Expression, after, cells_of, written
from gamegrader.solvers.hex.and_or.strategies import expression_of, plans_for
from gamegrader.solvers.hex.distance import either_wins_in_one
from gamegrader.solvers.hex.plans import Planner
from gamegrader.solvers.hex.search import LARGEST_SOLVED, Search

# A draw that needs more has no short strategy.
_BUDGET = 5_000

Kind = TypeVar("Kind", bound=PlayerProblem)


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
    start = kind.scattered(rng, options.size, stones, **fields)
    if not start or either_wins_in_one(start.position):
        return None
    search, most = Search(start.board, _BUDGET), options.cells
    mover_wins, carrier = search.prove(start.position)
    if not most // 2 < carrier.bit_count() <= most:
        return None
    mover = start.position.to_move
    planner = Planner(search, mover if mover_wins else mover.opponent)
    plan = next(plans_for(planner, start.position))
    expression = expression_of(plan, planner, most)
    if written(expression) <= most // 2 or all(link.is_pair for link in plan.links):
        return None
    return start.model_copy(update={"player": planner.player.name.lower()}), expression


def draw_reading(rng: Random, problem: Kind, expression: Expression, most_sets: int) -> Kind | None:
    """The problem with a `strategy` and some `play`. Half of the time, the strategy is altered to lose."""
    text, loses = as_written(expression, problem), rng.random() < 1 / 2
    for _ in range(20):
        strategy = Strategy(problem, _altered(rng, text, problem) if loses else text)
        with suppress(OverBudget):
            sets = cell_sets(strategy.text)
            is_plain = sets == cell_sets(strategy.text, least=True) and 4 <= len(sets) <= most_sets
            if is_plain and strategy.wins != loses and (play := _draw_play(rng, strategy)):
                fields = {"strategy": AndOr(problem.cell_notation).write(strategy.text), "play": play}
                if drawn := problem.if_valid(problem.model_dump() | fields):
                    return drawn
    return None


def _altered(rng: Random, text: Written, problem: PlayerProblem) -> Written:
    """The expression with one cell moved a step, or with a branch of an OR left out."""
    if isinstance(text, str):
        cell = problem.cell(text)
        near = problem.board.around(cell) & problem.empty & ~cell
        return problem.name_of(rng.choice(list(each(near or cell))))
    terms = list(text.terms)
    (at,) = rng.choices(range(len(terms)), [len(names_in(term)) for term in terms])
    if text.kind == "|" and isinstance(terms[at], str) and rng.random() < 1 / 2:
        del terms[at]
    elif (slipped := _altered(rng, terms[at], problem)) not in terms:
        terms[at] = slipped
    return terms[0] if len(terms) == 1 else Junction(text.kind, tuple(terms))


def _draw_play(rng: Random, strategy: Strategy) -> list[str] | None:
    """A few moves in the expression, after which the player can force it, but not with just any move."""
    problem, left, checker, play = strategy.problem, strategy.goal, strategy.checker, []
    is_players_turn = problem.moves_first
    for _ in range(rng.choice((2, 4) if is_players_turn else (1, 3))):
        if not (cells := cells_of(left)):
            return None
        good = checker.keeping_moves(left, cells, True) if is_players_turn else 0
        move = rng.choice(list(each(good or cells)))
        play.append(problem.name_of(move))
        left, is_players_turn = after(left, move, is_players_turn), not is_players_turn
    is_a_puzzle = written(left) >= 4 and checker.can_force(left, True) and not checker.can_force(left, False)
    return play if is_a_puzzle else None
