"""The problem type `nim.win-probability`."""

from dataclasses import replace
from itertools import product
from random import Random
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator
from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Part, Problem, Verdict, by_key, part
from gamegrader.generators.algebra import difference, shown
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.notation import USUAL_RANGE, Expression, Formula, Number, Rounded, face_value
from gamegrader.solvers import nim

_LEADING_BITS = 4
_LIST_SIZES = (2, 3, 3), (2, 3, 5), (2, 4, 3), (2, 4, 5), (3, 3, 3), (3, 3, 4), (3, 3, 5), (2, 5, 5)
"""For three piles. The first two make the cases to try, so their product varies little."""

_Start = Annotated[str, StringConstraints(pattern="^1[01]{0,7}$")]


class Mistake(NamedMistake):
    NOT_A_PROBABILITY = "A value outside 0 to 1."
    TOP_BIT_RANDOM = "The top bit treated as random."
    LEADING_BITS_RANDOM = "The leading bits after the top one treated as random."
    LOSING_PROBABILITY = "The probability of losing."
    MISCOUNTED = "Any other value."
    UNDEFINED = "A formula that has no value for some k."


class WinProbability(Problem):
    """Find the probability that a random Nim position is winning.

    Every pile has exactly `bits` bits. By default each student is also told which leading bits each pile may
    have, so that there is something to count. Without that, one formula answers every instance with an even
    number of piles. A `formula` is right if it is exactly right for every k from 2, or from the number of
    leading bits given, to 1,000,000.
    """

    name = "nim.win-probability"
    title = "Random Nim positions"
    version = 2
    mistakes = Mistake.meanings()

    piles: int = Field(ge=1, le=1000, description="How many piles.")
    bits: int = Field(ge=1, le=64, description="The bits in each pile.")
    starts: tuple[Annotated[tuple[_Start, ...], Field(min_length=1, max_length=8)], ...] = Field(
        (),
        max_length=4,
        description="For each of the first few piles, the leading bits that it may have.",
        examples=[[["100", "111"], ["101", "110", "111"]]],
    )
    others: _Start = Field("1", description="The leading bits of every other pile: as many as in `starts`.")

    class Options(Problem.Options):
        max_piles: int = Field(12, ge=2, le=1000, description="The most piles.")
        max_bits: int = Field(10, ge=3, le=64, description="The most bits in a pile.")
        odd: bool = Field(False, description="Also draw odd numbers of piles, which always win.")
        leading_bits: bool = Field(
            True, description="Restrict the piles' leading bits. Otherwise one formula answers every student."
        )

    @model_validator(mode="after")
    def check_starts(self) -> Self:
        if len(self.starts) > self.piles:
            raise ValueError(f"starts: there are {len(self.starts)} lists for {self.piles} piles")
        if any(len(set(starts)) < len(starts) for starts in self.starts):
            raise ValueError("starts: a pile has the same leading bits twice")
        if len({len(start) for starts in self._choices for start in starts}) > 1:
            raise ValueError("starts, others: every pile must be given the same number of leading bits")
        if self._width > self.bits:
            raise ValueError(f"bits: a pile of {self.bits} bits cannot have {self._width} leading bits")
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        step = 1 if options.odd else 2
        if not options.leading_bits:
            return cls(
                piles=rng.randrange(2, options.max_piles + 1, step), bits=rng.randint(3, options.max_bits)
            )
        # Two piles would leave far less to count than classmates have.
        piles = rng.randrange(4 if options.max_piles >= 4 else 2, options.max_piles + 1, step)
        width = min(_LEADING_BITS, options.max_bits)
        every = [f"{start:b}" for start in range(2 ** (width - 1), 2**width)]
        sizes = [min(size, len(every) - 1) for size in rng.choice(_LIST_SIZES)[:piles]]
        problem = cls(
            piles=piles,
            bits=rng.randint(min(width + 1, options.max_bits), options.max_bits),
            starts=tuple(tuple(sorted(rng.sample(every, size))) for size in sizes),
            others=rng.choice(every),
        )
        # Neither a certain win nor what unrestricted piles would give.
        return problem if piles % 2 or problem._cancelling not in (0, Rational(1, len(every))) else None

    def statement(self) -> Document:
        if self._width == 1:
            return [
                f"A Nim position has {self.piles} piles. Each size is drawn independently and uniformly from "
                f"the numbers with exactly {self.bits} bits, so its top bit is 1: "
                f"from {2 ** (self.bits - 1)} to {2**self.bits - 1}. Whoever takes the last stone wins."
            ]
        rows = [[label, " or ".join(starts)] for label, starts in zip("ABCD", self.starts, strict=False)]
        if rest := self.piles - len(self.starts):
            rows.append([f"Each of the other {rest}" if rest > 1 else "The other one", self.others])
        return [
            f"A Nim position has {self.piles} piles. Each size is drawn independently and uniformly from the "
            f"numbers that have exactly {self.bits} bits and begin as the table says. "
            "Whoever takes the last stone wins.",
            Table(header=["Pile", "In binary, begins with"], rows=rows),
        ]

    @part("probability")
    def ask_probability(self) -> Part[Rational | Rounded]:
        mark = by_key(lambda given, _: self._refute(given, self.bits))
        prompt = "What is the probability that the position is winning for the player to move?"
        return Part(prompt, Number(), lambda: self._probability(self.bits), mark)

    @part("formula")
    def ask_formula(self) -> Part[Expression]:
        def mark(given: Expression, key: Expression) -> Verdict:
            ks = USUAL_RANGE._replace(first=Rational(max(2, self._width)))
            if not (mismatch := difference(given.tree, key.tree, {"k": (ks,)})):
                return RIGHT
            bits, value = int(mismatch.point["k"]), mismatch.value
            if value is None:
                return Mistake.UNDEFINED(f"For $k = {bits}$ your formula has no value.")
            lead = f"For $k = {bits}$ your formula gives {shown(value)}."
            if not value.is_Rational:
                return Mistake.MISCOUNTED(lead, "A share of the positions is a fraction.")
            refuted = self._refute(value, bits)
            return replace(refuted, hint=[lead, *refuted.hint], feedback=[lead, *refuted.feedback])

        def solve() -> Expression:
            factor = "" if self._cancelling == 1 else f"({self._cancelling}) * "
            return formula.read(f"1 - {factor}2^({self._width} - k)" if self._cancelling else "1")

        formula = Formula("k")
        prompt = f"What is the probability of a winning position if the {self.piles} piles have $k$ bits each"
        prompt += f", for $k \\ge {self._width}$, and begin in the same way?" if self._width > 1 else "?"
        return Part(prompt, formula, solve, mark)

    def solution(self) -> Document:
        start = "The position is losing just when every binary column has an even number of 1s."
        if self.piles % 2:
            return [
                start,
                f"The top column has {self.piles} of them, which is odd, "
                "so the probability is 1 for every $k$.",
            ]
        lower, factor = self.bits - self._width, f"{self._cancelling} \\cdot " * (self._cancelling != 1)
        return [
            start,
            *self._leading_columns(),
            "In each lower column the last pile's bit is a fair coin that decides the parity, independently "
            f"of the rest. The number of those columns is {lower}.",
            f"So the position is winning with probability $1 - {factor}2^{{{-lower}}}$ = "
            f"{self._probability(self.bits)}, and with $k$ bits $1 - {factor}2^{{{self._width}-k}}$.",
        ]

    def difficulty(self) -> int:
        """The columns to think about: the top one alone, or the others too."""
        return 1 if self.piles % 2 else 2

    def canonical(self) -> object:
        return [self.piles, self.bits, sorted(map(sorted, self._choices))]

    @property
    def _choices(self) -> tuple[tuple[str, ...], ...]:
        """The lists of leading bits that some pile has."""
        return self.starts if len(self.starts) == self.piles else (*self.starts, (self.others,))

    @property
    def _width(self) -> int:
        return len(self._choices[0][0])

    @property
    def _leading(self) -> tuple[list[list[int]], int]:
        """`starts` and `others` as numbers."""
        return [[int(start, 2) for start in starts] for starts in self.starts], int(self._choices[-1][0], 2)

    @property
    def _cancelling(self) -> Rational:
        return nim.cancelling_chance(self.piles, *self._leading)

    def _probability(self, bits: int) -> Rational:
        return nim.win_probability(self.piles, bits, *self._leading)

    def _leading_columns(self) -> Document:
        if self._width == 1:
            return [f"The top column has {self.piles} of them, which is even."]
        (starts, others), rest = self._leading, self.piles - len(self.starts)
        target, binary = others * (rest % 2), f"{{:0{self._width}b}}".format
        alike = f"Equal leading bits cancel in pairs, so the piles that begin with {self.others} give "
        steps: list[Block] = [f"{alike}{binary(target)} in the leading columns."] if rest else []
        if not starts:
            return steps
        *firsts, last = starts
        rows = []
        for chosen in product(*firsts):
            needed = nim.nim_sum([*chosen, target])
            rows.append([" ".join(map(binary, chosen)), binary(needed), "yes" if needed in last else "no"])
        label, ways = "ABCD"[len(firsts)], len(rows) * len(last)
        return [
            *steps,
            f"However the rest begin, just one beginning of pile {label} would cancel them.",
            Table(header=[" ".join("ABCD"[: len(firsts)]), f"{label} needs", "Possible?"], rows=rows),
            f"So the leading columns cancel in {self._cancelling * ways} of the {ways} equally likely cases.",
        ]

    def _refute(self, given: Rational | Rounded, bits: int) -> Verdict:
        key, lower = self._probability(bits), 2 ** (bits - self._width)
        if self.piles % 2:
            count = "The top column is odd whatever the piles are, so every position is winning."
        elif self._width == 1:
            count = f"Whatever the other piles are, just 1 of the {lower} sizes of the last one loses."
        else:
            count = (
                f"The leading bits cancel with probability {self._cancelling}, "
                f"and then just 1 of the {lower} endings of the last pile loses."
            )
        if not 0 <= face_value(given) <= 1:
            verdict = Mistake.NOT_A_PROBABILITY("A probability is between 0 and 1.")
        elif given == 1 - Rational(1, 2**bits):
            verdict = Mistake.TOP_BIT_RANDOM("That treats the top bit as random, but it is 1 in every pile.")
        elif self._width > 1 and given == nim.win_probability(self.piles, bits):
            verdict = Mistake.LEADING_BITS_RANDOM("That lets the piles begin in any way, but they may not.")
        elif given == 1 - key:
            verdict = Mistake.LOSING_PROBABILITY("That is not the share of the positions that are winning.")
        else:
            too = "many" if face_value(given) > key else "few"
            verdict = Mistake.MISCOUNTED(f"That counts too {too} of the positions as winning.")
        return verdict.explained(count)
