"""The problem type `nim.pile-targets`."""

from operator import eq
from random import Random
from string import ascii_uppercase
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import NamedMistake, Part, Problem, Verdict, by_element, by_entry, part
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.games.nim.binary import Binary, PileSizes, binary_table, odd_column, size_notation
from gamegrader.generators.notation import Count, Labelled, SetOf, Word, denotes, is_natural
from gamegrader.solvers import nim

Targets = dict[str, Rational]

_BINARY_ONLY = "Show the piles in binary only, with no decimal beside them, and take answers in binary only."


class Mistake(NamedMistake):
    STONES_TAKEN = "The stones to take, for the size to leave."
    NOT_A_SIZE = "A size that is negative or not whole."
    WRONG_COLUMN = "A slip in a binary column."
    NOT_A_MOVE = "A pile whose target is not smaller than it."


class PileTargets(Problem):
    """For each Nim pile, find the size that would leave a losing position.

    Targets are right in decimal or in binary. With `binary_only`, no size is shown in decimal and every
    answer is read as binary, so `11` is three, and a student who types `65` is asked again. `legal` follows
    through from the student's own targets, provided that half of those are right or all come from one wrong
    nim-sum.
    """

    name = "nim.pile-targets"
    title = "Pile targets in Nim"
    position_kind = "nim"
    mistakes = Mistake.meanings()

    piles: PileSizes
    binary_only: bool = Field(False, description=_BINARY_ONLY)

    class Options(Problem.Options):
        piles: int = Field(4, ge=2, le=12, description="How many piles.")
        bits: int = Field(7, ge=3, le=16, description="Each pile has fewer than 2^bits stones.")
        binary_only: bool = Field(False, description=_BINARY_ONLY)

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        piles = tuple(rng.randrange(1, 2**options.bits) for _ in range(options.piles))
        return (
            cls(piles=piles, binary_only=options.binary_only) if nim.nim_sum(piles).bit_count() > 1 else None
        )

    def statement(self) -> Document:
        rows = [
            (label if self.binary_only else f"{label} = {size}", size) for label, size in self._sizes.items()
        ]
        return [
            "These are the piles of a Nim position, in binary. Whoever takes the last stone wins.",
            binary_table(rows, self.binary_only),
        ]

    @part("targets", weight=3, title="Target sizes")
    def ask_targets(self) -> Part[Targets]:
        def slips(given: Targets, key: Targets) -> list[str]:
            is_right = eq if self.binary_only else denotes
            return [label for label in key if not is_right(given[label], key[label])]

        def refute(given: Targets, key: Targets, labels: list[str]) -> Verdict:
            right = ", ".join(f"{label} = {self._written(key[label])}" for label in labels)
            return self._refute_target(given, labels[0]).explained(f"It should be {right}.")

        return Part(
            "For each pile, what size would leave a losing position if only that pile changed? "
            "It may be larger than the pile is now." + " Answer in binary." * self.binary_only,
            Labelled(self._notation, list(self._sizes)),
            lambda: {label: Rational(size) for label, size in self._targets.items()},
            by_entry(refute, slips=slips, guessed=None),
        )

    @part("legal", title="Piles with a move")
    def ask_legal(self) -> Part[frozenset[str]]:
        def refute(label: str) -> Verdict:
            verdict = Mistake.NOT_A_MOVE(f"Pile {label} does not get to its size by losing stones.")
            size, target = self._written(self._sizes[label]), self._written(self._targets[label])
            return verdict.explained(f"Pile {label} would go from {size} to {target}.")

        piles = SetOf(Word.among(list(self._sizes)))
        return Part(
            "In which piles can a legal move leave a losing position?",
            piles,
            lambda: self._shrinking(self._targets),
            by_element(piles, refute, candidates=len(self.piles)),
            follows=("targets",),
            follow_through=lambda given, targets: (
                self._is_slip(targets) and given == self._shrinking(targets)
            ),
        )

    def solution(self) -> Document:
        total, legal = nim.nim_sum(self.piles), self._shrinking(self._targets)
        written = self._written
        rows = [
            [
                label,
                f"{written(size)} ⊕ {written(total)} = {written(self._targets[label])}",
                "yes" if label in legal else "no",
            ]
            for label, size in self._sizes.items()
        ]
        return [
            "A position is losing just when its nim-sum is 0. Add the columns without carrying:",
            binary_table([*self._sizes.items(), (f"nim-sum {written(total)}", total)], self.binary_only),
            f"XORing any one pile with {written(total)} makes the nim-sum 0. "
            "That is a move if the pile gets smaller.",
            Table(header=["Pile", "New size", "A move?"], rows=rows),
        ]

    def difficulty(self) -> int:
        """The 1s to add up, and the bits to flip in each pile."""
        return sum(pile.bit_count() + nim.nim_sum(self.piles).bit_count() for pile in self.piles)

    def canonical(self) -> tuple[int, ...]:
        return tuple(sorted(self.piles))

    @property
    def _notation(self) -> Count:
        return (
            Binary(bits=max(*self.piles, 1).bit_length()) if self.binary_only else size_notation(self.piles)
        )

    def _written(self, size: Rational | int) -> str:
        return self._notation.write(Rational(size))

    @property
    def _sizes(self) -> dict[str, int]:
        return dict(zip(ascii_uppercase, self.piles, strict=False))

    @property
    def _targets(self) -> dict[str, int]:
        return dict(zip(self._sizes, nim.targets(self.piles), strict=True))

    def _shrinking(self, targets: Targets) -> frozenset[str]:
        return frozenset(label for label, size in self._sizes.items() if targets[label] < size)

    def _is_slip(self, targets: Targets) -> bool:
        """Half of the sizes are right, or all come from one wrong nim-sum: not numbers made up to fit."""
        if not all(map(is_natural, targets.values())):
            return False
        sums = [size ^ int(targets[label]) for label, size in self._sizes.items()]
        return 2 * sums.count(nim.nim_sum(self.piles)) >= len(sums) or (len(set(sums)) == 1 and sums[0] != 0)

    def _refute_target(self, given: Targets, label: str) -> Verdict:
        if all(given[pile] == size - self._targets[pile] for pile, size in self._sizes.items()):
            return Mistake.STONES_TAKEN("Give each pile's new size, not the stones taken.")
        if not is_natural(size := given[label]):
            return Mistake.NOT_A_SIZE(f"Pile {label} cannot have {size} stones.")
        column = odd_column(int(size) ^ self._targets[label], self.binary_only)
        return Mistake.WRONG_COLUMN(
            f"With {self._written(size)} in pile {label}, {column}, so the position is not losing."
        )
