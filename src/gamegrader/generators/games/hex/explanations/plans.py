"""A winning plan in words and on the board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from gamegrader.generators.documents import Document
from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.solvers.hex.board import Cell
from gamegrader.solvers.hex.plans import Link, Plan, Planner

PAIRS = "To hold a pair such as a1/b1, answer a stone on either cell with one on the other."

# B and W are stones in a picture made of characters.
_LETTERS = [letter for letter in ascii_uppercase if letter not in "BW"]


@dataclass
class Explanation:
    problem: HexProblem
    planner: Planner
    most_replies: int = 12
    """Links are opened, nearest first, until about this many replies are written. The rest are only named."""

    def of(self, plan: Plan, lead: str, before: Sequence[Cell] = ()) -> Document:
        """`before` is played from the problem's position, and then the plan's own move if it has one."""
        winner, play = self.planner.player.name.title(), [*before, *filter(None, [plan.move])]
        if not plan.links:
            return [f"{lead} {winner} has then joined the borders.", self.problem.figure(play)]
        letters = dict(zip((link.cells for link in plan.links), _LETTERS, strict=False))
        opened = self._opened(plan)
        lines = [
            line
            for link in plan.links
            for line in (f"- {letters[link.cells]}: {self._name(link)}", *self._replies(link, opened, 1))
        ]
        return [
            f"{lead} {winner} then holds each lettered link, always answering in the one that is entered:",
            self.problem.figure(play, labels=letters),
            "\n".join(lines),
        ]

    def _opened(self, plan: Plan) -> set[Link]:
        waiting, opened, written = list(plan.links), set(), 0
        for link in waiting:
            if not link.is_pair and written < self.most_replies:
                opened.add(link)
                written += len(replies := self.planner.replies(link))
                waiting += [inner for reply in replies for inner in reply.plan.links]
        return opened

    def _name(self, link: Link) -> str:
        cells = self.problem.listed(link.cells)
        return f"the pair {cells.replace(', ', '/')}" if link.is_pair else f"the region {{{cells}}}"

    def _replies(self, link: Link, opened: set[Link], depth: int) -> Iterator[str]:
        for intrusions, plan in self.planner.replies(link) if link in opened else ():
            cells, move = self.problem.any_of(intrusions), self.problem.name_of(plan.move)
            held = f", then hold {' and '.join(map(self._name, plan.links))}" if plan.links else ""
            yield f"{'  ' * depth}- after {cells}, play **{move}**{held}"
            for inner in plan.links:
                yield from self._replies(inner, opened, depth + 1)
