"""Right programs as students write them: plain searches, which share nothing with the model programs."""

SUBTRACTION = """
from functools import lru_cache

@lru_cache(maxsize=None)
def wins(n):
    moves = [k for k in {take} if k <= n]
    return any(not wins(n - k) for k in moves) if moves else {misere}

def move(position):
    return max(k for k in {take} if k <= position and not wins(position - k))
"""

NIM = """
import random
from functools import reduce

def move(position):
    total = reduce(int.__xor__, position)
    return random.choice([[i, n - (n ^ total)] for i, n in enumerate(position) if n ^ total < n])
"""

TICTACTOE = """
def winner(b):
    lines = b + [[b[r][c] for r in range(3)] for c in range(3)]
    lines += [[b[i][i] for i in range(3)], [b[i][2 - i] for i in range(3)]]
    for line in lines:
        if line[0] != '.' and line[0] == line[1] == line[2]:
            return line[0]

def minimax(b, player):
    if won := winner(b):
        return (1 if won == 'x' else -1), None
    scores = []
    for r in range(3):
        for c in range(3):
            if b[r][c] == '.':
                b[r][c] = player
                scores.append((minimax(b, 'o' if player == 'x' else 'x')[0], (r, c)))
                b[r][c] = '.'
    return (max if player == 'x' else min)(scores, default=(0, None))

def move(position):
    return minimax(position, 'x')[1]
"""

HEX = """
def has_won(b, player):
    n = len(b)
    stack = [(0, i) if player == 'b' else (i, 0) for i in range(n)]
    seen = set()
    while stack:
        r, c = stack.pop()
        if 0 <= r < n and 0 <= c < n and (r, c) not in seen and b[r][c] == player:
            if (r if player == 'b' else c) == n - 1:
                return True
            seen.add((r, c))
            stack += [(r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c), (r - 1, c + 1), (r + 1, c - 1)]
    return False

def winning_move(b, player):
    for r in range(len(b)):
        for c in range(len(b)):
            if b[r][c] == '.':
                b[r][c] = player
                wins = has_won(b, player) or not winning_move(b, 'w' if player == 'b' else 'b')
                b[r][c] = '.'
                if wins:
                    return r, c

def move(position):
    return winning_move(position, 'b')
"""
