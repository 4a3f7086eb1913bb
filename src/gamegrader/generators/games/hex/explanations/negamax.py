"""The counted search in words: its rules, and the calls that it makes on one position."""

from collections.abc import Iterator
from itertools import islice

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers.hex.board import Position
from gamegrader.solvers.hex.negamax import CountedSearch, joins_at_once

MOST_CALLS_LISTED = 45

SEARCH: Document = (
    "A program decides whether the player to move can win. Each call of its search tries the empty cells one "
    "at a time, always in the same order, by putting that player's stone there:",
    "- If the stone joins the player's borders, the call returns a win, with no further call.\n"
    "- Otherwise the search calls itself for the opponent. If that call returns a loss, this one returns a "
    "win, and tries no more cells.\n"
    "- When every cell has failed, the call returns a loss.",
    "It never looks ahead in the order, and remembers nothing: a position that it meets twice is searched "
    "twice. Every call counts as one, the first included.",
)


def traced(problem: HexProblem, search: CountedSearch) -> Document:
    """The calls as an outline, to the greatest depth that is short enough to read."""

    def outline(position: Position, lead: str, number: int, level: int, depth: int) -> Iterator[str]:
        (move, calls), mover = search.run(position), position.to_move.name.title()
        verb = "joins" if move and joins_at_once(position, move) else "wins"
        result = f"{verb} with {problem.name_of(move)}" if move else "loses"
        cost = f" ({calls:,} calls in all)" if calls > 1 else ""
        yield f"{'  ' * level}- Call {number:,}, {lead}: {mover} {result}{cost}"
        for cell, reply in search.tries(position) if level < depth else ():
            if reply.calls:
                after = f"after {mover}'s {problem.name_of(cell)}"
                yield from outline(position.play(cell), after, number + 1, level + 1, depth)
            number += reply.calls

    for depth in range(problem.position.empty.bit_count(), 0, -1):
        lines = outline(problem.position, "the position shown", 1, 0, depth)
        if (
            len(listed := list(islice(lines, MOST_CALLS_LISTED + 1 if depth > 1 else None)))
            <= MOST_CALLS_LISTED
        ):
            break
    is_whole = len(listed) == search.run(problem.position).calls
    return [
        f"The calls, as they begin{'' if is_whole else ', with the deeper ones left out'}:",
        "\n".join(listed),
    ]


def tabled(problem: HexProblem, search: CountedSearch) -> Document:
    """The calls after each winning move, added up reply by reply."""
    if not (winners := search.calls_by_move(problem.position)):
        return [f"{problem.mover} has no winning move."]
    rows = []
    for move, calls in winners.items():
        replies = search.tries(problem.position.play(move)) if calls else ()
        costs = {cell: f"{reply.calls:,} ({problem.name_of(reply.move)})" for cell, reply in replies}
        rows.append([problem.name_of(move), *(costs.get(cell, "–") for cell in search.order), f"{calls:,}"])
    return [
        f"After a winning move, one call tries every reply of {problem.opponent}'s. Each row adds that 1 to "
        f"the calls after each reply. In brackets is the move with which {problem.mover} then wins.",
        Table(header=["Winning move", *map(problem.name_of, search.order), "Calls"], rows=rows),
    ]
