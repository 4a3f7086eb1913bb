"""A proof tree for the player to move, in a game that their own move ends."""

import re
from dataclasses import dataclass

from gamegrader.generators.notation.strategies import OTHERS, Forest, MoveTree
from gamegrader.generators.notation.typed import Typed

_NO_TREE = re.compile(r"none|impossible|(there is )?no (such |proof )?tree")


@dataclass(frozen=True)
class ProofTree(MoveTree):
    """One tree, or none. Several moves at the winner's turn are unreadable: that is a slip in typing."""

    def parse(self, typed: Typed) -> Forest:
        if _NO_TREE.fullmatch(typed.text.strip()):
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
    for reply in replies:
        # In `a2, c2 a3` the answer may be meant for both, so only the last reply can plainly have none.
        if reply.replies or reply is not replies[-1]:
            _check_shape(reply.replies, (*line, move, reply.move), typed)
