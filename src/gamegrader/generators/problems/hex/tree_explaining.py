"""A smallest proof tree as an outline, with its nodes counted."""

from collections.abc import Iterator

from gamegrader.generators.documents import Document
from gamegrader.generators.problems.hex.position import HexProblem
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.duels import Duel
from gamegrader.solvers.hex.proof_trees import Step, Verifier

MOST_LINES = 40


def explain_tree(problem: HexProblem, tree: Step) -> Document:
    move, figure = problem.name_of(tree.move), problem.figure([tree.move])
    if not tree.answers:
        return [f"**{move}** joins the borders: the root and one leaf, 2 nodes.", figure]
    board, mine, _, mover = problem.position
    stones, empty = mine | tree.move, problem.position.empty ^ tree.move
    lines, terms, total = [], [], 2
    for reply, answer in tree.answers.items():
        replies = reply or empty & ~sum(tree.answers)
        sizes = [Verifier(board, mover).nodes(answer, stones, empty ^ cell) for cell in each(replies)]
        counted = " + ".join(_times(sizes.count(size), size) for size in sorted(set(sizes)))
        named = f"{'any of ' * (len(sizes) > 1)}{problem.listed(replies)}"
        lines.append(f"- {_answer(problem, named, answer)} ({counted} nodes)")
        lines += _outline(problem, answer, 1) if tree.written <= 2 * MOST_LINES else ()
        terms.append(counted)
        total += sum(sizes)
    return [
        f"A smallest tree starts with **{move}**. {problem.opponent} then has {empty.bit_count()} replies, "
        "and each gets the answer that leaves the fewest nodes. A reply and an answer that wins at once are "
        "2 nodes. If the answer does not, add the nodes of each reply to it.",
        figure,
        "\n".join(lines),
        f"With the root and {move}, that is 2 + {' + '.join(terms)} = **{total:,}** nodes.",
    ]


def explain_no_tree(problem: HexProblem, duel: Duel, moves: Cells) -> Document:
    stones, empty = problem.position.mine, problem.position.empty
    replies = {
        move: duel.result(stones | move, empty ^ move, moving_first=False).move for move in each(moves)
    }
    lines = [
        f"- after {problem.name_of(move)}, {problem.opponent} wins with **{problem.name_of(reply)}**"
        for move, reply in replies.items()
    ]
    return [f"There is no proof tree, since {problem.mover} cannot force a win:", "\n".join(lines)]


def _times(count: int, size: int) -> str:
    return f"{count} × {size}" if count > 1 else str(size)


def _answer(problem: HexProblem, replies: str, answer: Step) -> str:
    return f"after {replies}, play **{problem.name_of(answer.move)}**{'' if answer.answers else ' and win'}"


def _outline(problem: HexProblem, step: Step, depth: int) -> Iterator[str]:
    for reply, answer in step.answers.items():
        named = problem.name_of(reply) if reply else "any other reply"
        yield f"{'  ' * depth}- {_answer(problem, named, answer)}"
        yield from _outline(problem, answer, depth + 1)
