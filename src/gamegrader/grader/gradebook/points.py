"""Points are exact, and are rounded once: here, for display and export."""

from fractions import Fraction
from math import floor
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema


def show(points: Fraction) -> str:
    """To two places, with a half rounded up and no trailing zeros."""
    whole, hundredths = divmod(floor(points * 100 + Fraction(1, 2)), 100)
    return f"{whole}.{hundredths:02}".rstrip("0").rstrip(".")


Points = Annotated[
    Fraction,
    PlainValidator(Fraction),
    PlainSerializer(lambda points: float(show(points)), when_used="json"),
    WithJsonSchema({"type": "number"}),
]
