"""What a stone on an empty point does, as `go.legal-moves` asks and explains it."""

from gamegrader.generators.documents import Document
from gamegrader.generators.games.go.helpers.moves import name_of, names_of, picture, why_illegal
from gamegrader.solvers.go.rules import Fault, Move, Position, each

MARKED_POINTS = 4


def effect(position: Position, point: Move) -> str:
    """`capture`, `ordinary`, `suicide` or `superko`."""
    if fault := position.fault(point):
        return fault.name.lower()
    return "capture" if position.captures(point) else "ordinary"


def explain_effect(position: Position, point: Move) -> Document:
    name, captured = name_of(position.board, point), names_of(position.board, position.captures(point))
    match effect(position, point):
        case "ordinary":
            return [f"**{name}** is ordinary: it has a liberty, and captures nothing."]
        case "capture":
            return [f"**{name}** captures {', '.join(captured)}, and the board is new."]
        case "suicide":
            return [f"**{name}** {why_illegal(position, point)}."]
    taking = f" It would capture {', '.join(captured)}, and leave this:" if captured else ""
    return [f"**{name}** {why_illegal(position, point)}.{taking}", picture(position.play(point))]


def looks_like_suicide(position: Position, point: Move) -> bool:
    """Whether the stone has no liberty until its captures are removed."""
    stones, mover = position.stones, position.to_move
    surrounded = position.board.without_liberties(stones[mover] | point, stones[mover.opponent])
    return bool(point & surrounded and position.captures(point))


def has_varied_effects(position: Position, superko: bool) -> bool:
    """Whether its empty points have three of the four effects, with superko among them if that is asked."""
    if position.empty.bit_count() < min(MARKED_POINTS + 1, position.board.area // 3 + 1):
        return False
    # A repetition adds one stone to the mover's, which is far quicker to look for.
    stones, mover = position.stones[position.to_move], position.to_move
    if superko and not any(stones & past[mover] == stones != past[mover] for past in position.history):
        return False
    if superko and not any(position.fault(point) is Fault.SUPERKO for point in each(position.empty)):
        return False
    return len({effect(position, point) for point in each(position.empty)}) >= 3
