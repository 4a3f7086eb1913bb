"""Two winning AND/OR strategies: a short one that follows a plan, and the OR of all paths."""

from collections.abc import Iterator

from gamegrader.solvers import Budget
from gamegrader.solvers.bitboards import Cell, Cells, Player, each
from gamegrader.solvers.hex.and_or.expressions import Expression, all_of, any_of
from gamegrader.solvers.hex.board import Board, Position
from gamegrader.solvers.hex.plans import Link, Plan, Planner

MOST_WRITTEN = 1500


def plans_for(planner: Planner, position: Position, first_move: Cell = 0) -> Iterator[Plan]:
    """Winning plans for the planner's player, if there are any. The first is usually the shortest."""
    stones, empty = position.stones(planner.player), position.empty
    if position.to_move != planner.player:
        yield from filter(None, [planner.moving_second(stones, empty)])
    elif first_move:
        yield from filter(None, [planner.moving_first(stones, empty, first_move)])
    elif plan := planner.moving_first(stones, empty):
        yield plan
        moves = planner.search.winning_moves(position)
        yield from filter(None, (planner.moving_first(stones, empty, move) for move in moves))


def expression_of(plan: Plan, planner: Planner, most: int = MOST_WRITTEN) -> Expression:
    """The move AND every link, where a link is the OR of its replies. It may write `most` cells."""
    budget = Budget(most, f"the winning strategy found takes more than {most:,} cells to write")

    def of_plan(plan: Plan) -> Expression:
        budget.spend(plan.move.bit_count())
        return all_of([*each(plan.move), *map(of_link, plan.links)])

    def of_link(link: Link) -> Expression:
        if link.is_pair:
            budget.spend(2)
            return any_of(each(link.cells))
        return any_of([of_plan(reply.plan) for reply in planner.replies(link)])

    return of_plan(plan)


def paths(board: Board, player: Player, stones: Cells, empty: Cells) -> Iterator[Cells]:
    """Each minimal set of empty cells that joins the player's borders, once."""
    near, far = board.borders[player]

    def extend(path: Cells, passed: Cells) -> Iterator[Cells]:
        reached = board.flood(near, stones | path)
        if reached & far:
            yield path
        elif board.joins(player, stones | path | empty & ~passed):
            # A cell that could have been taken earlier would make the cells in between needless.
            steps = (near | board.around(reached)) & empty & ~passed
            for cell in each(steps):
                yield from extend(path | cell, passed | steps)

    return extend(0, 0)
