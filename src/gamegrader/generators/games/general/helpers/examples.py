"""The longer example questions, as an instructor would write them."""

AREA_SCORING = {
    "text": "A Go board is a list of rows of `b`, `w` and `.`. Complete `score`, which gives Black's area "
    "minus White's. A player's area is their stones, and the empty regions that touch only their stones.",
    "code": """
def score(board):
    rows, cols = len(board), len(board[0])
    b = w = 0
    seen = set()
    for r in range(rows):
        for c in range(cols):
            if board[r][c] == 'b':
                b += 1
            elif board[r][c] == 'w':
                w += 1
            elif (r, c) not in seen:
                seen.add((r, c))
                stack, n, touches = [(r, c)], 0, set()
                while stack:
                    y, x = stack.pop()
                    n += 1
                    for j, i in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
                        if ____:
                            if board[j][i] != '.':
                                touches.add(board[j][i])
                            elif (j, i) not in seen:
                                seen.add((j, i))
                                stack.append((j, i))
                if touches == {'b'}:
                    ____
                elif ____:
                    w += n
    return b - w
""",
    "answer": ["0 <= j < rows and 0 <= i < cols", "b += n", "touches == {'w'}"],
    "tests": ["score(['.b.', '.bw', '.b.']) == 5", "score(['.bw..', '.bw..']) == -2"],
    "hidden": [
        "score(['..', '..']) == 0",
        "score(['...', '.w.', '...']) == -9",
        "score(['b..', '...', '..w']) == 0",
        "score(['.b.w', 'bb.w', '.bww'])",
        "score(['..b', 'bbb', 'wwb', '.ww'])",
        "score(['.w.b..b'])",
        "score(['..bw.', '..bw.', 'bbbww', '..bw.'])",
        "score(['.', 'w', '.', '.', 'w', 'b'])",
    ],
    "explanation": "Each empty region is filled once, and counts for a player if it touches no other.",
}

MEX = {
    "text": "Complete `mex`, which gives the least whole number, from 0 up, that is not among the values.",
    "code": "def mex(values):\n    ____",
    "answer": "n = 0\nwhile n in values:\n    n += 1\nreturn n",
    "tests": ["mex([0, 1, 3]) == 2", "mex([1, 2]) == 0"],
    "hidden": ["mex([])", "mex([0])", "mex([2, 0, 1])", "mex([0, 0, 1, 1, 4])", "mex([3, 1, 0, 2, 5, 4, 9])"],
}

ALPHA_BETA = {
    "text": "A tree is a list of subtrees, or a leaf's value for the player to move there. Complete this "
    "negamax search, which cuts off when $\\alpha \\ge \\beta$. `search` gives the value and the number of "
    "leaves read.",
    "code": """
def search(tree):
    leaves = []

    def negamax(node, alpha, beta):
        if isinstance(node, int):
            leaves.append(node)
            return node
        best = -inf
        for child in node:
            best = max(best, ____)
            alpha = max(alpha, best)
            if ____:
                break
        return best

    return negamax(tree, -inf, inf), len(leaves)
""",
    "answer": ["-negamax(child, -beta, -alpha)", "alpha >= beta"],
    "tests": ["search([[3, 5], [2, 9]]) == (3, 3)", "search([4, -1]) == (1, 2)"],
    "hidden": [
        "search([[4, 6], [4, 1], [7, 5]])",
        "search([[1, 2], [3, 4], [0, 8, 9]])",
        "search([[[1, -2], [-5, 4]], [[3, 6], [0, 2]]])",
        "search([[5, 6], [[[2, 9], [7, 8]], 6]])",
        "search([[-3, -1], [-7, 2], [-3, -9]])",
    ],
}

GRUNDY = {
    "text": "In a subtraction game, a move takes one of the amounts in `moves` from the pile. Write "
    "`grundy`, which gives the Grundy value of a pile.",
    "starter": """
def grundy(pile, moves):
    # `moves` is a tuple of amounts.
    ...
""",
    "answer": """
def grundy(pile, moves):
    values = []
    for size in range(pile + 1):
        options = {values[size - move] for move in moves if move <= size}
        values.append(min(set(range(len(moves) + 1)) - options))
    return values[pile]
""",
    "tests": ["grundy(5, (1, 2)) == 2", "grundy(7, (1, 3, 4)) == 0"],
    "hidden": [
        "grundy(0, (1,))",
        "grundy(5, (1, 3, 4))",
        "grundy(11, (1, 3, 4))",
        "grundy(3, (2, 5))",
        "grundy(14, (1, 2, 3, 4))",
        "grundy(17, (2, 3, 7))",
    ],
    "explanation": "Each value is the least that no move reaches, so the table is filled from 0 up.",
}

