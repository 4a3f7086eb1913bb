"""The referee: a program's games against the solver. The program sees one position at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gamegrader.generators.games.player.figures import Move
from gamegrader.generators.games.player.game import DRAW, LOSS, Game
from gamegrader.generators.sandbox import Result, Returned, Session, Stopped, Value
from gamegrader.solvers import OverBudget

FUNCTION = "move"


class Turn(NamedTuple):
    """One call of the program."""

    number: int
    """Among the moves of both sides, from 1."""
    position: Any
    result: Result
    move: Move | None
    """What it returned, if that has the form of a move. It may be illegal."""


class Record(NamedTuple):
    start: str
    moves: tuple[Move, ...]
    steps_left: int
    fault: Turn | None
    """The turn on which the program lost its win, if it did."""
    forfeit: Turn | None = None
    """The turn on which it gave no legal move. It may be the fault, or come later."""
    is_drawn: bool = False


def play_match(game: Game[Any], program: str, starts: Sequence[str], steps: int) -> list[Record]:
    """A game from each start. Of those lost, only the first is played out, since the solver never errs."""
    records: list[Record] = []
    with Session(program, steps) as session:
        for start in starts:
            plays_out = not any(record.fault for record in records)
            records.append(_play(game, session, start, steps, plays_out))
    return records


def _play(game: Game[Any], session: Session, start: str, steps: int, plays_out: bool) -> Record:
    position, moves, fault = game.read(start), list[Move](), None
    while legal := game.moves(position):
        if len(moves) % 2:
            move = game.reply(position, moves[-1])
        else:
            result = session.call(FUNCTION, game.argument(position), steps=steps)
            if isinstance(result, Stopped) and not (result.is_out_of_steps or fault):
                raise OverBudget(result.reason)
            given = None
            if isinstance(result, Returned):
                given = _as_move(result.value, len(game.numbers))
                # A value may be huge, and records are kept.
                result = result._replace(value=Value(result.value.kind))
            turn = Turn(len(moves) + 1, position, result, given)
            if not isinstance(result, Returned) or given not in legal:
                return Record(start, tuple(moves), steps, fault or turn, turn)
            move, steps = given, steps - result.steps
            if not fault and game.value(game.play(position, move)) != LOSS:
                fault = turn
        moves.append(move)
        position = game.play(position, move)
        if fault and not plays_out:
            break
    return Record(start, tuple(moves), steps, fault, is_drawn=game.value(position) == DRAW)


def _as_move(value: Value, count: int) -> Move | None:
    """One whole number, or a tuple or list of several. True is no number here, nor is 1.0."""
    items = value.content if count > 1 and value.kind in ("tuple", "list") else (value,)
    is_move = len(items) == count and all(type(item.content) is int for item in items)
    return tuple(item.content for item in items) if is_move else None
