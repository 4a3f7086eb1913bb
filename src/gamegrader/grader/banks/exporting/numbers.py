"""Finding which decimals a marker takes as right, since a platform's number box reads nothing else."""

from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from gamegrader.generators.notation import Count, Notation, Number, Unreadable
from gamegrader.generators.notation.formulas import value_of
from gamegrader.grader.banks.exporting.boxes import DIGITS, NumberBox, Rules, Unfit, digits

Score = Callable[[str], Fraction]
Range = tuple[Decimal, Decimal]

OTHER_ANSWERS = "it has other right answers than the key, which cannot all be listed"
_WIDEST, _STEPS = 10 ** (2 * DIGITS), 16
_DOWN, _UP = Context(DIGITS, ROUND_FLOOR), Context(DIGITS, ROUND_CEILING)


def is_number(notation: Notation[Any]) -> bool:
    """One that also reads “none” is not: a box for a number would tell students that there is one."""

    def reading(text: str) -> object:
        try:
            return notation.read(text)
        except Unreadable as fault:
            return fault

    return not notation.choices and reading("17") == 17 and isinstance(reading("none"), Unreadable)


def instruction(notation: Notation[Any], rules: Rules) -> str:
    """It depends on the notation alone, and so says nothing about the key."""
    if isinstance(notation, Count):
        return f"Type {notation.form}."
    how = "Type a whole number or a decimal, not a fraction."
    if not isinstance(notation, Number):
        return how
    if notation.precision.tolerance:
        return f"{how} It must be right to within {digits(_decimal(notation.precision.tolerance))}."
    if notation.precision.exact:
        return f"{how} Do not round it."
    places = f"3 to {rules.places} places" if rules.places else "3 places or more"
    return f"{how} If you round it, keep {places}."


def box_for(
    notation: Notation[Any], keys: Sequence[Any], score: Score, rules: Rules
) -> tuple[NumberBox, list[str]]:
    """The box that accepts just the decimals to which `score` gives full marks, and how it still differs."""
    exact = list(map(_decimal, keys))
    shown = Context(DIGITS).plus(exact[0])
    tried = {n: score(digits(n) if n == int(n) else _typed(n)) for n in _others(shown) | _between(exact)}
    wrong = [number for number in tried if tried[number] < 1]
    ranges = list(dict.fromkeys(each for key in exact for each in _right_near(key, score, wrong)))
    if not _holds(ranges[:1], shown):
        raise Unfit(f"its key must be given exactly, and {rules.name} reads no fraction or formula")
    ranges += [
        (each, each)
        for each in _other_spellings(shown)
        if not _holds(ranges, each) and score(digits(each)) == 1
    ]
    if rules.places and not _holds(ranges, round(exact[0], rules.places)):
        raise Unfit(f"{rules.name} rounds what is typed to {rules.places} places, too few for its key")
    others = [tried[number] for number in tried if not _holds(ranges, number)]
    if 1 in others:
        raise Unfit(OTHER_ANSWERS)
    differences = [f"{rules.name} gives nothing for a near miss."] * any(others)
    if any(low == high and low not in (*exact, *_other_spellings(shown)) for low, high in ranges):
        differences.append(
            f"{rules.name} ignores zeros at the end of a rounded number, so 0.6670 passes for 2/3."
        )
    if shown == int(shown) and not isinstance(notation, Count):
        differences.append(f"{rules.name} reads only the top of a fraction, so 3/2 passes for 3.")
    return NumberBox(shown, ranges), differences


def _decimal(number: Any) -> Decimal:
    if not (value := value_of(number)).is_finite or abs(value) >= 10**DIGITS:
        raise Unfit(f"its key is infinite, or has more than the {DIGITS} digits that a platform keeps")
    return Context(2 * DIGITS).create_decimal(str(value.evalf(3 * DIGITS)))


def _right_near(key: Decimal, score: Score, wrong: Sequence[Decimal]) -> list[Range]:
    """The stretch around the key that is right, then each rounding of the key that is."""
    nearest, unit = Context(DIGITS).plus(key), _unit(key)

    def is_right(number: Decimal) -> bool:
        # Bisection could leap over a gap, into the stretch around another key.
        is_cut_off = any(nearest < each <= number or number <= each < nearest for each in wrong)
        return not is_cut_off and score(_typed(number)) == 1

    if not is_right(nearest):
        return []
    low, high = (_furthest(nearest, step, is_right) for step in (-unit, unit))
    if low == high != key:
        # Longer decimals, such as a calculator's.
        low, high = low - unit / 2, high + unit / 2
    roundings = (
        key.quantize(Decimal(10) ** -places, way)
        for places in range(-int(unit.as_tuple().exponent))
        for way in (ROUND_FLOOR, ROUND_CEILING)
    )
    right = (each for each in roundings if not low <= each <= high and score(_unambiguous(each)) == 1)
    return [(low, high), *((each, each) for each in right)]


def _furthest(start: Decimal, step: Decimal, is_right: Callable[[Decimal], bool]) -> Decimal:
    """The last right number in that direction, by bisection."""
    right, wrong = 0, 1
    while is_right(start + wrong * step):
        right, wrong = wrong, wrong * 1000
        if wrong > _WIDEST:
            raise Unfit(OTHER_ANSWERS)
    while wrong - right > 1:
        middle = (right + wrong) // 2
        right, wrong = (middle, wrong) if is_right(start + middle * step) else (right, middle)
    return (_UP if step < 0 else _DOWN).plus(start + right * step)


def _other_spellings(key: Decimal) -> list[Decimal]:
    """Numbers that a marker may take for the key: a loss with its sign, or the bits of a nim-sum."""
    return [-key, *[Decimal(f"{int(key):b}")] * (key == int(key) and 0 <= key < 2**DIGITS)]


def _others(key: Decimal) -> set[Decimal]:
    """Where a second right answer is likeliest, as in “give any pile size that wins”."""
    small = map(Decimal, range(-3, 21))
    return {*small, *(key + step for step in range(-5, 6)), 2 * key, key / 2, 1 - key, Decimal(10**6)}


def _between(keys: Sequence[Decimal]) -> set[Decimal]:
    """Where keys' stretches may not meet. A tolerance's gap holds the mean, a factor's the geometric."""
    pairs = list(pairwise(sorted(keys)))
    evenly = (low + (high - low) * step / _STEPS for low, high in pairs for step in range(1, _STEPS))
    geometric = ((low * high).sqrt() for low, high in pairs if low > 0)
    return set(map(Context(DIGITS).plus, (*evenly, *geometric)))


def _holds(ranges: Iterable[Range], number: Decimal) -> bool:
    return any(low <= number <= high for low, high in ranges)


def _unit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb((number.adjusted() if number else 0) + 1 - DIGITS)


def _typed(number: Decimal) -> str:
    """With every digit that matters, so that it is read as neither rounded nor binary."""
    has_more = number != number.quantize(_unit(number))
    return _unambiguous(number.normalize() if has_more else number.quantize(_unit(number)))


def _unambiguous(number: Decimal) -> str:
    """A whole number has places too, or else `10` could be read as binary."""
    return f"{number + 0:f}" if int(number.as_tuple().exponent) < 0 else f"{number + 0:.1f}"