UNION_FIND = {
    "text": "A Hex program must know which stones are connected. Write the class `Groups`. `join(a, b)` "
    "connects two cells, and `size(a)` counts the cells connected to `a`, itself included.",
    "starter": """
class Groups:
    def join(self, a, b): ...

    def size(self, a): ...
""",
    "answer": """
class Groups:
    def __init__(self):
        self.members = {}

    def join(self, a, b):
        group = self.members.get(a, {a}) | self.members.get(b, {b})
        self.members.update(dict.fromkeys(group, group))

    def size(self, a):
        return len(self.members.get(a, {a}))
""",
    "tests": ["g = Groups(); g.join('a1', 'a2'); g.size('a2') == 2"],
    "hidden": [
        "Groups().size('c3')",
        "g = Groups(); g.join('a1', 'a2'); g.join('a2', 'a1'); g.size('a1')",
        "g = Groups(); g.join('a1', 'a2'); g.join('b1', 'c1'); g.join('a2', 'b1'); g.size('c1')",
        "g = Groups(); g.join('a1', 'a2'); g.join('a3', 'a2'); Groups().size('a1'), g.size('a3')",
    ],
}

HEX_PROOF = {
    "text": "Prove that the first player wins Hex.",
    "lines": [
        "Hex has no draws, so one player has a winning strategy.",
        "An extra stone never hurts its owner.",
        "Suppose that the second player has that strategy.",
        "Then the first player can play anywhere, follow it too, and win.",
        "Both cannot win, so the strategy is the first player's.",
        "The first player wins by mirroring each move.",
    ],
    "needs": {"C": "A", "D": "B C", "E": "D"},
    "distractors": "F",
}

NIM_SUM = {
    "text": "Build the function that computes a nim-sum.",
    "code": True,
    "lines": [
        "def nim_sum(piles):",
        "    total = 0",
        "    for pile in piles:",
        "        total ^= pile",
        "    return total",
    ],
}

UCB1 = {
    "text": "A move has won {{w}} of its {{n}} playouts, and its parent has had {{N}}. "
    r"What is its UCB1 score, $w/n + \sqrt{2 \ln N / n}$?",
    "variables": {"n": "4..30", "w": "1..n-1", "N": "2*n..200"},
    "constraints": ["2*w != n"],
    "answer": "w/n + sqrt(2*ln(N)/n)",
    "wrong_answers": [
        {"answer": "w/n + sqrt(2*log(N, 10)/n)", "code": "base-ten", "hint": "ln is not to base 10."}
    ],
}

TREE_NODES = {
    "text": "Each node of a tree has {{b}} children. How many nodes are there down to depth $d$?",
    "variables": {"b": "3..40"},
    "symbols": {"d": "0..12"},
    "answer": "(b^(d+1) - 1) / (b - 1)",
    "explanation": r"Sum the geometric series $1 + {{b}} + {{b^2}} + \dots$.",
}

TWO_PILES = {
    "text": "Two Nim piles have {{a}} and {{b}} stones. What is their nim-sum?",
    "variables": {"a": "10..99", "b": "10..99"},
    "constraints": ["a != b"],
    "answer": "xor(a, b)",
}

NIM_IN_STEPS = {
    "text": "A game of Nim has piles of {{a}}, {{b}} and {{c}} stones.",
    "variables": {"a": "9..60", "b": "9..60", "c": "9..60"},
    "constraints": ["xor(a, b, c) != 0", "xor(b, c) < a"],
    "parts": [
        {"id": "nim_sum", "text": "What is the nim-sum of the piles?", "answer": "xor(a, b, c)"},
        {
            "id": "left",
            "text": "How many stones does a winning move leave in the pile of {{a}}?",
            "answer": "xor(a, nim_sum)",
            "explanation": "That is the nim-sum of {{a}} and {{nim_sum}}.",
        },
    ],
}
