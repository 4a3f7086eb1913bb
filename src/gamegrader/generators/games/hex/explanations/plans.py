"""Winning plans in words and on the board: a move, and then the links to hold."""

from collections.abc import Iterator, Sequence

from gamegrader.generators import until_over_budget
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.position import LABELS, HexPosition
from gamegrader.solvers.bitboards import Cell, Cells
from gamegrader.solvers.hex.plans import Link, Plan, Planner
from gamegrader.solvers.hex.search import NODE_BUDGET, Search, from_the_centre

PAIR_RULE = "To hold a pair such as a1/b1, answer a stone on either cell with one on the other."
TOO_LARGE = "The remaining strategies are too large to write out."
MOST_MUSTPLAY_MOVES_EXPLAINED = 6
# Solving the hardest position and then explaining it must fit in a worker's time limit.
_BUDGET = NODE_BUDGET // 2


def explain_mustplay(start: HexPosition, carriers: Sequence[Cells], winners: Cells) -> Document:
    """How the threats' carriers narrow the choice of move, and what comes of each move that is left."""
    region, narrowing = start.empty, []
    for number, carrier in enumerate(carriers, 1):
        region &= carrier
        narrowing.append(f"- Threat {number} leaves {start.listed(region) or 'no cell'}.")
    moves = from_the_centre(start.board, winners) + from_the_centre(start.board, region & ~winners)
    return [
        "A move outside a carrier leaves its threat standing, so only a cell in every carrier can win.",
        "\n".join(narrowing),
        start.figure(marked=region),
        f"Try each of them. Winning moves: {start.listed(winners) or 'none'}. {PAIR_RULE}",
        *explain_moves(start, moves[:MOST_MUSTPLAY_MOVES_EXPLAINED], winners),
    ]


@until_over_budget(TOO_LARGE)
def explain_moves(
    start: HexPosition, moves: Sequence[Cell], winners: Cells, in_groups: bool = False
) -> Iterator[Block]:
    """How each move wins or is beaten. With `in_groups`, moves that one reply beats are taken together."""
    search = Search(start.board, _BUDGET)
    ours, theirs = (Planner(search, player) for player in (start.side, start.side.opponent))
    losers = sum(moves) & ~winners
    for move in moves:
        if move & winners and (plan := ours.moving_first(start.stones, start.empty, move)):
            yield from explain_plan(start, ours, plan, f"**{start.name_of(move)}** wins.")
        elif move & losers and (plan := theirs.moving_first(start.opponent_stones, start.empty & ~move)):
            # A move outside the cells that the opponent's win needs leaves that win standing.
            beaten = losers & ~plan.cells if in_groups else move
            lead = f"After {start.any_of(beaten)}, {start.opponent} wins with {start.name_of(plan.move)}."
            yield from explain_plan(start, theirs, plan, lead, before=move, most_replies=4)
            losers &= ~beaten


def explain_plan(
    start: HexPosition, planner: Planner, plan: Plan, lead: str, before: Cell = 0, most_replies: int = 12
) -> Document:
    """The plan's move and links, after the opponent's move `before` if there is one.

    Links are spelt out, nearest first, until about `most_replies` are written. The rest are only named.
    """
    winner, play = planner.player.name.title(), list(filter(None, [before, plan.move]))
    if not plan.links:
        return [f"{lead} {winner} has then joined the borders.", start.figure(play)]
    letters = dict(zip((link.cells for link in plan.links), LABELS, strict=False))
    spelt_out = _nearest_links(planner, plan, most_replies)

    def name(link: Link) -> str:
        cells = start.listed(link.cells)
        return f"the pair {cells.replace(', ', '/')}" if link.is_pair else f"the region {{{cells}}}"

    def outline(link: Link, depth: int) -> Iterator[str]:
        for intrusions, (move, links) in planner.replies(link) if link in spelt_out else ():
            held = f", then hold {' and '.join(map(name, links))}" if links else ""
            yield f"{'  ' * depth}- after {start.any_of(intrusions)}, play **{start.name_of(move)}**{held}"
            for inner in links:
                yield from outline(inner, depth + 1)

    items = ("\n".join([f"- {letters[link.cells]}: {name(link)}", *outline(link, 1)]) for link in plan.links)
    return [
        f"{lead} {winner} then holds each lettered link, always answering in the one that is entered:",
        start.figure(play, labels=letters),
        "\n".join(items),
    ]


def _nearest_links(planner: Planner, plan: Plan, most_replies: int) -> set[Link]:
    waiting, links, written = list(plan.links), set(), 0
    for link in waiting:
        if not link.is_pair and written < most_replies:
            links.add(link)
            written += len(replies := planner.replies(link))
            waiting += [inner for reply in replies for inner in reply.plan.links]
    return links
