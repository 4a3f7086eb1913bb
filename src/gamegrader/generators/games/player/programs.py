"""Each game's starter code, random player and model program. They run only in the sandbox."""

NIM_STARTER = """\
def move(position):
    # Legal, but weak: one stone from the first pile.
    for pile, size in enumerate(position):
        if size > 0:
            return pile, 1"""

SUBTRACTION_STARTER = """\
def move(position):
    # Legal, but weak: as few stones as possible.
    return {take}"""

BOARD_STARTER = """\
def move(position):
    # Legal, but weak: the first empty cell.
    for row, cells in enumerate(position):
        for col, cell in enumerate(cells):
            if cell == '.':
                return row, col"""

NIM_AT_RANDOM = """\
from random import choice, randint

def move(position):
    pile = choice([pile for pile, size in enumerate(position) if size])
    return pile, randint(1, position[pile])"""

SUBTRACTION_AT_RANDOM = """\
from random import choice

def move(position):
    return choice([take for take in {takes} if take <= position])"""

BOARD_AT_RANDOM = """\
from random import choice

def move(position):
    lines = range(len(position))
    return choice([(r, c) for r in lines for c in lines if position[r][c] == '.'])"""

NIM = """\
def move(position):
    total = 0
    for size in position:
        total ^= size
    for pile, size in enumerate(position):
        target = size ^ total
        if target < size:
            return pile, size - target"""

MISERE_NIM = """\
def is_losing(piles):
    total = 0
    for size in piles:
        total ^= size
    return total == (1 if max(piles) <= 1 else 0)


def move(position):
    for pile, size in enumerate(position):
        after = list(position)
        for take in range(1, size + 1):
            after[pile] = size - take
            if is_losing(after):
                return pile, take"""

SUBTRACTION = """\
TAKES = {takes}
wins = []  # For each pile, whether the mover wins.


def move(position):
    for size in range(len(wins), position):
        after = [wins[size - t] for t in TAKES if t <= size]
        wins.append({is_win})
    for take in TAKES:
        if take <= position and not wins[position - take]:
            return take"""
NORMAL_WIN, MISERE_WIN = "False in after", "False in after or not after"

TICTACTOE = """\
from functools import cache

LINES = [
    (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6),
    (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6),
]


@cache
def result(board, cell, mark):
    # 1 if playing there wins, 0 if it draws, -1 if it loses.
    board = board[:cell] + mark + board[cell + 1:]
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] == mark:
            return 1
    other = 'o' if mark == 'x' else 'x'
    empty = [i for i in range(9) if board[i] == '.']
    return -max((result(board, i, other) for i in empty), default=0)


def move(position):
    board = ''.join(map(''.join, position))
    for cell in range(9):
        if board[cell] == '.' and result(board, cell, 'x') == 1:
            return divmod(cell, 3)"""

HEX = """\
from functools import cache

SIZE = {size}
STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, 1), (1, -1)]


@cache
def joins(stones):
    # Whether they join the top row to the bottom row.
    reached = [(r, c) for r, c in stones if r == 0]
    for r, c in reached:
        for dr, dc in STEPS:
            cell = r + dr, c + dc
            if cell in stones and cell not in reached:
                reached.append(cell)
    return any(r == SIZE - 1 for r, c in reached)


@cache
def winning_move(black, empty):
    if joins(black | empty):  # Otherwise White has won.
        for cell in sorted(empty):
            if is_won(black | {{cell}}, empty - {{cell}}):
                return cell


def is_won(black, empty):
    # White is to move.
    return joins(black) or bool(empty) and all(
        winning_move(black, empty - {{cell}}) for cell in empty
    )


def move(position):
    def cells(sign):
        return frozenset(
            (r, c) for r in range(SIZE) for c in range(SIZE)
            if position[r][c] == sign
        )

    return winning_move(cells('b'), cells('.'))"""
