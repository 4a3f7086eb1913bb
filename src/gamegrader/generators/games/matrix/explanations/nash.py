"""The working of `matrix.nash`: the table of best responses, and the equations for a mixed equilibrium."""

from collections.abc import Iterator

from gamegrader.generators.documents import Block, Table
from gamegrader.generators.games.matrix.explanations.payoffs import (
    payoff_list,
    payoff_table,
    vector,
    weighted_sum,
)
from gamegrader.generators.games.matrix.names import UNNAMED, Names
from gamegrader.solvers.bimatrix import Game
from gamegrader.solvers.matrix import OTHER, Strategy, best_rows, lines, support


def game_table(game: Game, names: Names = UNNAMED, starred: bool = False) -> Table:
    def cell(i: int, j: int) -> str:
        payoffs = zip((game.row[i][j], game.column[i][j]), game.is_best_response(i, j), strict=True)
        return ", ".join(f"{payoff}{'*' if starred and is_best else ''}" for payoff, is_best in payoffs)

    return payoff_table([[cell(i, j) for j in range(len(line))] for i, line in enumerate(game.row)], names)


def worked_solution(game: Game, row: Strategy, column: Strategy) -> Iterator[Block]:
    yield "Star the row player's best payoff in each column, and the column player's best in each row."
    yield game_table(game, starred=True)
    if max(row) == max(column) == 1:
        yield "In a cell with two stars, neither player gains by switching."
    else:
        plan = "No cell has two stars, so there is no pure equilibrium."
        if max(len(row), len(column)) > 2:
            rows, columns = (", ".join(str(i + 1) for i in support(mix)) for mix in (row, column))
            plan += (
                " Try sets of rows and columns, leaving out dominated ones, until the checks below hold: "
                f"rows {rows} and columns {columns} do."
            )
        yield (
            f"{plan} A player mixes only choices that pay the same, so each mix must level the **other** "
            "player's payoffs."
        )
        yield from indifference(game, "row", "p", row)
        yield from indifference(game, "column", "q", column)
    yield conclusion(game)


def indifference(game: Game, side: str, letter: str, mix: Strategy) -> Iterator[Block]:
    other, played = OTHER[side], support(mix)
    replies = lines(game.matrix(other), other)
    names = [letter, f"1 - {letter}"] if len(played) == 2 else [f"{letter}{i + 1}" for i in played]
    unknowns = [names[played.index(i)] if p else 0 for i, p in enumerate(mix)]
    equal = " = ".join(weighted_sum(unknowns, replies[i]) for i in best_rows(replies, mix))
    solving = f"{vector(unknowns)}. In the **{other}** player's payoffs, {equal} gives {vector(mix)}"
    strategy = solving if len(played) > 1 else vector(mix)
    yield f"Let the {side} player play {strategy}. Against that, the {other} player's choices pay:"
    yield payoff_list(game.matrix(other), other, mix)


def conclusion(game: Game) -> str:
    row, column = game.simplest_equilibrium
    first, second = game.payoffs(row, column)
    is_unique = sum(len(family.rows) * len(family.columns) for family in game.families) == 1
    return (
        f"In {'the only' if is_unique else 'one'} equilibrium, the row player plays {vector(row)} and "
        f"expects {first}, and the column player plays {vector(column)} and expects {second}."
    )
