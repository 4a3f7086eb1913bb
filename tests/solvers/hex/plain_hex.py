"""Hex by its definition, for the pruning rules and strategies to be checked against."""

from functools import cache
from itertools import product

from hypothesis import strategies as st

from gamegrader.solvers.bitboards import Player, each
from gamegrader.solvers.hex.board import Position, board_of

STEPS = (0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)


@cache
def joined(board, player, stones):
    places = set(map(board.place, each(stones)))
    reached, frontier = set(), [place for place in places if place[player] == 0]
    while frontier:
        row, col = place = frontier.pop()
        if place in places and place not in reached:
            reached.add(place)
            frontier += [(row + down, col + across) for down, across in STEPS]
    return any(place[player] == board.size - 1 for place in reached)


@cache
def wins(board, player, stones, empty, moving_first):
    """Cells that are neither the player's nor empty are the opponent's. The board is played full."""
    if not empty:
        return joined(board, player, stones)
    if moving_first:
        return any(wins(board, player, stones | cell, empty ^ cell, False) for cell in each(empty))
    return all(wins(board, player, stones, empty ^ cell, True) for cell in each(empty))


def winning_moves(position):
    board, mine, _, mover = position
    return [c for c in each(position.empty) if wins(board, mover, mine | c, position.empty ^ c, False)]


def subsets(cells):
    return map(sum, product(*((0, cell) for cell in each(cells))))


@st.composite
def positions(draw, largest=7, most_empty=9):
    """Most are close: the last stones are placed only where they leave both players a route."""
    rng, board = draw(st.randoms(use_true_random=True)), board_of(draw(st.integers(2, largest)))
    stones, cells = [0, 0], list(each(board.cells))
    rng.shuffle(cells)
    left, wanted = len(cells), rng.randint(most_empty - 3, most_empty)
    for needed in (3, 2, 1):
        for cell in cells:
            player = Player(rng.randrange(2))
            if left > wanted and not cell & sum(stones):
                for colour in (player, player.opponent):
                    rest = board.cells & ~(sum(stones) | cell)
                    if _needs(board, colour, stones[colour] | cell, rest, needed):
                        stones[colour] |= cell
                        left -= 1
                        break
    mover = Player(rng.randrange(2))
    return Position(board, stones[mover], stones[mover.opponent], mover)


def _needs(board, player, stones, empty, at_least):
    near, far = board.borders[player]
    reached = board.flood(near, stones)
    for _ in range(at_least - 1):
        step = (near | board.around(reached)) & empty
        reached = board.flood(reached | step, stones | reached | step)
    return not reached & far
