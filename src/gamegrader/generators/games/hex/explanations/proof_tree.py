"""A smallest proof tree as an outline, with its nodes counted, or why there is none."""

from collections import Counter
from collections.abc import Iterator

from gamegrader.generators import until_over_budget
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.connections import describe_strategy
from gamegrader.generators.games.hex.explanations.plans import PAIR_RULE, TOO_LARGE
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers.bitboards import Cells, each
from gamegrader.solvers.hex.connections import ConnectionSearch
from gamegrader.solvers.hex.proof_trees import Tree, TreeVerifier
from gamegrader.solvers.hex.search import from_the_centre

MOST_MOVES_OUTLINED = 80


def explain_tree(start: HexPosition, tree: Tree) -> Document:
    move, figure = start.name_of(tree.move), start.figure([tree.move])
    if not tree.answers:
        return [f"**{move}** joins the borders: the root and one leaf, 2 nodes.", figure]
    board, stones, empty = start.board, start.stones | tree.move, start.empty ^ tree.move
    lines, terms, total = [], [], 2
    for reply, answer in tree.answers.items():
        replies = reply or empty & ~sum(tree.answers)
        sizes = [TreeVerifier(board, start.side).nodes(answer, stones, empty ^ c) for c in each(replies)]
        counts = sorted(Counter(sizes).items())
        terms.append(" + ".join(f"{count} × {size}" if count > 1 else str(size) for size, count in counts))
        lines.append(f"- {_answer(start, start.any_of(replies), answer)} ({terms[-1]} nodes)")
        lines += _outline(start, answer, 1) if tree.written <= MOST_MOVES_OUTLINED else ()
        total += sum(sizes)
    return [
        f"A smallest tree starts with **{move}**. {start.opponent} then has {empty.bit_count()} replies, "
        "and each gets the answer that leaves the fewest nodes. A reply and an answer that wins at once are "
        "2 nodes. If the answer does not, add the nodes of each reply to it.",
        figure,
        "\n".join(lines),
        f"With the root and {move}, that is 2 + {' + '.join(terms)} = **{total:,}** nodes.",
    ]


@until_over_budget(TOO_LARGE)
def explain_no_tree(start: HexPosition, moves: Cells) -> Iterator[Block]:
    """How the opponent wins after each of `moves`. Those that one strategy beats are taken together."""
    first = "" if moves == start.empty else f" with {start.listed(moves)}"
    yield f"There is no proof tree, since {start.mover} cannot force a win{first}. {PAIR_RULE}"
    search = ConnectionSearch(start.board, start.side)
    while moves:
        move = from_the_centre(start.board, moves)[-1]
        stones, empty = start.stones | move, start.empty ^ move
        result = search.minimal_result(stones, empty, moving_first=False)
        phrase, lines = describe_strategy(start, search, stones, empty, result)
        lead = f"After {start.any_of(moves & ~result.carrier)}, {start.opponent} {phrase}"
        yield from [f"{lead}:", "\n".join(lines)] if lines else [f"{lead}."]
        yield start.figure([move, result.move], marked=result.carrier ^ result.move)
        moves &= result.carrier


def _answer(start: HexPosition, replies: str, answer: Tree) -> str:
    return f"after {replies}, play **{start.name_of(answer.move)}**{'' if answer.answers else ' and win'}"


def _outline(start: HexPosition, tree: Tree, depth: int) -> Iterator[str]:
    for reply, answer in tree.answers.items():
        named = start.name_of(reply) if reply else "any other reply"
        yield f"{'  ' * depth}- {_answer(start, named, answer)}"
        yield from _outline(start, answer, depth + 1)
