"""The problem type `nim.win-probability`."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Self

from pydantic import Field
from sympy import Rational

from gamegrader.generators import RIGHT, Guessable, NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.algebra import difference, shown
from gamegrader.generators.documents import Document
from gamegrader.generators.notation import USUAL_RANGE, Expression, Formula, Number, Rounded, face_value
from gamegrader.solvers import nim


class Mistake(NamedMistake):
    NOT_A_PROBABILITY = "A value outside 0 to 1."
    TOP_BIT_RANDOM = "The top bit treated as random."
    LOSING_PROBABILITY = "The probability of losing."
    MISCOUNTED = "Any other value."
    UNDEFINED = "A formula that has no value for some k."


class WinProbability(Problem):
    """Find the probability that a random Nim position is winning.

    A `formula` is right if it is exactly right for every k from 2 to 1,000,000.
    """

    name = "nim.win-probability"
    title = "Random Nim positions"
    version = 2
    has_few_instances = True
    mistakes = Mistake.meanings()
    guessable = Guessable(
        Fraction(57, 100), "One formula answers every instance with an even number of piles."
    )

    piles: int = Field(ge=1, le=1000, description="How many piles.")
    bits: int = Field(ge=1, le=64, description="The bits in each pile.")

    class Options(Problem.Options):
        max_piles: int = Field(12, ge=2, le=1000, description="The most piles.")
        max_bits: int = Field(10, ge=3, le=64, description="The most bits in a pile.")
        odd: bool = Field(False, description="Also draw odd numbers of piles, which always win.")

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self:
        piles = rng.randrange(2, options.max_piles + 1, 1 if options.odd else 2)
        return cls(piles=piles, bits=rng.randint(3, options.max_bits))

    def statement(self) -> Document:
        return [
            f"A Nim position has {self.piles} piles. Each size is drawn independently and uniformly from the "
            f"numbers with exactly {self.bits} bits, so its top bit is 1: from {2 ** (self.bits - 1)} to "
            f"{2**self.bits - 1}. Whoever takes the last stone wins."
        ]

    @part("probability")
    def ask_probability(self) -> Part[Rational | Rounded]:
        mark = by_key(lambda given, _: self._refute(given, self.bits))
        prompt = "What is the probability that the position is winning for the player to move?"
        return Part(prompt, Number(), lambda: nim.win_probability(self.piles, self.bits), mark)

    @part("formula")
    def ask_formula(self) -> Part[Expression]:
        def mark(given: Expression, key: Expression) -> Verdict:
            if not (mismatch := difference(given.tree, key.tree, {"k": (USUAL_RANGE,)})):
                return RIGHT
            bits, value = int(mismatch.point["k"]), mismatch.value
            if value is None:
                return Mistake.UNDEFINED(f"For $k = {bits}$ your formula has no value.")
            lead = f"For $k = {bits}$ your formula gives {shown(value)}."
            if not value.is_Rational:
                return Mistake.MISCOUNTED(lead, "A share of the positions is a fraction.")
            refuted = self._refute(value, bits)
            return replace(refuted, hint=[lead, *refuted.hint], feedback=[lead, *refuted.feedback])

        formula = Formula("k")
        prompt = (
            f"What is the probability of a winning position if the {self.piles} piles have $k$ bits each?"
        )
        return Part(prompt, formula, lambda: formula.read("1" if self.piles % 2 else "1 - 2^(1 - k)"), mark)

    def solution(self) -> Document:
        start = "The position is losing just when every binary column has an even number of 1s."
        if self.piles % 2:
            return [
                start,
                f"The top column has {self.piles} of them, which is odd, "
                "so the probability is 1 for every $k$.",
            ]
        return [
            start,
            f"The top column has {self.piles} of them, which is even. In each of the other {self.bits - 1} "
            "columns the last pile's bit is a fair coin that decides the parity, independently of the rest.",
            f"So the position is winning with probability $1 - 2^{{-{self.bits - 1}}}$ = "
            f"{nim.win_probability(self.piles, self.bits)}, and with $k$ bits $1 - 2^{{1-k}}$.",
        ]

    def difficulty(self) -> int:
        """The columns to think about: the top one alone, or the others too."""
        return 1 if self.piles % 2 else 2

    def _refute(self, given: Rational | Rounded, bits: int) -> Verdict:
        key, lower = nim.win_probability(self.piles, bits), 2 ** (bits - 1)
        count = (
            "The top column is odd whatever the piles are, so every position is winning."
            if self.piles % 2
            else f"Whatever the other piles are, just 1 of the {lower} sizes of the last one loses."
        )
        if not 0 <= face_value(given) <= 1:
            verdict = Mistake.NOT_A_PROBABILITY("A probability is between 0 and 1.")
        elif given == 1 - Rational(1, 2 * lower):
            verdict = Mistake.TOP_BIT_RANDOM("That treats the top bit as random, but it is 1 in every pile.")
        elif given == 1 - key:
            verdict = Mistake.LOSING_PROBABILITY("That is not the share of the positions that are winning.")
        else:
            too = "many" if face_value(given) > key else "few"
            verdict = Mistake.MISCOUNTED(f"That counts too {too} of the positions as winning.")
        return verdict.explained(count)
