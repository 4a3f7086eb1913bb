"""Whether two formulas agree on the whole of their symbols' ranges.

A region of the ranges is settled by a proof that they are identical on it. Failing that it is split, until
`floor`, `abs` and conditions no longer change within a part, or the part is a point that can be tried.
"""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from random import Random
from typing import NamedTuple

from sympy import Add, Expr, Pow, Rational, S, Symbol

from gamegrader.generators.algebra.evaluation import USUAL_STEPS, Calculator, Values
from gamegrader.generators.algebra.operations import Operation, Undefined, names_in
from gamegrader.generators.algebra.polynomials import cancelled, is_zero, limited_calls, too_hard
from gamegrader.generators.algebra.ranges import Domains, Region
from gamegrader.solvers import OverBudget

STEPS_FOR_PROOFS = 2 * USUAL_STEPS
STEPS_FOR_POINTS = 5 * USUAL_STEPS
LONGEST_PERIOD = 64

_FEW_POINTS = 3
_LATER_PROBES = 16
_GAP = Symbol("gap", real=True)
_NEAR = Rational(1, 10**20)


class Difference(NamedTuple):
    point: Values
    value: Expr | None
    """The value there of the formula given, if it has one."""


def difference(given: Expr, key: Expr, domains: Domains) -> Difference | None:
    """A point where the key has a value and the formula given has not the same, or None if there is none.

    Raises `OverBudget` if neither can be shown.
    """
    return None if given == key else _Comparison(given, key).search(Region(domains))


class _Comparison:
    def __init__(self, given: Expr, key: Expr) -> None:
        self.given, self.key, self.key_has_values = given, key, False
        self.proofs, self.points = Calculator(STEPS_FOR_PROOFS), Calculator(STEPS_FOR_POINTS)

    def search(self, whole: Region) -> Difference | None:
        regions, rng, probes, undecided = deque([whole]), Random(0), count(), None
        # The ends and a few early values refute most wrong answers, at a point that is easy to check.
        picks = [lambda n: 0, *[lambda n: rng.randrange(min(n, 12))] * 2, rng.randrange, lambda n: n - 1]
        for pick in picks if whole.domains else ():
            if differs := self._probe(whole, pick):
                return differs
        while regions:
            self.points.spend(10)
            region = regions.popleft()
            if len(region.point) == len(whole.domains):
                try:
                    if differs := self._at(region.point):
                        return differs
                except OverBudget as error:
                    undecided = undecided or error
            elif self._is_left_to_points(region):
                regions.extendleft(reversed(region.split({})))
            elif (periods := self._unproved(region)) is not None:
                if next(probes) < _LATER_PROBES and (differs := self._probe(region, rng.randrange)):
                    return differs
                # Whole numbers go in order. A real range may split for ever, so the others come first.
                if all(span.step for span in region.ranges.values()):
                    regions.extendleft(reversed(region.split(periods)))
                else:
                    regions.extend(region.split(periods))
        if undecided:
            raise undecided
        if not self.key_has_values:
            raise OverBudget("the key has no value anywhere in the ranges of its symbols")
        return None

    def _is_left_to_points(self, region: Region) -> bool:
        size = math.prod(span.size if span.step else math.inf for span in region.ranges.values())
        if self.proofs.steps <= 0 and size > self.points.steps:
            raise too_hard()
        return self.proofs.steps <= 0 or (size <= _FEW_POINTS and len(region.ranges) == len(region.domains))

    def _probe(self, region: Region, pick: Callable[[int], int]) -> Difference | None:
        with suppress(Undefined, OverBudget):
            return self._at(region.sample(pick))
        return None

    def _at(self, point: Values) -> Difference | None:
        try:
            expected = self.points.value(self.key, point)
        except Undefined:
            return None
        self.key_has_values = True
        try:
            value = self.points.value(self.given, point)
        except Undefined:
            return None if self._tends_to(expected, point) else Difference(point, None)
        return Difference(point, value) if self.points.sign(value - expected) else None

    def _tends_to(self, expected: Expr, point: Values) -> bool:
        """Whether that is the limit of the formula given, from each side on which it has values."""
        self.points.box, sides = {_GAP: (S.Zero, _NEAR)}, []
        for side in (-1, 1):
            # Each symbol moves at its own speed, to leave a line such as n = k.
            near = {name: value + side * _GAP / 7**n for n, (name, value) in enumerate(point.items())}
            with suppress(Undefined):
                sides.append(self.points.value(self.given, near))
        return bool(sides) and all(self._vanishes(value - expected) for value in sides)

    def _vanishes(self, excess: Expr) -> bool:
        """Whether it tends to zero as the gap closes."""
        with suppress(Undefined):
            top, bottom = (self.points.value(part, {_GAP.name: S.Zero}) for part in cancelled(excess))
            if self.points.sign(top) or self.points.sign(bottom):
                return not self.points.sign(top)
        raise OverBudget("it has no value at a point where its limit is not known")

    def _unproved(self, region: Region) -> dict[str, int] | None:
        """None if the region is settled. Otherwise the period of each symbol that is worth splitting."""
        proofs = self.proofs
        proofs.assumed = set()
        with suppress(Undefined, OverBudget):
            proofs.spend(100)
            values, proofs.box = region.symbolic()
            try:
                expected = proofs.value(self.key, values)
            except Undefined:
                return None
            granted, proofs.assumed = proofs.assumed, set()
            self.key_has_values |= not granted
            excess = proofs.value(self.given, values) - expected
            proofs.assumed -= granted
            with limited_calls():
                proofs.assumed |= set() if is_zero(excess) else {("zero", excess)}
            if not proofs.assumed:
                return None
        return _periods([value for _, value in proofs.assumed])


def _periods(doubts: list[Expr]) -> dict[str, int]:
    """The modulus to split each symbol by: `floor(k/3)` is linear once `k mod 3` is fixed."""
    periods = dict.fromkeys(names_in(*doubts), 1)
    repeating = [call.args[0] for doubt in doubts for call in doubt.atoms(Operation) if call.name == "floor"]
    repeating += [power.exp / 2 for doubt in doubts for power in doubt.atoms(Pow) if power.base == -1]
    for term in (term for value in repeating for term in Add.make_args(value)):
        times, rest = term.as_coeff_Mul()
        for symbol in rest.free_symbols if rest.is_integer and times.q <= LONGEST_PERIOD else ():
            periods[symbol.name] = max(periods[symbol.name], times.q)
    return periods
