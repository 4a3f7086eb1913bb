"""A smallest proof tree as an outline, with its nodes counted, or why there is none."""

from collections.abc import Iterator
from contextlib import suppress

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.connections import Linking
from gamegrader.generators.games.hex.explanations.plans import PAIRS
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers import OverBudget
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.proof_trees import Tree, TreeVerifier
from gamegrader.solvers.hex.search import from_the_centre

MOST_LINES = 40


def explain_tree(problem: HexProblem, tree: Tree) -> Document:
    move, figure = problem.name_of(tree.move), problem.figure([tree.move])
    if not tree.answers:
        return [f"**{move}** joins the borders: the root and one leaf, 2 nodes.", figure]
    board, mine, _, mover = problem.position
    stones, empty = mine | tree.move, problem.position.empty ^ tree.move
    lines, terms, total = [], [], 2
    for reply, answer in tree.answers.items():
        replies = reply or empty & ~sum(tree.answers)
        sizes = [TreeVerifier(board, mover).nodes(answer, stones, empty ^ cell) for cell in each(replies)]
        counted = " + ".join(_times(sizes.count(size), size) for size in sorted(set(sizes)))
        lines.append(f"- {_answer(problem, problem.any_of(replies), answer)} ({counted} nodes)")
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


def explain_no_tree(problem: HexProblem, moves: Cells) -> Document:
    """How the opponent wins after each of `moves`. Those that one strategy beats are taken together."""
    (board, stones, _, mover), empty = problem.position, problem.position.empty
    search, start = ConnectionSearch(board, mover), "" if moves == empty else f" with {problem.listed(moves)}"
    steps: list[Block] = [f"There is no proof tree, since {problem.mover} cannot force a win{start}. {PAIRS}"]
    with suppress(OverBudget):
        while moves:
            move = from_the_centre(board, moves)[-1]
            result = search.minimal_result(stones | move, empty ^ move, moving_first=False)
            phrase, lines = Linking(problem, search).strategy(stones | move, empty ^ move, result)
            beaten = problem.any_of(moves & ~result.carrier)
            lead = f"After {beaten}, {problem.opponent} {phrase}"
            steps += [f"{lead}:", "\n".join(lines)] if lines else [f"{lead}."]
            steps.append(problem.figure([move, result.move], marked=result.carrier ^ result.move))
            moves &= result.carrier
        return steps
    return [*steps, "The remaining strategies are too large to write out."]


def _times(count: int, size: int) -> str:
    return f"{count} × {size}" if count > 1 else str(size)


def _answer(problem: HexProblem, replies: str, answer: Tree) -> str:
    return f"after {replies}, play **{problem.name_of(answer.move)}**{'' if answer.answers else ' and win'}"


def _outline(problem: HexProblem, tree: Tree, depth: int) -> Iterator[str]:
    for reply, answer in tree.answers.items():
        named = problem.name_of(reply) if reply else "any other reply"
        yield f"{'  ' * depth}- {_answer(problem, named, answer)}"
        yield from _outline(problem, answer, depth + 1)
