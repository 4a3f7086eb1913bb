"""The answer boxes that a learning platform has, and the limits of its marking."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

DIGITS = 12
"""The significant digits that matter in a number, to gamegrader and to a platform's floats."""


class Unfit(Exception):
    """A platform cannot mark this part as gamegrader does. The message says why."""


class Rules(NamedTuple):
    """What a platform's marking can do."""

    name: str
    has_several_boxes: bool
    """Whether one question can have several, so that parts share a variant and a table has its entries."""
    sets_credit: bool
    """Whether a file can give a choice part of the marks, and say what a wrong tick costs."""
    places: int | None = None
    """It rounds what a student types to this many."""
    longest_text: int | None = None


class NumberBox(NamedTuple):
    key: Decimal
    ranges: Sequence[tuple[Decimal, Decimal]]
    """All that is right, each with both its ends. The first holds the key."""


class ChoiceBox(NamedTuple):
    percents: Mapping[str, int]
    """What each option earns."""


class TickBoxes(NamedTuple):
    """Each right tick earns an equal share, and a score is never below 0."""

    options: Sequence[str]
    right: Sequence[str]
    costs: Mapping[str, Fraction]
    """For each wrong option, the share of the marks that ticking it loses."""


Box = NumberBox | ChoiceBox | TickBoxes


class Form(NamedTuple):
    """How one part of one variant is answered on the platform."""

    kind: str
    """In words, for the instructor."""
    instruction: str
    boxes: Sequence[tuple[str, Box]]
    """Each after its label, if there are several. They share the part's marks equally."""
    key: str
    """What the boxes hold as right, as it would be typed in gamegrader."""
    differences: Sequence[str] = ()
    """Where the platform's marks are not gamegrader's."""


def digits(number: Decimal) -> str:
    """With no exponent and no trailing zeros."""
    return f"{number.normalize() + 0:f}"
