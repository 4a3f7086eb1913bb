"""Chains of bridges: wins that need no search.

Two groups that share two empty neighbours cannot be cut, and neither can a group with two empty neighbours
on a border. Such links with no cell in common add up (the AND rule of Anshelevich 2002).
"""

from gamegrader.solvers.hex.board import Board, Cells, Player


def bridge_chain(board: Board, player: Player, stones: Cells, empty: Cells) -> Cells | None:
    """The empty cells with which `player` joins the borders even when moving second, if bridges suffice.

    The search is greedy, so None proves nothing, except that the borders are not yet joined.
    """
    near, far = board.borders[player]
    reached = board.flood(near, stones)
    if reached & far:
        return 0
    groups = []
    rest = stones & ~reached
    while rest:
        group = board.flood(rest & -rest, rest)
        groups.append((group, board.around(group) & empty))
        rest ^= group
    frontier = [((board.around(reached) | near) & empty, 0)]
    for liberties, used in frontier:
        if link := _two_of(liberties & far & ~used):
            return used | link
        for entry in groups[:]:
            group, around = entry
            if link := _two_of(liberties & around & ~used):
                if group & far:
                    return used | link
                groups.remove(entry)
                frontier.append((around, used | link))
    return None


def _two_of(cells: Cells) -> Cells:
    rest = cells & (cells - 1)
    return rest and (cells ^ rest) | (rest & -rest)
