"""Boolean negamax in words: its rules, and the calls that it makes on one position."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers.bitboards import Cell
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.negamax import CountedSearch, joins_at_once

MOST_CALLS_LISTED = 45

SEARCH_RULES: Document = (
    "A program decides whether the player to move can win. Each call of its search tries the empty cells one "
    "at a time, always in the same order, by putting that player's stone there:",
    "- If the stone joins the player's borders, the call returns a win, with no further call.\n"
    "- Otherwise the search calls itself for the opponent. If that call returns a loss, this one returns a "
    "win, and tries no more cells.\n"
    "- When every cell has failed, the call returns a loss.",
    "It never looks ahead in the order, and remembers nothing: a position that it meets twice is searched "
    "twice. Every call counts as one, the first included.",
)


def outline_calls(start: HexPosition, search: CountedSearch) -> Document:
    """The calls as an outline, to the greatest depth that is short enough to read."""

    def outline(position: Position, lead: str, number: int, level: int, depth: int) -> Iterator[str]:
        (move, calls), mover = search.run(position), position.to_move.name.title()
        verb = "joins" if move and joins_at_once(position, move) else "wins"
        result = f"{verb} with {start.name_of(move)}" if move else "loses"
        cost = f" ({calls:,} calls in all)" if calls > 1 else ""
        yield f"{'  ' * level}- Call {number:,}, {lead}: {mover} {result}{cost}"
        for cell, reply in search.tries(position) if level < depth else ():
            if reply.calls:
                after = f"after {mover}'s {start.name_of(cell)}"
                yield from outline(position.play(cell), after, number + 1, level + 1, depth)
            number += reply.calls

    for depth in range(start.empty.bit_count(), 0, -1):
        lines = outline(start.position, "the position shown", 1, 0, depth)
        listed = list(islice(lines, MOST_CALLS_LISTED + 1 if depth > 1 else None))
        if len(listed) <= MOST_CALLS_LISTED:
            break
    cut = "" if len(listed) == search.run(start.position).calls else ", with the deeper ones left out"
    return [f"The calls, as they begin{cut}:", "\n".join(listed)]


def tabulate_calls(start: HexPosition, search: CountedSearch) -> Document:
    """The calls after each winning move, added up reply by reply."""
    if not (winners := search.calls_by_move(start.position)):
        return [f"{start.mover} has no winning move."]
    rows = []
    for move, calls in winners.items():
        replies = search.tries(start.position.play(move)) if calls else ()
        costs = {cell: f"{reply.calls:,} ({start.name_of(reply.move)})" for cell, reply in replies}
        rows.append([start.name_of(move), *(costs.get(cell, "–") for cell in search.order), f"{calls:,}"])
    return [
        f"After a winning move, one call tries every reply of {start.opponent}'s. Each row adds that 1 to "
        f"the calls after each reply. In brackets is the move with which {start.mover} then wins.",
        Table(header=["Winning move", *start.names(search.order), "Calls"], rows=rows),
    ]


def explain_order(start: HexPosition, order: Sequence[Cell], most: bool) -> Document:
    """Why an order makes few calls, or if `most`, many."""
    search = CountedSearch(order)
    replies = [search.after(start.position, cell) for cell in order]
    results = ["Result", *("loses" if reply.move else "wins" for reply in replies)]
    calls = ["Calls after it", *(f"{reply.calls:,}" for reply in replies)]
    return [
        "A call that loses tries every cell, whatever the order. A call that wins stops at its first "
        f"winning cell. So put {'last' if most else 'first'} the cells that win: any move that wins now, and "
        f"those that answer the replies. One order that works is **{start.in_order(order)}**:",
        start.figure(labels={cell: str(rank) for rank, cell in enumerate(order, 1)}),
        Table(header=[f"{start.mover}'s move", *start.names(order)], rows=[results, calls]),
        *outline_calls(start, search),
    ]
