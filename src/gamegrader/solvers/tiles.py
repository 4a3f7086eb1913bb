"""Sliding tiles on boards up to 3×3. Those have 181,440 positions at most, which bounds every search here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, islice
from math import factorial

Board = bytes
"""The tile in each cell, in row order."""
Slides = tuple[int, ...]
"""The tiles slid."""
Layer = dict[Board, int]
"""The positions at one depth, each with a tile that was slid to reach it."""

BLANK = 0
LONGEST_SIDE = 3

_SWAPS = [bytes.maketrans(bytes([BLANK, tile]), bytes([tile, BLANK])) for tile in range(LONGEST_SIDE**2)]


def slide(board: Board, tile: int) -> Board:
    """The tile and the blank change places, wherever they are."""
    return board.translate(_SWAPS[tile])


def inversions(board: Board) -> int:
    return sum(first > second > BLANK for first, second in combinations(board, 2))


@dataclass(frozen=True)
class Puzzle:
    rows: int
    cols: int
    other_goal: Board = b""
    """In place of 1, 2, … with the blank last."""

    @cached_property
    def goal(self) -> Board:
        return self.other_goal or bytes([*range(1, self.rows * self.cols), BLANK])

    @property
    def farthest(self) -> int:
        """The most slides that a board needs, with at least two rows and two columns."""
        is_blank_central = self.rows == self.cols == 3 and self.goal[4] == BLANK
        return {4: 6, 6: 21, 9: 31}[self.rows * self.cols] - is_blank_central

    @property
    def reachable(self) -> int:
        """How many positions a board leads to: half of all, or in a line, the places of the blank."""
        cells = self.rows * self.cols
        return cells if 1 in (self.rows, self.cols) else factorial(cells) // 2

    def movable(self, board: Board) -> list[int]:
        return [board[cell] for cell in self._neighbours[board.index(BLANK)]]

    def follow(self, board: Board, slides: Slides) -> list[Board]:
        """The board and those that follow it, as far as the slides are legal."""
        boards = [board]
        for tile in slides:
            if tile not in self.movable(boards[-1]):
                break
            boards.append(slide(boards[-1], tile))
        return boards

    def offset(self, cell: int, other: int) -> tuple[int, int]:
        return abs(cell // self.cols - other // self.cols), abs(cell % self.cols - other % self.cols)

    def distances(self, board: Board) -> list[int]:
        """The Manhattan distance from home of tile 1, tile 2, and so on."""
        return [sum(self.offset(board.index(tile), self.goal.index(tile))) for tile in range(1, len(board))]

    def rows_below_blank(self, board: Board) -> int:
        return self.rows - 1 - board.index(BLANK) // self.cols

    def parity(self, board: Board) -> int:
        """A vertical slide passes cols - 1 tiles, so no slide changes this."""
        return (inversions(board) + (self.cols - 1) * self.rows_below_blank(board)) % 2

    def is_solvable(self, board: Board) -> bool:
        """Up to 3×3, having the goal's parity suffices."""
        return self.parity(board) == self.parity(self.goal)

    def solve(self, board: Board) -> Slides | None:
        """A shortest solution, by breadth-first search from both ends."""
        if not self.is_solvable(board):
            return None
        searches = self.layers(board), self.layers(self.goal)
        forward, backward = sides = [next(searches[0])], [next(searches[1])]
        while not (middle := forward[-1].keys() & backward[-1].keys()):
            turn = len(forward) > len(backward)
            sides[turn].append(next(searches[turn]))
        return _way_back(min(middle), forward)[::-1] + _way_back(min(middle), backward)

    def layers(self, board: Board) -> Iterator[Layer]:
        """The positions that are 0, 1, 2, … slides away."""
        before: Layer = {}
        layer = {board: BLANK}
        while layer:
            yield layer
            # A slide changes the colour of the blank's cell on a chessboard, so no edge stays in a layer.
            children = ((slide(parent, tile), tile) for parent in layer for tile in self.movable(parent))
            before, layer = layer, {child: tile for child, tile in children if child not in before}

    def layer_sizes(self, board: Board, depth: int) -> tuple[int, ...]:
        """Renaming tiles and mirroring change no size, so boards share them by the place of the blank."""
        row, col = divmod(board.index(BLANK), self.cols)
        blank = min(row, self.rows - 1 - row) * self.cols + min(col, self.cols - 1 - col)
        usual = Puzzle(self.rows, self.cols)
        return _layer_sizes(usual, slide(usual.goal, usual.goal[blank]), depth)

    def met(self, board: Board, depth: int | None) -> tuple[int, int]:
        """Bounds, over all orders of moves, on the positions met up to and with a goal at that depth."""
        if depth is None:
            return self.reachable, self.reachable
        sizes = self.layer_sizes(board, depth)
        return sum(sizes[:-1]) + 1, sum(sizes)

    def walks(self, board: Board, depth: int) -> int:
        """The nodes down to `depth` of a search that remembers nothing."""
        ends, total = Counter([board.index(BLANK)]), 1
        for _ in range(depth):
            ends = Counter({cell: sum(ends[n] for n in near) for cell, near in enumerate(self._neighbours)})
            total += ends.total()
        return total

    def dead_ends(self, board: Board, bound: int, done: Slides = ()) -> Iterator[Slides]:
        """The leaves of one pass of IDA*, which keeps slides plus distance within `bound`."""
        is_leaf = True
        for tile in self.movable(board):
            after = slide(board, tile)
            if (tile,) != done[-1:] and len(done) + 1 + sum(self.distances(after)) <= bound:
                is_leaf = False
                yield from self.dead_ends(after, bound, (*done, tile))
        if is_leaf:
            yield done

    @cached_property
    def _neighbours(self) -> list[list[int]]:
        cells = range(self.rows * self.cols)
        return [[other for other in cells if sum(self.offset(cell, other)) == 1] for cell in cells]


@lru_cache(maxsize=2)
def scrambles(puzzle: Puzzle, fewest: int, most: int) -> list[tuple[Board, int]]:
    """Each board whose shortest solution has from `fewest` to `most` slides, with that length."""
    layers = islice(enumerate(puzzle.layers(puzzle.goal)), fewest, most + 1)
    return [(board, depth) for depth, layer in layers for board in layer]


@cache
def _layer_sizes(puzzle: Puzzle, board: Board, depth: int) -> tuple[int, ...]:
    return tuple(map(len, islice(puzzle.layers(board), depth + 1)))


def _way_back(board: Board, layers: list[Layer]) -> Slides:
    slides = []
    for layer in reversed(layers[1:]):
        slides.append(layer[board])
        board = slide(board, layer[board])
    return tuple(slides)
