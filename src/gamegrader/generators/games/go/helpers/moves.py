"""Moves and points by their names, such as `b2`: reading, writing, replaying and picturing them."""

from collections.abc import Iterable, Mapping, Sequence

from gamegrader.generators.games.go.figure import GoBoard
from gamegrader.generators.notation import cell_name, cell_place
from gamegrader.solvers.go.rules import PASS, Board, Fault, Move, Points, Position, each


def move_named(board: Board, name: str) -> Move:
    if name == "pass":
        return PASS
    row, col = cell_place(name)
    if row >= board.rows or col >= board.cols:
        raise ValueError(f"{name} is off the {board.rows}×{board.cols} board")
    return board.point(row, col)


def name_of(board: Board, move: Move) -> str:
    return cell_name(*board.place(move)) if move else "pass"


def names_of(board: Board, points: Points) -> tuple[str, ...]:
    return tuple(name_of(board, point) for point in each(points))


def why_illegal(position: Position, move: Move) -> str | None:
    """The rule that a move breaks, in words that follow its name, or None if it is legal."""
    match position.fault(move):
        case Fault.GAME_OVER:
            return "comes after two passes have ended the game"
        case Fault.OCCUPIED:
            return "is on a point that already has a stone"
        case Fault.SUICIDE:
            return "is suicide: it captures nothing, and its block has no liberty"
        case Fault.SUPERKO:
            earlier = position.history.index(position.play(move).stones)
            when = f"after move {earlier}" if earlier else "at the start"
            return f"breaks superko: it repeats the board as it was {when}"
    return None


def replay(board: Board, names: Iterable[str]) -> Position:
    """The position after these moves. An illegal one is a `ValueError`."""
    position = Position(board)
    for number, name in enumerate(names, 1):
        move = move_named(board, name)
        if cause := why_illegal(position, move):
            raise ValueError(f"move {number}, {position.to_move.name.title()} {name}, {cause}")
        position = position.play(move)
    return position


def picture(
    position: Position, play: Sequence[Move] = (), marked: Points = 0, labels: Mapping[Points, str] = {}
) -> GoBoard:
    """The figure of a position. `play` is drawn as numbered stones, and each label on all of its points."""
    board = position.board
    return GoBoard(
        rows=board.rows,
        cols=board.cols,
        black=names_of(board, position.stones[0]),
        white=names_of(board, position.stones[1]),
        to_move="white" if position.to_move else "black",
        play=[name_of(board, move) for move in play],
        marked=names_of(board, marked),
        labels={name: text for points, text in labels.items() for name in names_of(board, points)},
    )
