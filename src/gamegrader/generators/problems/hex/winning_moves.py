from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator

from gamegrader.generators import Part, Problem, Verdict, mark_set, part, wrong
from gamegrader.generators.documents import Block, Document
from gamegrader.generators.notation import Cell, SetOf
from gamegrader.generators.notation.tokens import cell_name
from gamegrader.generators.problems.hex.position import LARGEST_BOARD, HexProblem
from gamegrader.solvers.hex.board import Cells, each
from gamegrader.solvers.hex.search import Search


class HexWinningMoves(HexProblem):
    """Find every winning move of a Hex position."""

    name = "hex.winning-moves"

    class Options(Problem.Options):
        size: int = Field(5, ge=3, le=LARGEST_BOARD, description="The side of the board.")
        stones: int | None = Field(
            None, ge=1, le=16, description="Stones on the board; by default about a third.", examples=[8]
        )
        max_winning: int = Field(3, ge=1, description="The most winning moves that a position may have.")

    @model_validator(mode="after")
    def check_unfinished(self) -> Self:
        if self.position.is_over:
            raise ValueError("the game is already over")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        names = [cell_name(row, col) for row in range(options.size) for col in range(options.size)]
        count = options.stones or len(names) // 3 + rng.randint(0, 1)
        stones = rng.sample(names, min(count, len(names)))
        black, white = tuple(sorted(stones[::2])), tuple(sorted(stones[1::2]))
        try:
            problem = cls(
                size=options.size, black=black, white=white, to_move="white" if count % 2 else "black"
            )
        except ValueError:
            return None
        return (
            problem
            if not problem._is_obvious() and 0 < len(problem._winners) <= options.max_winning
            else None
        )

    def statement(self) -> Document:
        return [self.rules(), self.figure()]

    @part("moves")
    def ask_moves(self) -> Part[frozenset[str]]:
        cells = SetOf(Cell(self.size, self.size))

        def mark(given: frozenset[str], key: frozenset[str]) -> Verdict:
            empty = self.position.empty.bit_count()
            return mark_set(cells, given, key, lambda name: self._refute(name, self.cells(key)), empty)

        prompt = f"List every move with which {self.mover} wins against any defence."
        return Part(prompt, cells, lambda: frozenset(map(self.name_of, self._winners)), mark)

    def solution(self) -> Document:
        winners = self._winners
        steps: list[Block] = [f"Winning moves: {', '.join(map(self.name_of, winners)) or 'none'}."]
        for cell in winners:
            steps += self._played_out(cell, f"**{self.name_of(cell)}** wins.", self.mover)
        # A move outside the cells that the opponent's win needs leaves that win standing.
        unexplained = self.position.empty & ~sum(winners)
        while unexplained:
            proofs = {cell: self._search.prove(self.position.play(cell)) for cell in each(unexplained)}
            proof = max(proofs.values(), key=lambda proof: (unexplained & ~proof.carrier).bit_count())
            losers = ", ".join(map(self.name_of, each(unexplained & ~proof.carrier)))
            needed = ", ".join(map(self.name_of, each(proof.carrier)))
            reply = self.name_of(proof.move)
            steps.append(
                f"If {self.mover} plays {'any of ' * (',' in losers)}{losers}, then {self.opponent} wins "
                f"with {reply}, by a strategy that uses only the empty cells {needed}."
            )
            unexplained &= proof.carrier
        return steps

    def difficulty(self) -> int:
        """The positions that a search looks at."""
        return self._solved[1]

    @cached_property
    def _search(self) -> Search:
        return Search()

    @cached_property
    def _solved(self) -> tuple[list[int], int]:
        search = Search()
        return search.winning_moves(self.position), search.nodes

    @property
    def _winners(self) -> list[int]:
        return self._solved[0]

    def _is_obvious(self) -> bool:
        """One stone wins at once, or must block one that would."""
        board, mine, theirs, mover = self.position
        return any(
            board.joins(mover, mine | cell) or board.joins(mover.opponent, theirs | cell)
            for cell in each(self.position.empty)
        )

    def _refute(self, name: str, key: Cells) -> Verdict:
        cell = self.cells([name])
        if not cell & self.position.empty:
            return wrong("occupied-cell", f"{name} already has a stone.")
        feedback = self._played_out(cell, f"{name} loses.", self.opponent)
        # The opponent's best reply is often the move that the student missed.
        replies = [reply for reply in self._search.winning_moves(self.position.play(cell)) if not reply & key]
        if not replies:
            return wrong(
                "losing-move", f"After {name}, {self.opponent} has a winning reply.", feedback=feedback
            )
        hint = f"After {name}, {self.opponent} wins with {self.name_of(replies[0])}."
        return wrong("losing-move", hint, self.figure([cell, replies[0]]), feedback=feedback)

    def _played_out(self, cell: int, lead: str, winner: str) -> Document:
        rest, bridges = self._search.line(self.position.play(cell))
        moves = [cell, *rest]
        ending = "cannot be cut: each link left has two marked cells" if bridges else "has joined the borders"
        line = f"Play can go {' '.join(map(self.name_of, moves))}, and then" if rest else "Now"
        return [f"{lead} {line} {winner} {ending}.", self.figure(moves, bridges)]
