"""Points are exact, and are rounded once: here, for display and export."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from gamegrader.generators.notation import Number, Unreadable, face_value
from gamegrader.generators.notation.base import Precision


def show(points: Fraction) -> str:
    """To two places, with a half rounded up and no trailing zeros."""
    top, bottom = points.as_integer_ratio()
    whole, hundredths = divmod((200 * abs(top) + bottom) // (2 * bottom), 100)
    return f"{'-' if top < 0 else ''}{whole}.{hundredths:02}".rstrip("0").rstrip(".")


def exactly(points: Fraction) -> str:
    """As a marker would type it, with no rounding."""
    is_decimal = 10**6 % points.denominator == 0
    return str(Decimal(points.numerator) / points.denominator if is_decimal else points)


def worth(points: Fraction, is_bonus: bool = False) -> str:
    """In words, as in `2 bonus points`."""
    return f"{show(points)} {'bonus ' * is_bonus}point{'' if points == 1 else 's'}"


def typed_points(text: str, most: Fraction) -> Fraction:
    """Points as people type them, such as `1/2` or `1,5`, or a percentage of `most`. They may be negative."""
    return _number(text) * (most if "%" in text else 1)


def _number(text: str) -> Fraction:
    try:
        return Fraction(str(face_value(Number(precision=Precision(exact=True)).read(text))))
    except Unreadable as fault:
        raise ValueError(fault.reason) from None


def share_of(text: str, most: Fraction) -> Fraction:
    """Typed points or a percentage as a share of `most`, which keeps its meaning if `most` changes."""
    points = _number(text)
    if "%" in text and 0 <= points <= 1:
        return points
    # 1.67 is how 5/3 is shown.
    if points in (most, Fraction(show(most))):
        return Fraction(1)
    if "%" in text or not 0 <= points <= most:
        raise ValueError(f"{text} is not from 0 to {show(most)}")
    return points / most


Points = Annotated[
    Fraction,
    PlainValidator(lambda points: points if type(points) is Fraction else Fraction(points)),
    PlainSerializer(lambda points: float(show(points)), when_used="json"),
    WithJsonSchema({"type": "number"}),
]
