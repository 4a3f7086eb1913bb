"""A book as a student reads it: each pattern where it is used, in the board's own cells."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from gamegrader.generators.games.hex.position import HexPosition
from gamegrader.solvers.bitboards import union
from gamegrader.solvers.hex.books import BookFault, BookPlayer, Pattern, Step

MOST_BRANCHES_SHOWN = 40

HOW_TO_READ = (
    "Black answers from a book. It keeps a list of patterns, at first pattern 1 alone. Find the pattern on "
    "the list that has a branch for White's move, play that branch's reply, cross the pattern off, and add "
    "the branch's patterns at the end of the list, in order. If no pattern on the list has a branch for the "
    "move, use the first branch of the last pattern. `x/y` is a pair: its first branch answers `x` with `y`, "
    "its second answers `y` with `x`, and neither adds anything."
)


class BookTable:
    """Shows a short book whole, and of a long one the patterns that the game meets or can still meet."""

    def __init__(self, start: HexPosition, player: BookPlayer, steps: Sequence[Step]) -> None:
        self.start, self.player = start, player
        met, remaining = [step.pattern for step in steps], steps[-1].after.active
        beside = [pattern for step in steps for pattern in step.after.active]
        whole = self._if_short([steps[0].pattern])
        ending = self._if_short(remaining)
        self.is_enough = ending is not None
        """Whether the game can be played to its end from this table."""
        self.shown = whole or list(dict.fromkeys([*met, *(ending or ())]))
        self.outlined = [pattern for pattern in dict.fromkeys(beside) if pattern not in self.shown]
        self._names = self._named([*self.shown, *self.outlined])

    def name(self, pattern: Pattern) -> str:
        if self._is_pair(pattern):
            first = self.player.branches(pattern)[0]
            return f"{self.start.name_of(first.white[0])}/{self.start.name_of(first.reply)}"
        return self._names.get(pattern, str(pattern.number))

    def names(self, patterns: Iterable[Pattern]) -> str:
        return ", ".join(map(self.name, patterns)) or "none"

    def markdown(self) -> str:
        return "\n".join(["| Pattern | White plays any of | Reply | Add |", "|-|-|-|-|", *self._rows()])

    def _rows(self) -> Iterator[str]:
        known = {*self.shown, *self.outlined}
        for pattern in self.shown:
            for index, branch in enumerate(() if self._is_pair(pattern) else self.player.branches(pattern)):
                name = "" if index else f"**{self.name(pattern)}**"
                white, reply = self.start.listed(union(branch.white)), self.start.name_of(branch.reply)
                added = self.names(branch.patterns) if known.issuperset(branch.patterns) else "…"
                yield f"| {name} | {white} | {reply} | {added} |"
        for pattern in self.outlined:
            if not self._is_pair(pattern):
                cells = self.start.listed(self.player.domain(pattern))
                yield f"| **{self.name(pattern)}** | {cells} | … | … |"

    def _if_short(self, patterns: Iterable[Pattern]) -> list[Pattern] | None:
        reached, branches = [], 0
        with suppress(BookFault):
            for pattern in self.player.reachable(patterns):
                reached.append(pattern)
                branches += 0 if self._is_pair(pattern) else len(self.player.branches(pattern))
                if branches > MOST_BRANCHES_SHOWN:
                    return None
            return reached
        return None

    def _is_pair(self, pattern: Pattern) -> bool:
        match self.player.branches(pattern):
            case [((first,), first_reply, ()), ((second,), second_reply, ())]:
                return (first, second) == (second_reply, first_reply)
        return False

    def _named(self, patterns: Sequence[Pattern]) -> dict[Pattern, str]:
        """The book's own number, and 21.1, 21.2 for one that is used in several places."""
        uses = Counter(pattern.number for pattern in patterns)
        places = {number: count(1) for number in uses}
        return {
            p: f"{p.number}.{next(places[p.number])}" if uses[p.number] > 1 else str(p.number)
            for p in patterns
        }
