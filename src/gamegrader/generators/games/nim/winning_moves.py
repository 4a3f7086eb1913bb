"""The problem type `nim.winning-moves`."""

from functools import reduce
from operator import or_
from random import Random
from typing import Self

from pydantic import Field, model_validator
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_element, by_key, part
from gamegrader.generators.documents import Document, Piles
from gamegrader.generators.games.nim.binary import PileSizes, binary_table, odd_column, size_notation
from gamegrader.generators.notation import OUTCOME, HeapMove, SetOf, Take, denotes, is_natural
from gamegrader.solvers import nim


class Mistake(NamedMistake):
    ADDED_PILES = "The ordinary sum for the nim-sum."
    OR_FOR_XOR = "The bitwise OR for the nim-sum."
    NOT_A_SIZE = "A nim-sum that is negative or not whole.", "A nim-sum is a whole number, 0 or more."
    WRONG_COLUMN = "A slip in a binary column."
    WRONG_OUTCOME = "Winning for losing, or the reverse.", "The position is not {given}."
    ILLEGAL_MOVE = "A move that the position does not allow."
    NORMAL_RULE_IN_MISERE = "A move that would win only in normal play."
    LOSING_MOVE = "Any other move that does not win."


class NimWinningMoves(Problem):
    """Find the nim-sum, the outcome and every winning move of a Nim position.

    A nim-sum is also right in binary. Misère play differs from normal play only near the end, so `misere`
    tests the difference only with `endgame`.
    """

    name = "nim.winning-moves"
    title = "Winning moves in Nim"
    position_kind = "nim"
    mistakes = Mistake.meanings()

    piles: PileSizes
    misere: bool = Field(False, description="Whoever takes the last stone loses.")

    class Options(Problem.Options):
        piles: int = Field(4, ge=2, le=12, description="How many piles.")
        bits: int = Field(6, ge=2, le=16, description="Each pile has fewer than 2^bits stones.")
        misere: bool = Field(False, description="Whoever takes the last stone loses.")
        endgame: bool = Field(False, description="One pile and a few single stones, where misère differs.")
        losing: bool = Field(False, description="Make about half of the positions losing ones.")

        @model_validator(mode="after")
        def check_endgame(self) -> Self:
            if self.endgame and self.losing:
                raise ValueError("an endgame is always winning, so it cannot be “losing” too")
            return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        piles = [rng.randrange(2, 2**options.bits) for _ in range(options.piles)]
        if options.endgame:
            # The move depends on whether the single stones are odd or even in number, so both must occur.
            piles[1:] = [1] * (options.piles - rng.randint(1, 2))
            rng.shuffle(piles)
        elif options.losing and rng.random() < 1 / 2:
            piles[-1] = nim.nim_sum(piles[:-1])
        elif len(set(piles)) < len(piles) <= 2**options.bits // 2 or not nim.is_winning(piles):
            return None
        # Adding the piles must not look like the nim-sum in binary.
        is_fair = all(piles) and str(sum(piles)) != f"{nim.nim_sum(piles):b}"
        return cls(piles=tuple(piles), misere=options.misere) if is_fair else None

    def statement(self) -> Document:
        return [
            f"You are to move in {'**misère** ' if self.misere else ''}Nim, with pile sizes "
            f"{', '.join(map(str, self.piles))}. A move takes one or more stones from one pile. "
            f"Whoever takes the last stone **{'loses' if self.misere else 'wins'}**.",
            Piles(sizes=self.piles),
        ]

    @part("nimsum", weight=3, title="Nim-sum")
    def ask_nimsum(self) -> Part[Rational]:
        def refute(given: Rational, key: Rational) -> Verdict:
            if given == sum(self.piles):
                return Mistake.ADDED_PILES(
                    "That is the ordinary sum. A nim-sum adds in binary without carrying."
                )
            if given == reduce(or_, self.piles):
                return Mistake.OR_FOR_XOR("That is the bitwise OR. In a nim-sum, two 1s in a column cancel.")
            if not is_natural(given):
                return Mistake.NOT_A_SIZE()
            column = odd_column(int(given) ^ int(key))
            return Mistake.WRONG_COLUMN(
                f"A pile of {given} would then cancel the rest, but with it {column}."
            )

        notation, mark = size_notation(self.piles), by_key(refute, is_right=denotes)
        return Part("What is the nim-sum?", notation, lambda: Rational(nim.nim_sum(self.piles)), mark)

    @part("outcome")
    def ask_outcome(self) -> Part[str]:
        mark = by_key(Mistake.WRONG_OUTCOME(), feedback=lambda: [self._reason()])
        return Part("Is the position winning or losing for you?", OUTCOME, self._outcome, mark)

    @part("moves", weight=6, title="Winning moves")
    def ask_moves(self) -> Part[frozenset[HeapMove]]:
        moves = SetOf(Take(self.piles))
        return Part(
            "List every winning move.",
            moves,
            lambda: frozenset(HeapMove.leaving(*move) for move in self._winners(self.piles)),
            by_element(moves, self._refute, candidates=sum(set(self.piles))),
        )

    def solution(self) -> Document:
        total = nim.nim_sum(self.piles)
        moves = ", ".join(f"{pile} → {left}" for pile, left in self._winners(self.piles)) or "none"
        if self.misere and sum(pile > 1 for pile in self.piles) <= 1:
            method = "Here a winning move must leave an odd number of piles of one stone, and no larger pile."
        else:
            sums = "; ".join(f"{pile} ⊕ {total} = {pile ^ total}" for pile in self.piles)
            method = (
                f"To leave a nim-sum of 0, a pile must become its XOR with {total}: {sums}. "
                "That is a move only where the pile gets smaller."
            )
        return [
            "Write the piles in binary. The nim-sum has a 1 under each column with an odd number of 1s.",
            binary_table([*((str(pile), pile) for pile in self.piles), (f"nim-sum {total}", total)]),
            self._reason(),
            f"{method} Winning moves: {moves}.",
        ]

    def difficulty(self) -> int:
        """The 1s to add up, and a few steps for each move to work out."""
        return sum(pile.bit_count() for pile in self.piles) + 3 * len(self._winners(self.piles))

    def canonical(self) -> tuple[int, ...]:
        return (self.misere, *sorted(self.piles))

    def _winners(self, piles: nim.Piles) -> list[nim.Move]:
        return nim.winning_moves(piles, self.misere)

    def _outcome(self) -> str:
        return "winning" if nim.is_winning(self.piles, self.misere) else "losing"

    def _reason(self) -> str:
        total, outcome = nim.nim_sum(self.piles), self._outcome()
        if self.misere and max(self.piles) <= 1:
            return f"The players can only take the single stones in turn, so the position is {outcome}."
        reason = f"The nim-sum is {'not ' if total else ''}0, so the position is {outcome}."
        return f"{reason} That holds in misère too, while a pile has two stones." if self.misere else reason

    def _refute(self, given: HeapMove) -> Verdict:
        move, text = nim.Move(given.heap, sum(given.left)), Take(self.piles).write(given)
        if len(given.left) > 1 or not nim.is_legal(self.piles, move):
            return Mistake.ILLEGAL_MOVE(f"`{text}` is not a move in this position.")
        after = nim.play(self.piles, move)
        wins_normal_play = self.misere and not nim.is_winning(after)
        mistake = Mistake.NORMAL_RULE_IN_MISERE if wins_normal_play else Mistake.LOSING_MOVE
        if not any(after):
            return mistake(f"`{text}` takes the last stone, and loses.")

        def answered_by(reply: nim.Move) -> str:
            left = ", ".join(map(str, nim.play(after, reply)))
            return f"After `{text}` your opponent plays `{reply.pile}->{reply.left}`: {left} is lost for you."

        # A second cut to the same pile would show the size that the student should have left.
        replies = self._winners(after)
        hints = [answered_by(reply) for reply in replies if reply.pile != move.left]
        hints.append(f"After `{text}` your opponent has a winning move.")
        return mistake(hints[0], feedback=[answered_by(replies[0])])
