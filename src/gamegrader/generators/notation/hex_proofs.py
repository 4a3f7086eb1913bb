"""A proof tree for the player to move, in a game that their own move ends."""

import re
from dataclasses import dataclass

from gamegrader.generators.notation.optional import says_none
from gamegrader.generators.notation.strategies import OTHERS, Branch, Forest, MoveTree
from gamegrader.generators.notation.typed import Typed


@dataclass(frozen=True)
class ProofTree(MoveTree):
    """One tree, or none. Several moves at the winner's turn are unreadable: that is a slip in typing."""

    def parse(self, typed: Typed) -> Forest:
        if says_none(typed):
            return ()
        forest = super().parse(typed)
        _check_shape(forest, (), typed)
        return forest

    def write(self, value: Forest) -> str:
        return MoveTree(self.cell).write(value) or "none"


def _check_shape(own_moves: Forest, line: tuple[str, ...], typed: Typed) -> None:
    place = f"after {' '.join(line)}" if line else "at the start"
    if len(own_moves) != 1:
        found = " and ".join(branch.move for branch in own_moves[:2]) or "none"
        raise typed.unreadable(f"The winner needs exactly one move {place}, and the tree has {found}.")
    move, replies = own_moves[0]
    if move == OTHERS:
        raise typed.unreadable(f"It is the winner's turn {place}, and {OTHERS} is only for replies.")
    if len(replies) == 1 and _lacks_a_comma(replies[0], typed):
        raise typed.unreadable(f"Put commas between the replies to {move}, and brackets round them.")
    for reply in replies:
        # In `a2, c2 a3` the answer may be meant for both, so only the last reply can plainly have none.
        if reply.replies or reply is not replies[-1]:
            _check_shape(reply.replies, (*line, move, reply.move), typed)


def _lacks_a_comma(reply: Branch, typed: Typed) -> bool:
    """In `b2 (a3 b3 * a3)`, what follows b3 is likelier to be another reply to b2 than a reply to b3.

    A bare line of play, with no bracket or star, has only one meaning.
    """
    if reply.move == OTHERS or not (reply.replies and reply.replies[0].replies):
        return False
    runs_on = re.search(rf"\b{reply.move}[-=>: ]+{re.escape(reply.replies[0].move)} +[\w*]", typed.text)
    return bool(runs_on and re.search(r"[(\[{*]", typed.text))
