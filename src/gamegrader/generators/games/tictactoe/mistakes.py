"""The mistakes in a tic-tac-toe move or result, and how each is recognised."""

from gamegrader.generators import NamedMistake
from gamegrader.solvers.tictactoe import DRAW, WIN, Position, value


class Mistake(NamedMistake):
    OCCUPIED_CELL = "The cell already has a mark."
    MISSED_WIN = "A line could be completed at once, and the move gives the win away."
    MISSED_BLOCK = "The opponent completes a line with the next move."
    FORCED_FORK = "The move makes a threat, but the forced block is a fork for the opponent."
    ALLOWED_FORK = "The opponent replies with two threats at once."
    MISSED_FORK = "Two threats at once would have won, and the move only draws."
    LOSING_MOVE = "The move loses to a longer line."
    DRAWING_MOVE = "The move only draws a position that a longer line wins."
    WRONG_PLAYER = "The result is the opponent's, not the mover's."
    ASSUMED_DRAW = "A decided position is called a draw, as the empty board is."
    WRONG_MOVER = "The result is the one that the mover would have if it were the opponent's turn."
    MISSED_DEFENCE = "A drawn position is called a win or a loss."


def move_mistake(position: Position, move: int, reply: int) -> Mistake:
    """Why a legal move is not best, given the opponent's best reply."""
    after = position.play(move)
    if position.wins:
        return Mistake.MISSED_WIN
    if after.wins:
        return Mistake.MISSED_BLOCK
    if reply in after.forks:
        return Mistake.FORCED_FORK if after.threats else Mistake.ALLOWED_FORK
    if value(after) == WIN:
        return Mistake.LOSING_MOVE
    return Mistake.MISSED_FORK if position.forks else Mistake.DRAWING_MOVE


def result_mistake(position: Position, claimed: int) -> Mistake:
    if value(position) != DRAW:
        return Mistake.ASSUMED_DRAW if claimed == DRAW else Mistake.WRONG_PLAYER
    return Mistake.WRONG_MOVER if claimed == -value(position.passed()) else Mistake.MISSED_DEFENCE
