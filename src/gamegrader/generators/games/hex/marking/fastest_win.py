"""Verdicts on the number of stones that a player needs, and on a quickest game."""

from sympy import Rational

from gamegrader.generators import NamedMistake, Verdict, diagnose
from gamegrader.generators.games.hex.position import PlayerProblem
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.distance import distance, quickest_length


class Mistake(NamedMistake):
    COUNTED_BOTH = "The count includes the opponent's moves."
    WRONG_PLAYER = "The count is the opponent's, or the opponent's moves make the route."
    THROUGH_OPPONENT = "The count is that of a route through the opponent's stones."
    WRONG_DIAGONAL = "Cells are taken to touch along the other diagonal."
    TOO_FEW = "Any other count that is too small."
    TOO_MANY = "Any other count that is too large."
    OCCUPIED_CELL = "A move is on a cell that has a stone."
    PLAYED_ON = "The game goes on after it is won."
    ONE_SIDE_ONLY = "The opponent's moves are left out."
    WRONG_BORDERS = "The stones join the opponent's borders."
    NOT_JOINED = "The game ends before the player has joined the borders."
    NOT_QUICKEST = "The player wins, but could win sooner."


def miscounts(problem: PlayerProblem) -> dict[Mistake, int | None]:
    """The count that each mistake leads to."""
    board, player, stones, empty = problem.board, problem.side, problem.stones, problem.empty
    return {
        Mistake.COUNTED_BOTH: quickest_length(problem.position, player),
        Mistake.THROUGH_OPPONENT: distance(board, player, stones, board.cells & ~stones),
        Mistake.WRONG_PLAYER: distance(board, player.opponent, problem.opponent_stones, empty),
        Mistake.WRONG_DIAGONAL: distance(board, player, board.mirrored(stones), board.mirrored(empty)),
    }


def refute_count(problem: PlayerProblem, given: Rational, key: Rational) -> Verdict:
    otherwise = Mistake.TOO_FEW if given < key else Mistake.TOO_MANY
    return diagnose(given, miscounts(problem), otherwise)("That is not the fewest.")


def refute_game(problem: PlayerProblem, line: tuple[str, ...], length: int) -> Verdict | None:
    """Why the line is not a game of that length which the player wins; None if it is one."""
    end, played = problem.position.play_out(problem.line(line))
    figure, player, winner = problem.figure(played), problem.player_name, end.to_move.opponent
    if unplayed := line[len(played) :]:
        if not end.is_over:
            hint = f"Move {len(played) + 1} is on {unplayed[0]}, which is taken."
            return Mistake.OCCUPIED_CELL(hint, figure)
        mistake = Mistake.PLAYED_ON if winner == problem.side else Mistake.WRONG_PLAYER
        won = f"{winner.name.title()} has won at move {len(played)}"
        return mistake(f"{won}, so the game ends there.", figure)
    if not (end.is_over and winner == problem.side):
        hint = f"At the end of that game, {player} has not joined the borders."
        return _why_not_joined(problem, played)(hint, figure)
    if len(line) != length:
        return Mistake.NOT_QUICKEST(f"{player} wins that game, but can win sooner.")
    return None


def _why_not_joined(problem: PlayerProblem, played: list[Cell]) -> Mistake:
    joins, player = problem.board.joins, problem.side
    stones = problem.stones | sum(played[::2] if problem.moves_first else played[1::2])
    replies = sum(played) & ~stones
    if joins(player, problem.stones | replies) or joins(player.opponent, problem.opponent_stones | replies):
        return Mistake.WRONG_PLAYER
    if len(played) < quickest_length(problem.position, player) and joins(player, stones | replies):
        return Mistake.ONE_SIDE_ONLY
    if joins(player.opponent, stones):
        return Mistake.WRONG_BORDERS
    return Mistake.WRONG_DIAGONAL if joins(player, problem.board.mirrored(stones)) else Mistake.NOT_JOINED
