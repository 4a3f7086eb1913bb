"""A set of real numbers, typed as inequalities or intervals in x."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from sympy import EmptySet, FiniteSet, Interval, Rational, Set, Union, oo

from gamegrader.generators.notation import Notation, Number, Rounded, Unreadable, face_value


@dataclass(frozen=True)
class Ranges(Notation[Set]):
    """`x <= 3`, `2 < x <= 5`, `[3, inf)`, `x < 1 or x >= 4`, `always` or `never`."""

    ends: tuple[Rational, ...] = ()
    """The numbers in the statement. A rounded bound stands for the nearest of them that rounds to it."""
    number: Number = field(default_factory=Number)

    form = "a range such as 2 < x <= 5, several with “or” between, “always” or “never”"
    syntax = r"""
        value: "when|if|only if|iff|for"? "all|any"? some(span, "or|∪|u|, or|cup") -> _union
            | (none | "no x|no value|no values") -> _union
            | ("always|all|any|r" | "for"? "all|any|every" "real"? "x|value|values|numbers") -> _everything
        span: one_side | with_no_x | one_side "and|," one_side -> _both
            | (bound less "x" less bound | bound more "x" more bound -> swapped) -> _between
            | "x in|x ∈"? ("(" => True | "[" => False) bound ",|;" bound closing -> _interval
        closing: ")" => True | "]" => False
        one_side: ("x" less bound | bound more "x" -> swapped) -> _below
            | ("x" more bound | bound less "x" -> swapped) -> _above | "x =" bound -> FiniteSet
        with_no_x: (less bound | (=> False) "x =|x is"? bound "or less|or lower|or below") -> _below
            | (more bound | (=> False) "x =|x is"? bound "or more|or higher|or above") -> _above
        less: ("<" | "is"? "less than|below") => True
            | ("<=|=<" | "is"? "at most|less than or equal to") => False
        more: (">" | "is"? "greater than|above") => True
            | (">=|=>" | "is"? "at least|greater than or equal to") => False
        bound: infinity | number.said -> _end
        guarded: "x" | value
    """

    def _end(self, said: tuple[Rational | Rounded, Rational]) -> Rational:
        typed = face_value(number := said[0])
        return min(
            (end for end in self.ends if number == end), key=lambda end: abs(end - typed), default=typed
        )

    def _everything(self) -> Set:
        return Interval(-oo, oo)

    def _union(self, spans: Sequence[Set] = ()) -> Set:
        return Union(*spans)

    def _both(self, one: Set, other: Set) -> Set:
        if (both := one & other) in (one, other, EmptySet):
            raise Unreadable("Do you mean both of these, or either? Put “or” between two ranges.")
        return both

    def _interval(self, is_low_open: bool, low: Rational, high: Rational, is_high_open: bool) -> Set:
        if low > high:
            raise Unreadable(f"No number is both above {low} and below {high}.")
        return Interval(low, high, is_low_open, is_high_open)

    def _between(self, low: Rational, is_low_open: bool, is_high_open: bool, high: Rational) -> Set:
        return self._interval(is_low_open, low, high, is_high_open)

    def _below(self, is_open: bool, high: Rational) -> Set:
        return Interval(-oo, high, True, is_open)

    def _above(self, is_open: bool, low: Rational) -> Set:
        return Interval(low, oo, is_open, True)

    def write(self, value: Set) -> str:
        if isinstance(value, Union):
            return " or ".join(map(self.write, sorted(value.args, key=lambda span: span.inf)))
        if isinstance(value, FiniteSet):
            return " or ".join(f"x = {point}" for point in sorted(value))
        if value in (EmptySet, Interval(-oo, oo)):
            return "never" if value == EmptySet else "always"
        low, high = ("<" if is_open else "<=" for is_open in (value.left_open, value.right_open))
        if value.end == oo:
            return f"x {low.replace('<', '>')} {value.start}"
        return f"x {high} {value.end}" if value.start == -oo else f"{value.start} {low} x {high} {value.end}"

    def guess(self, rng: Random) -> Set:
        return rng.choice((self._below, self._above))(False, Rational(rng.randint(-9, 9)))
