"""Points are exact, and are rounded once: here, for display and export."""

from fractions import Fraction
from math import floor
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from gamegrader.generators.notation import Number, Unreadable
from gamegrader.generators.notation.base import Precision


def show(points: Fraction) -> str:
    """To two places, with a half rounded up and no trailing zeros."""
    whole, hundredths = divmod(floor(abs(points) * 100 + Fraction(1, 2)), 100)
    return f"{'-' if points < 0 else ''}{whole}.{hundredths:02}".rstrip("0").rstrip(".")


def share_of(text: str, most: Fraction) -> Fraction:
    """Points or a percentage, typed by staff, as a share of `most`. So it keeps its meaning if `most` changes."""
    try:
        points = Fraction(str(Number(precision=Precision(exact=True)).read(text)))
    except Unreadable as fault:
        raise ValueError(fault.reason) from None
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
    PlainValidator(Fraction),
    PlainSerializer(lambda points: float(show(points)), when_used="json"),
    WithJsonSchema({"type": "number"}),
]
