"""Dead, captured and vulnerable cells (Björnsson, Hayward, Johanson and van Rijswijck 2007).

A cell is dead if its colour never changes who wins, so once filled in it counts as a stone of both players.
Each test looks at the six neighbours of every cell at once.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.grid import BLACK, Grid, stride
from gamegrader.solvers.hex.kernels.words import Array, bit, place, word

Ring = tuple[int, int, int, int, int, int]
"""A set of cells for each direction, anticlockwise from the right."""


@kernel
def dead(grid: Grid, player: int, own: int, other: int) -> int:
    """Stones can be dead too."""
    return _dead(_ring(grid, player, own), _ring(grid, 1 - player, other)) & grid.cells


@kernel
def captured(grid: Grid, player: int, own: int, other: int) -> int:
    """Pairs in which the player's stone on either cell kills the other. Both are as good as the player's."""
    killable, pairs = _killable(grid, player, own, other), word(0)
    for direction, step in enumerate(_steps(grid)):
        pairs |= killable[direction] & _moved(killable[(direction + 3) % 6], -step)
    return pairs


@kernel
def fill_in(grid: Grid, player: int, own: int, other: int) -> tuple[int, int]:
    """Both players' stones with the dead and captured cells added, which leaves the winner the same."""
    before = word(-1)
    while before != own | other:
        before = own | other
        lifeless = dead(grid, player, own, other) & ~before
        own, other = own | lifeless, other | lifeless
        own |= captured(grid, player, own, other)
        other |= captured(grid, 1 - player, other, own)
    return own, other


@kernel
def vulnerable(grid: Grid, player: int, own: int, other: int, cells: int) -> tuple[int, int]:
    """Those of `cells` where a reply would kill the player's stone, and one such reply to each.

    A player who can win has a winning move that is not vulnerable, though one that is may win too.
    """
    killable, found, replies = _killable(grid, 1 - player, other, own), word(0), word(0)
    for direction, step in enumerate(_steps(grid)):
        replies |= _moved(killable[direction] & cells & ~found, step)
        found |= killable[direction] & cells
    return found, replies


@kernel
def find_captures(grid: Grid, player: int, own: int, empty: int, captures: Array) -> None:
    """For each empty cell, the pairs of its neighbours that the player's stone there would capture."""
    a, b = _ring(grid, player, own), _ring(grid, 1 - player, grid.cells & ~(own | empty))
    # For each direction, the cells that stones on that neighbour and the next would kill.
    killed, steps = a, _steps(grid)
    for _ in range(6):
        killed = _turned(killed, empty & (a[2] & (a[3] | a[5] | b[4]) | a[5] & (a[4] | b[3]) | b[3] & b[4]))
        a, b = _turned(a, a[0]), _turned(b, b[0])
    captures.fill(word(0))
    for direction in range(6):
        first, second = steps[direction], steps[(direction + 1) % 6]
        cells = empty & _moved(killed[(direction + 2) % 6], -first)
        cells &= _moved(killed[(direction + 4) % 6], -second)
        while cells:
            captures[place(cells)] |= bit(place(cells) + first) | bit(place(cells) + second)
            cells &= cells - 1


@kernel
def _steps(grid: Grid) -> Ring:
    down = stride(grid)
    return 1, 1 - down, -down, -1, down - 1, down


@kernel
def _moved(cells: int, step: int) -> int:
    return cells << (step & 31) if step > 0 else cells >> (-step & 31)


@kernel
def _ring(grid: Grid, player: int, stones: int) -> Ring:
    """The cells whose neighbour in each direction is one of the stones, or the player's border."""
    edges = grid.cells if player == BLACK else word(0)
    top, bottom, left, right = grid.top & edges, grid.bottom & edges, grid.left & ~edges, grid.right & ~edges
    slant, down = stride(grid) - 1, stride(grid)
    return (
        stones >> 1 | right,
        stones << slant | top | right,
        stones << down | top,
        stones << 1 | left,
        stones >> slant | bottom | left,
        stones >> down | bottom,
    )


@kernel
def _turned(ring: Ring, last: int) -> Ring:
    return ring[1], ring[2], ring[3], ring[4], ring[5], last


@kernel
def _dead(a: Ring, b: Ring) -> int:
    """Four neighbours in a row of one colour; three, facing one of the other; or two facing two."""
    found = word(0)
    for _ in range(6):
        found |= a[0] & a[1] & (a[2] & (a[3] | b[4]) | b[3] & b[4]) | b[0] & b[1] & b[2] & (b[3] | a[4])
        a, b = _turned(a, a[0]), _turned(b, b[0])
    return found


@kernel
def _killable(grid: Grid, player: int, own: int, other: int) -> Ring:
    """The empty cells that the player would kill with a stone on the empty neighbour in each direction."""
    empty = grid.cells & ~(own | other)
    a, b = _ring(grid, player, own), _ring(grid, 1 - player, other)
    killable = a
    for step in _steps(grid):
        killed = _dead((a[0] | empty, a[1], a[2], a[3], a[4], a[5]), b)
        killable = _turned(killable, killed & empty & _moved(empty, -step))
        a, b = _turned(a, a[0]), _turned(b, b[0])
    return killable
