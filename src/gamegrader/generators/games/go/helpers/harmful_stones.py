"""Where an extra stone hurts its owner, and the positions in which a guess is unlikely to find it."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from gamegrader.generators import within_budget
from gamegrader.solvers.go.rules import Board, Move, Player, Position, Value, board_of, each, for_player
from gamegrader.solvers.go.search import Search

USUAL_BOARDS = ((2, 4), (4, 2), (3, 3), (3, 3))
_FEWEST_CHOICES = 3
_MOST_EMPTY = 6
_TRIES = 10
"""To a draw, since so few are kept that the draws could otherwise run out."""

# Nine in ten harmful stones are in a corner, and most of the others cost five points.
_KEPT_BY_FREE_CORNERS = {2: 1 / 60, 3: 1 / 5, 4: 1 / 2}
_USUAL_LOSS, _USUAL_LOSSES_KEPT = 5, 1 / 3
_FIRST_OR_LAST_KEPT = 0.45

_Rows = tuple[str, ...]
"""A board, with `O` for a stone of the extra stone's owner, `X` for the opponent's, and `.` for none."""


def with_stone(start: Position, owner: Player, point: Move) -> Position:
    black, white = start.stones
    stones = (black | point, white) if owner is Player.BLACK else (black, white | point)
    return start._replace(history=(stones,))


def free_points(start: Position, owner: Player) -> list[Move]:
    """The empty points on which the stone leaves every block a liberty."""
    points = each(start.empty)
    return [p for p in points if start.board.all_have_liberties(with_stone(start, owner, p).stones)]


def _harmful_points(search: Search, start: Position, owner: Player) -> list[Move]:
    value, points = search.value(start), free_points(start, owner)
    return [point for point in points if not search.secures(with_stone(start, owner, point), owner, value)]


class Harm(NamedTuple):
    points: tuple[Move, ...]
    nodes: int
    """The positions searched to find them."""


# Finding different positions for a whole class means drawing the same ones many times.
@lru_cache(maxsize=1 << 12)
def harm(start: Position, owner: Player) -> Harm:
    search = Search(start.board)
    return Harm(tuple(_harmful_points(search, start, owner)), search.nodes)


@lru_cache(maxsize=1 << 12)
def greatest_loss(start: Position, owner: Player) -> Value:
    search = Search(start.board)
    value, afters = search.value(start), (with_stone(start, owner, p) for p in harm(start, owner).points)
    return max((for_player(owner, value - search.value(after)) for after in afters), default=0)


def random_start(rng: Random, board: Board, owner: Player, budget: int) -> Position | None:
    """A position in which the owner's stone can hurt, or None if none that was tried is worth asking."""
    for _ in range(_TRIES):
        # Every board is as likely as any other, so that the few with hardly a stone do not keep coming up.
        rows = tuple("".join(rng.choices("OX.", k=board.cols)) for _ in range(board.rows))
        if not _FEWEST_CHOICES < "".join(rows).count(".") <= _MOST_EMPTY:
            continue
        owner_moves = rng.random() < 1 / 2
        if rng.random() < _chance_to_keep(_least_image(rows), owner_moves, budget):
            start = _position(rows, owner, owner_moves)
            first, *_, last = free_points(start, owner)
            # What is first depends on how the board is turned.
            is_at_an_end = not {first, last}.isdisjoint(harm(start, owner).points)
            if not is_at_an_end or rng.random() < _FIRST_OR_LAST_KEPT:
                return start
    return None


def _least_image(rows: _Rows) -> _Rows:
    """The same for a board and for its turns and reflections."""
    turned = tuple(map("".join, zip(*rows, strict=True)))
    steps = 1, -1
    images = (tuple(r[::x] for r in image[::y]) for image in (rows, turned) for x in steps for y in steps)
    return min(images, key=lambda image: (len(image), image))


def _position(rows: _Rows, owner: Player, owner_moves: bool) -> Position:
    board = board_of(len(rows), len(rows[0]))
    signs = dict(zip(each(board.points), "".join(rows), strict=True))
    mine, theirs = (sum(point for point in signs if signs[point] == sign) for sign in "OX")
    stones = (mine, theirs) if owner is Player.BLACK else (theirs, mine)
    return Position(board, (stones,), owner if owner_moves else owner.opponent)


# Few tries are kept, but up to symmetry there are only a few thousand boards to search.
@lru_cache(maxsize=1 << 14)
def _chance_to_keep(rows: _Rows, owner_moves: bool, budget: int) -> float:
    start = _position(rows, Player.BLACK, owner_moves)
    board, choices = start.board, free_points(start, Player.BLACK)
    if len(choices) < _FEWEST_CHOICES:
        return 0
    harmful = within_budget(lambda: _harmful_points(Search(board, budget), start, Player.BLACK), [])
    if not 0 < 3 * len(harmful) < start.empty.bit_count():
        return 0
    corners = (board.corners & sum(choices)).bit_count()
    in_corners = board.corners & sum(harmful)
    if 2 * in_corners.bit_count() > corners:
        return 0
    # Other boards have too few positions to be choosy.
    if (board.rows, board.cols) not in USUAL_BOARDS:
        return 1
    chance = _KEPT_BY_FREE_CORNERS[corners] if in_corners else 1
    return chance * _USUAL_LOSSES_KEPT if _costs(start, harmful[0], _USUAL_LOSS) else chance


def _costs(start: Position, point: Move, loss: int) -> bool:
    """Whether a Black stone there costs just that much, which is quicker to tell than what it does cost."""
    search, after = Search(start.board), with_stone(start, Player.BLACK, point)
    value = search.value(start) - loss
    return not search.secures(after, Player.BLACK, value + 1) and search.secures(after, Player.BLACK, value)
