"""Functions of a list of digits, which are run both by this Python and in the sandbox."""

import math
from collections import deque
from functools import reduce
from itertools import combinations, count, product
from operator import xor


def flood_fill(values):
    """Recursion, closures, and a queue."""
    board = [[".bw."[(a * b + a) % 4] for a in values] for b in values]
    seen, size = set(), 0

    def fill(r, c):
        nonlocal size
        if not (0 <= r < len(board) > c >= 0) or (r, c) in seen:
            return set()
        if board[r][c] != ".":
            return {board[r][c]}
        seen.add((r, c))
        size += 1
        return set().union(*(fill(r + dr, c + dc) for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]))

    queue, touched = deque(product(range(len(board)), repeat=2)), []
    while queue:
        touched.append("".join(sorted(fill(*queue.popleft()))))
    return touched, size


def negamax(values, alpha=-math.inf, beta=math.inf):
    """Players take from either end."""
    if not values:
        return 0
    best = float("-inf")
    for taken, rest in (values[0], values[1:]), (values[-1], values[:-1]):
        best = max(best, taken - negamax(rest, beta=taken - alpha, alpha=taken - beta))
        if (alpha := max(alpha, best)) >= beta:
            break
    return best


def kayles(values):
    """Mex, a memo and the nim-sum."""
    memo: dict[int, int] = {}

    def grundy(n):
        if n not in memo:
            options = {grundy(a) ^ grundy(n - k - a) for k in (1, 2) for a in range(n - k + 1)}
            memo[n] = next(i for i in count() if i not in options)
        return memo[n]

    return reduce(xor, map(grundy, values), 0), max(memo, key=memo.get), memo


def loops(values):
    """Else clauses, and jumps out of them."""
    log = []
    for value in values:
        while value > 2:
            value -= 2
            if value == 5:
                break
            if value % 3:
                continue
            log += [value]
        else:
            if value == 1:
                continue
            elif value == 0:
                break
        log.append(-value)
    else:
        return log, "finished"
    return log


def scopes(values):
    """Late binding, defaults, shadowing and lazy generators."""
    x, (y, *rest), z = 1, values, [0]
    late, early = [lambda: x for x in values], [lambda x=x: x for x in values]  # noqa: B023
    lazy = (v * y for v in rest)
    y, rest = 10, []
    z[0] = z[0] = sum = len([last := v for v in values])

    def spread(first, second=y, *more):
        return first, second, more

    return x, z, sum, last, [g() for g in late + early], [*lazy, *lazy], spread(1), spread(*values)


def aliases(values):
    """What changes in place, and the order of evaluation."""
    a = b = values[:]
    a += (1, 2)
    a[0], a[a[0] % 3] = a[1], a[0]
    a[1:3] = range(3)
    a[a.pop() % 2] *= a.pop()
    del a[::3], b[0]
    grid = [[0] * 2] * 2
    grid[0][1] -= 4
    b.sort(key=lambda v: v % 3, reverse=True)
    table = {**dict(zip("ab", values, strict=False)), "c": 1}
    table |= [("a", None)]
    return b, a is b, grid, list(table.items()), table.keys() & {"a", "z"}


def texts(values):
    """Strings, formats and halves."""
    rows = [f"{v:04b}" for v in values]
    odd = "".join(str(column.count("1") % 2) for column in zip(*rows, strict=True))
    pairs = [(a / 2, -a // 2, round(b / 2), a % -3) for a, b in combinations(values, 2)]
    kinds = isinstance(values, list | tuple), type(pairs[0][0]) is float
    return int(odd, base=2), f"{pairs} {odd!r} {values[0] / 4:.2f}", str({1: (None,)}), kinds


def growing(values):
    """A generator sees the collection that it is filling."""
    distinct, again, sizes, sums = [], deque(), set(), {-1: 0}
    distinct.extend(v for v in values if v not in distinct)
    again += (v for v in values if v not in again)
    sizes.update(len(sizes) for _ in values)
    sums.update((i, sums[i - 1] + v) for i, v in enumerate(values))
    return distinct, again, sizes, sums
