"""Looking up a problem type, its parts and its precision. An unknown name is a `Refusal`."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated

from pydantic import Field
from sympy import Rational

from gamegrader.generators import Problem, registry
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.support.errors import Refusal

Tolerance = Annotated[Decimal, Field(gt=0, le=10**6, decimal_places=12)]


def precision(exact: bool, tolerance: Decimal | None) -> Precision:
    return Precision(exact, Rational(*tolerance.as_integer_ratio()) if tolerance else None)


def problem_type(name: str) -> type[Problem]:
    try:
        return registry.problem_type(name)
    except registry.UnknownProblem as error:
        raise Refusal(str(error)) from None


def check_part_names(answers: Iterable[str], parts: list[str], owner: str) -> None:
    for name in answers:
        if name not in parts:
            raise Refusal(f"{owner} has no part “{name[:80]}”{registry.nearest(name[:80], parts)}")
