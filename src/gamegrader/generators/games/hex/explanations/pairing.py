"""Why a pairing strategy wins, or how the opponent gets past it."""

from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.position import LABELS, PlayerProblem
from gamegrader.solvers.bitboards import Cell, Cells, each
from gamegrader.solvers.hex.pairing import Pair, partner


def explain_pairing(problem: PlayerProblem, pairs: list[Pair], losing_choice: Cells | None) -> Document:
    """What each pair touches, or else the play in which the player is left with `losing_choice`."""
    opponent = problem.opponent
    if losing_choice is None:
        touches = (_touches(problem, pairs, pair) for pair in pairs)
        return [
            f"The pairing wins. Every route across for {opponent} needs both cells of some pair, "
            f"and {opponent} gets only one. What each cell of a pair touches for {problem.player_name}:",
            "\n".join(f"- {letter}: {text}" for letter, text in zip(LABELS, touches, strict=False)),
        ]
    route = problem.opponent_route(losing_choice)
    line = [move for cell in each(route & sum(pairs)) for move in (cell, partner(pairs, cell))]
    rest, text = route & ~sum(line), "The pairing does not win."
    if not rest:
        line.pop()
    if line:
        text += f" Play can go {problem.in_order(line)}, starting with {opponent}"
        text += "." if rest else ", who then has joined the borders."
    if rest:
        text += f" No pair stops {opponent} from crossing by {problem.listed(rest)} (marked)."
    return [text, problem.figure(line, marked=rest).model_copy(update={"to_move": opponent.lower()})]


def _touches(problem: PlayerProblem, pairs: list[Pair], pair: Pair) -> str:
    first, second = touched = [_neighbours(problem, pairs, cell) for cell in each(pair)]
    both = [name for name in first if name in second]
    clauses = [f"both touch {', '.join(both)}"] if both else []
    for cell, names in zip(each(pair), touched, strict=True):
        if more := [name for name in names if name not in both]:
            clauses.append(f"{problem.name_of(cell)} {'also ' if both else ''}touches {', '.join(more)}")
    return "; ".join(clauses) or "neither touches anything of use"


def _neighbours(problem: PlayerProblem, pairs: list[Pair], cell: Cell) -> list[str]:
    """The borders, the player's groups and the other pairs beside a cell."""
    board, sides = problem.board, (("top", "bottom"), ("left", "right"))[problem.side]
    near = board.around(cell) & ~partner(pairs, cell) & ~cell
    borders = zip(sides, board.borders[problem.side], strict=True)
    return [
        *(f"the {side} border" for side, border in borders if border & cell),
        *problem.names(each(board.flood(cell, problem.stones | cell) & ~cell)),
        *(
            f"all of pair {letter}" if pair & near == pair else problem.name_of(pair & near)
            for pair, letter in zip(pairs, LABELS, strict=False)
            if pair & near
        ),
    ]
