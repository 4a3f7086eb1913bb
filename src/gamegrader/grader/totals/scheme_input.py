"""A course's weights, dropped grades and letters, as an instructor gives them."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations
from typing import Annotated, Self

from pydantic import BaseModel, Field, PlainValidator, StringConstraints, WithJsonSchema

from gamegrader.generators.registry import nearest
from gamegrader.grader.grading.points import Points, exactly, typed_points
from gamegrader.grader.grading.totals import LONGEST_CATEGORY, Category, Scheme
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.json_input import as_text

MOST_ROWS, LONGEST_LETTER = 50, 20


def _percent(given: object) -> Fraction:
    if (
        not isinstance(text := as_text(given), str)
        or not 0 <= (percent := typed_points(text, Fraction(100))) <= 100
    ):
        raise ValueError("should be a percentage from 0 to 100")
    return percent


Percent = Annotated[Fraction, PlainValidator(_percent), WithJsonSchema({"type": ["number", "string"]})]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_CATEGORY)]
Letter = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_LETTER)]


class SchemeView(BaseModel):
    weights: dict[str, Points]
    drop_lowest: dict[str, int]
    letters: dict[str, Points]
    revision: str

    @classmethod
    def of(cls, scheme: Scheme) -> Self:
        return cls(
            weights={each.name: each.weight for each in scheme.categories},
            drop_lowest={each.name: each.drop_lowest for each in scheme.categories if each.drop_lowest},
            letters=dict(scheme.letters),
            revision=digest(scheme.stored())[:12],
        )


class SchemeChanges(BaseModel, extra="forbid"):
    """Each table that is given replaces the one that the course has."""

    weights: dict[Name, Percent] | None = Field(
        None,
        max_length=MOST_ROWS,
        description="By category. They add up to 100. With none, every point counts alike.",
    )
    drop_lowest: dict[Name, Annotated[int, Field(ge=0, le=1000)]] | None = Field(
        None,
        max_length=MOST_ROWS,
        description="By category, how many of a student's lowest grades do not count.",
    )
    letters: dict[Letter, Percent] | None = Field(
        None, max_length=MOST_ROWS, description="The least percentage for each. The lowest is 0."
    )
    based_on: str | None = Field(
        None, description="The `revision` that was read. If it is old, nothing changes."
    )

    def applied_to(self, old: Scheme) -> Scheme:
        before = SchemeView.of(old)
        weights = {
            " ".join(name.split()): weight
            for name, weight in (before.weights if self.weights is None else self.weights).items()
        }
        letters = before.letters if self.letters is None else self.letters
        _check_weights(weights)
        _check_letters(letters)
        drops = {
            _key(name): count
            for name, count in (before.drop_lowest if self.drop_lowest is None else self.drop_lowest).items()
        }
        for name in self.drop_lowest or ():
            if _key(name) not in map(_key, weights):
                raise Refusal(f"drop_lowest: the category “{name}” has no weight{nearest(name, weights)}")
        categories = [Category(name, weight, drops.get(_key(name), 0)) for name, weight in weights.items()]
        return Scheme(categories, dict(sorted(letters.items(), key=lambda pair: -pair[1])))


def table_of(field: str, lines: Iterable[str]) -> dict[str, str]:
    """From lines such as `A = 90`, `A: 90%` or `A 90`. Blank ones are passed over."""
    pairs = []
    for line in filter(None, map(str.strip, lines)):
        if not (match := re.fullmatch(r"(.*?\S)\s*[=:\s]\s*([\d.,/]+\s*%?)", line[:200])):
            raise Refusal(f"{field}: “{line:.60}” should be a name and a number, as in A=90")
        pairs.append((match[1], match[2]))
    return without_repeats(field, pairs)


def without_repeats(field: str, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    table: dict[str, str] = {}
    for name, value in pairs:
        if name in table:
            raise Refusal(f"{field}: “{name}” is given twice")
        table[name] = value
    return table


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()


def _check_weights(weights: Mapping[str, Fraction]) -> None:
    for first, second in combinations(weights, 2):
        if _key(first) == _key(second):
            raise Refusal(f"weights: “{first}” and “{second}” are the same category")
    if weights and (whole := sum(weights.values(), Fraction(0))) != 100:
        raise Refusal(f"weights: they add up to {exactly(whole)}, and should add up to 100")


def _check_letters(letters: Mapping[str, Fraction]) -> None:
    for first, second in combinations(letters, 2):
        if letters[first] == letters[second]:
            raise Refusal(f"letters: {first} and {second} both start at {exactly(letters[first])}")
    if letters and min(letters.values()):
        raise Refusal("letters: the lowest should start at 0, so that every total has a letter")
