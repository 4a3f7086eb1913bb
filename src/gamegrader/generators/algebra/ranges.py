"""The values that the symbols of a formula take, in regions that can be split down to single points."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple, Self

from sympy import Expr, Rational, S, Symbol

from gamegrader.generators.algebra.bounds import Bounds, Box, bounds
from gamegrader.generators.algebra.evaluation import Calculator, Values, evaluate
from gamegrader.generators.algebra.operations import TooLarge, Undefined, names_in

# A box leaves out the ends of a real symbol, so one that must hold them is this much wider.
_MARGIN = Rational(1, 10**30)
_LONG = 64


class Range(NamedTuple):
    first: Expr
    last: Expr
    step: Expr = S.One
    """Zero for every number between the ends."""

    @property
    def size(self) -> int:
        """How many values it has. One with no step is taken to have a hundred and one."""
        return int((self.last - self.first) // self.step) + 1 if self.step else 101

    def at(self, index: int) -> Expr:
        return self.first + index * (self.step or (self.last - self.first) / 100)

    def split(self, period: int) -> list["Range"]:
        """Split it by remainder if `period` is above 1, and otherwise in the middle."""
        first, last, step = self
        if not step:
            # A simple fraction, because that is where a formula most often changes.
            middles = (((first + last) / 2).limit_denominator(2**n) for n in count())
            middle = next(value for value in middles if first < value < last)
            return [Range(middle, middle), Range(first, middle, step), Range(middle, last, step)]
        if 1 < period < self.size:
            return [_in_whole_steps(first + n * step, last, period * step) for n in range(period)]
        if step == 1 and first.is_Integer and first >= 0 and self.size > _LONG:
            # The roundest number in binary, where the floor of a logarithm most often changes.
            zeros = (int(first + 1) ^ int(last - 2)).bit_length() - 1
            middle = Rational(int(last - 2) >> zeros << zeros)
            return [Range(first, middle - 2), Range(middle - 1, middle + 1), Range(middle + 2, last)]
        lower = _in_whole_steps(first, (first + last) / 2, step)
        return [lower, Range(lower.last + step, last, step)]


Domains = Mapping[str, tuple[Range, ...]]
"""For each symbol, its range, or one for each value of its list. Ends may name the symbols before it."""


@dataclass(frozen=True)
class Region:
    domains: Domains
    ranges: Mapping[str, Range] = field(default_factory=dict)
    """The range of each symbol that has been narrowed. Here a range with no step leaves out its ends."""

    @property
    def point(self) -> dict[str, Expr]:
        """The symbols that have one value here."""
        return {name: span.first for name, span in self.ranges.items() if span.first == span.last}

    def sample(self, pick: Callable[[int], int]) -> Values:
        """One of its points. `pick` gives an index, from the number of things to choose among."""
        point: dict[str, Expr] = {}
        for name in self.domains:
            ranges = [self.ranges[name]] if name in self.ranges else [*self._worked_out(name, point)]
            if not ranges:
                raise Undefined("a range is empty")
            chosen = ranges[pick(len(ranges))]
            point[name] = chosen.at(pick(chosen.size))
        return point

    def symbolic(self) -> tuple[Values, Box]:
        """A value for each symbol, and a box in which those values cover the region."""
        values: dict[str, Expr] = {}
        box: dict[Symbol, Bounds] = {}
        for name, domain in self.domains.items():
            ranges = [self.ranges[name]] if name in self.ranges else domain
            ends = [[Calculator(box=box).value(end, values) for end in span] for span in ranges]
            limits = [limit for span in ends for end in span[:2] for limit in bounds(end, box)]
            low, high, (first, _, step) = min(limits), max(limits), ends[0]
            if (high - low).is_infinite:
                raise TooLarge
            if low == high:
                values[name] = low
            elif len(ends) == 1 and step.is_Rational and step and ((first - low) / step).is_integer:
                index = Symbol(name, integer=True)
                values[name], box[index] = low % step + step * index, (low // step, high // step)
            else:
                margin = 0 if name in self.ranges and not step else _MARGIN
                values[name] = Symbol(name, real=True)
                box[values[name]] = (low - margin, high + margin)
        return values, box

    def split(self, periods: Mapping[str, int]) -> list[Self]:
        """Smaller regions that make it up. `periods` has the symbols that are worth splitting."""
        point = self.point
        waiting = {
            name: names_in(*(end for span in domain for end in span))
            for name, domain in self.domains.items()
            if name not in self.ranges
        }
        if name := next((name for name, needs in waiting.items() if needs <= point.keys()), None):
            ranges = list(self._worked_out(name, point))
        else:
            needed = set().union(*waiting.values())
            name = max(
                (name for name in self.ranges if name not in point),
                key=lambda name: (name in needed, periods.get(name, 0), _width(self.ranges[name])),
            )
            ranges = self.ranges[name].split(periods.get(name, 1))
        return [replace(self, ranges={**self.ranges, name: span}) for span in ranges]

    def _worked_out(self, name: str, point: Values) -> Iterator[Range]:
        for written in self.domains[name]:
            first, last, step = (evaluate(end, point) for end in written)
            if first < last and not step:
                yield from (Range(first, first), Range(first, last, step), Range(last, last))
            elif first <= last and step >= 0:
                yield _in_whole_steps(first, last, step or S.One)


def _in_whole_steps(first: Expr, last: Expr, step: Expr) -> Range:
    return Range(first, first + (last - first) // step * step, step)


def _width(span: Range) -> Expr:
    return span.size if span.step else 1000 * (span.last - span.first)
