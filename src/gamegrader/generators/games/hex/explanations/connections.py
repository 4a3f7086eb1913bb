"""How two cells, or two borders, are joined or cut, in words."""

from collections.abc import Iterator

from gamegrader.generators import within_budget
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.games.hex.explanations.plans import PAIR_RULE
from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers.bitboards import Cells
from gamegrader.solvers.hex.connections import Connection, ConnectionSearch, Result, confined, pair_search

DEEPEST_REPLY = 2
LEGEND = f"A picture shows the two cells as X, and marks the cells that the first strategy uses. {PAIR_RULE}"


def explain_connection(start: HexPosition, pair: tuple[str, str], kind: str) -> Document:
    """A strategy to join the two cells, one to cut them, or both; and then a figure."""
    title = f"**{' and '.join(pair)}: {kind}.**"
    too_large: Document = [f"{title} The proof is too large to write out."]
    return within_budget(lambda: list(_proof(start, start.cells(pair), title)), too_large)


def _proof(start: HexPosition, ends: Cells, title: str) -> Iterator[Block]:
    (search, stones, empty), marked = pair_search(start.position, start.side, ends), 0
    turns = {Connection.FULL: [False], Connection.SEMI: [True, False], Connection.NONE: [True]}
    for moving_first in turns[search.connection(stones, empty)]:
        result = search.minimal_result(stones, empty, moving_first)
        phrase, lines = describe_strategy(start, search, stones, empty, result)
        turn = "first" if moving_first == result.joins else "second"
        winner, aim = (start.side.name.title(), "join") if result.joins else (start.opponent, "cut")
        if phrase:
            yield f"{title} To {aim} them moving {turn}, {winner} {phrase}{':' if lines else '.'}".strip()
        else:
            yield f"{title} They are already {'joined' if result.joins else 'cut apart'}."
        yield from ["\n".join(lines)] if lines else ()
        title, marked = "", marked or result.carrier
    yield start.figure(marked=marked, labels={ends: "X"})


def describe_strategy(
    start: HexPosition, search: ConnectionSearch, stones: Cells, empty: Cells, result: Result, depth: int = 0
) -> tuple[str, list[str]]:
    """What the winner of a minimal `result` does: a phrase, then the lines of a list of replies."""
    stones, empty = confined(stones, empty, result.joins, result.carrier)
    stones, empty = stones | result.move * result.joins, empty ^ result.move
    steps = [f"plays **{start.name_of(result.move)}**"] if result.move else []
    if not empty:
        return "".join(steps), []
    if pairs := search.pairing(stones, empty, result.joins):
        named = " and ".join(start.listed(pair).replace(", ", "/") for pair in pairs)
        return " and ".join([*steps, f"holds the pair{'s' if len(pairs) > 1 else ''} {named}"]), []
    lines = []
    for intrusions, reply in search.answers(stones, empty, not result.joins) if depth < DEEPEST_REPLY else ():
        phrase, inner = describe_strategy(start, search, stones, empty, reply, depth + 1)
        lines += [f"{'  ' * depth}- after {start.any_of(intrusions)}, {phrase}", *inner]
    return " and ".join([*steps, f"answers within {{{start.listed(empty)}}}"]), lines
