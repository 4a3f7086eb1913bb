"""Types for the fields of an instance: exact numbers, and names that an answer can mention."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator
from sympy import Rational

from gamegrader.generators.notation import Number, Precision, Unreadable, face_value

LARGEST_TERM = 10**6

_EXACT = Number(precision=Precision(exact=True))


def exact_number(entry: object, noun: str = "value") -> Rational:
    """Reads a number, or text such as `-3/2`. The 0.1 in a file means a tenth, not the nearest float."""
    try:
        is_exact = type(entry) is int or isinstance(entry, Rational)
        value = Rational(entry) if is_exact else face_value(_EXACT.read(str(entry)))
    except Unreadable:
        raise ValueError(f'a {noun} is a number such as 1, 0.5 or "1/3"') from None
    if max(abs(value.numerator), value.denominator) > LARGEST_TERM:
        raise ValueError(f"a {noun}'s numerator and denominator may be {LARGEST_TERM:,} at most")
    return value


def stored_number(number: Rational) -> int | str:
    return int(number) if number.denominator == 1 else str(number)


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{1,12}\d{0,3}", name) or name.lower() == "none":
        raise ValueError("a name is a letter or a short word other than “none”, and may end in digits")
    return name


def distinct_names(names: Iterable[str]) -> list[str]:
    """Each once, in alphabetical order. Answers ignore letter case, so names must differ in more."""
    found: dict[str, str] = {}
    for name in names:
        if (other := found.setdefault(name.lower(), name)) != name:
            raise ValueError(f"“{other}” and “{name}” differ only in letter case")
    return [found[name] for name in sorted(found)]


ExactNumber = Annotated[
    Rational,
    PlainValidator(lambda entry: exact_number(entry), json_schema_input_type=float | str),
    PlainSerializer(stored_number),
]
Name = Annotated[str, AfterValidator(_check_name)]
