"""Why two cells, or two borders, can be joined, or can be cut, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from gamegrader.generators.documents import Block
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers.hex.board import Cells
from gamegrader.solvers.hex.connections import Connection, ConnectionSearch, Result, confined

DEEPEST_REPLY = 2


@dataclass
class Linking:
    problem: HexProblem
    search: ConnectionSearch

    def proof(self, stones: Cells, empty: Cells, ends: Cells, title: str) -> Iterator[Block]:
        """Of the kind of connection: a strategy to join the ends, one to cut them, or both. Then a figure."""
        search, marked = self.search, 0
        turns = {Connection.FULL: [False], Connection.SEMI: [True, False], Connection.NONE: [True]}
        for moving_first in turns[search.connection(stones, empty)]:
            result = search.minimal_result(stones, empty, moving_first)
            phrase, lines = self.strategy(stones, empty, result)
            turn = "first" if moving_first == result.joins else "second"
            winner, aim = (search.player, "join") if result.joins else (search.player.opponent, "cut")
            if phrase:
                told = f"To {aim} them moving {turn}, {winner.name.title()} {phrase}{':' if lines else '.'}"
                yield f"{title} {told}".strip()
            else:
                yield f"{title} They are already {'joined' if result.joins else 'cut apart'}."
            yield from ["\n".join(lines)] if lines else ()
            title, marked = "", marked or result.carrier
        yield self.problem.figure(marked=marked, labels={ends: "X"})

    def strategy(self, stones: Cells, empty: Cells, result: Result, depth: int = 0) -> tuple[str, list[str]]:
        """What the winner of a tidy `result` does: a phrase, then the lines of a list of replies."""
        stones, empty = confined(stones, empty, result.joins, result.carrier)
        stones, empty = stones | result.move * result.joins, empty ^ result.move
        steps = [f"plays **{self.problem.name_of(result.move)}**"] if result.move else []
        if not empty:
            return "".join(steps), []
        if pairs := self.search.pairing(stones, empty, result.joins):
            named = " and ".join(self.problem.listed(pair).replace(", ", "/") for pair in pairs)
            return " and ".join([*steps, f"holds the pair{'s' if len(pairs) > 1 else ''} {named}"]), []
        phrase = " and ".join([*steps, f"answers within {{{self.problem.listed(empty)}}}"])
        return phrase, list(
            self._replies(stones, empty, result.joins, depth) if depth < DEEPEST_REPLY else ()
        )

    def _replies(self, stones: Cells, empty: Cells, joins: bool, depth: int) -> Iterator[str]:
        for intrusions, result in self.search.answers(stones, empty, moving_first=not joins):
            cells = self.problem.any_of(intrusions)
            phrase, lines = self.strategy(stones, empty, result, depth + 1)
            yield f"{'  ' * depth}- after {cells}, {phrase}"
            yield from lines
