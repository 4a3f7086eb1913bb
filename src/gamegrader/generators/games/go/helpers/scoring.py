"""Scores with komi: the field, the rule in words, and the mistakes that komi allows."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator, Field
from sympy import Rational

from gamegrader.generators import ExactNumber, NamedMistake, Verdict
from gamegrader.generators.games.go.notation import written
from gamegrader.solvers.go.rules import Value

LARGEST_KOMI = 361


class KomiMistake(NamedMistake):
    KOMI_FORGOTTEN = "Left the komi out.", "Remember the komi."
    KOMI_TO_BLACK = "Gave the komi to Black.", "The komi goes to White."


def _check_komi(komi: Rational) -> Rational:
    if abs(komi) > LARGEST_KOMI or 100 % komi.denominator:
        limits = f"from -{LARGEST_KOMI} to {LARGEST_KOMI}"
        raise ValueError(f'komi is a number {limits} with two decimal places at most, such as 6.5 or "1/2"')
    return komi


Komi = Annotated[
    ExactNumber,
    AfterValidator(_check_komi),
    Field(validate_default=True, description='The points that White is given, such as 6.5 or "1/2".'),
]


def as_value(number: Rational) -> Value:
    return int(number) if number.denominator == 1 else Fraction(number.numerator, number.denominator)


def scoring_rule(komi: Value) -> str:
    given = f"minus the **komi of {written(komi)}** that White is given" if komi else "with no komi"
    return (
        f"The score is Black's area minus White's, {given}. A player's area is their stones, all of which "
        "count as alive, and the empty points from which only their stones can be reached."
    )


def score_meaning(komi: Value) -> str:
    return "Black's area minus White's" + (", minus the komi" if komi else "")


def result(score: Value) -> str:
    if not score:
        return "the game is drawn"
    return f"{'Black' if score > 0 else 'White'} wins by {written(abs(score))}"


def komi_slips(key: Rational, komi: Value) -> Iterator[tuple[Verdict, Rational]]:
    """Each with the score that it leads to."""
    if komi:
        yield KomiMistake.KOMI_FORGOTTEN(), key + Rational(komi)
        yield KomiMistake.KOMI_TO_BLACK(), key + 2 * Rational(komi)
