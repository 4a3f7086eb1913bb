"""From typed text to a mark. Commands, workers and the conformance test all come through here."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import Rational

from gamegrader.generators.documents import Document
from gamegrader.generators.documents.blocks import Excerpt
from gamegrader.generators.locations import failure_message, located
from gamegrader.generators.notation import Unreadable
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.generators.problem import Part, Problem
from gamegrader.generators.verdict import Verdict, too_few_places
from gamegrader.solvers import OverBudget

log = logging.getLogger(__name__)

USUAL_PRECISION = Precision()
_DECIMAL = re.compile(r"\d%|[.,．]\d")
_ANY_PLACES = Precision(places=1)
LEFT_OUT = " (left out: "
"""In “read as”, what follows the value if some of the text had no part in it."""


class Status(StrEnum):
    CORRECT = "correct"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    BLANK = "blank"
    REVIEW = "review"


@dataclass(frozen=True)
class Outcome:
    status: Status
    code: str
    score: Fraction = Fraction(0)
    read_as: str | None = None
    hint: Document = ()
    feedback: Document = ()
    failure: str = ""
    """How the problem type failed, if it did. It is for the type's author, and is never stored or logged."""


FOR_STAFF = Outcome(
    Status.REVIEW, "for-staff", hint=["Staff will mark this."], feedback=["Staff will mark this."]
)


@dataclass(frozen=True)
class Reading:
    value: Any
    read_as: str
    identity: str


def model_answer(problem: Problem, name: str) -> str:
    """The key of a part, as a student would type it."""
    part = problem.ask(name)
    return part.notation.write(part.solve())


def read(problem: Problem, name: str, text: str, precision: Precision = USUAL_PRECISION) -> Reading | Outcome:
    """The answer's value, or the outcome that it has without being marked. Nothing is solved."""
    if is_blank(text):
        return Outcome(Status.BLANK, "blank")
    notation = problem.ask(name).notation.with_precision(precision)
    try:
        value, left_out = notation.reading(text)
        aside = LEFT_OUT + ", ".join(f"“{words}”" for words in left_out) + ")" if left_out else ""
        return Reading(value, notation.write(value) + aside, notation.identity(value))
    except Unreadable as fault:
        pointer = [Excerpt.of(text, fault.at, f"{fault.reason} Type {notation.form}.")]
        return Outcome(Status.UNREADABLE, "unreadable", hint=pointer, feedback=pointer)
    except Exception as error:
        return _for_staff(problem, name, error)


def mark(
    problem: Problem,
    name: str,
    answers: Mapping[str, str],
    precision: Precision = USUAL_PRECISION,
    key: str | None = None,
    reading: Reading | Outcome | None = None,
) -> Outcome:
    """Mark one part of `answers`. Without a `key`, the part is solved, but only if its answer is readable.

    `reading` saves reading the answer again.
    """
    reading = reading or read(problem, name, answers.get(name, ""), precision)
    if isinstance(reading, Outcome):
        return reading
    try:
        part = problem.ask(name)
        if part.mark is None:
            return replace(FOR_STAFF, read_as=reading.read_as)
        earlier = [read(problem, other, answers.get(other, ""), precision) for other in part.follows]
        followed = [answer.value if isinstance(answer, Reading) else None for answer in earlier]
        keys = _keys(part, key, precision)
        verdict = _best_verdict(part, reading.value, keys, followed, precision)
        if verdict.score < 1 and _is_only_rounded_too_far(part, answers[name], keys, followed, precision):
            verdict = too_few_places(verdict, precision.exact)
    except Exception as error:
        return _for_staff(problem, name, error, reading.read_as)
    score, feedback = Fraction(verdict.score), verdict.feedback or verdict.hint
    return Outcome(status_of(score), verdict.code, score, reading.read_as, verdict.hint, feedback)


def _keys(part: Part[Any], key: str | None, precision: Precision) -> list[Any]:
    if part.accepted:
        as_written = part.notation.with_precision(Precision(exact=precision != USUAL_PRECISION))
        return list(map(as_written.read, part.accepted))
    return [part.solve() if key is None else part.notation.with_precision(Precision(exact=True)).read(key)]


def _best_verdict(
    part: Part[Any], given: Any, keys: list[Any], followed: list[Any], precision: Precision
) -> Verdict:
    """The best for anything that the answer stands for, so that no checker need know how near is enough."""
    notation, verdicts = part.notation.with_precision(precision), []
    for variant, key in product(notation.variants(given), keys):
        verdicts.append(part.verdict(variant, key, followed))
        if verdicts[-1].score < 1 and not _is_identical(snapped := notation.snapped(variant, key), variant):
            verdicts.append(part.verdict(snapped, key, followed))
        if verdicts[-1].score == 1:
            return verdicts[-1]
    return max(verdicts, key=lambda verdict: verdict.score)


def _is_identical(value: Any, other: Any) -> bool:
    """Stricter than `==`, by which a rounded number is all those near it. sympy's `repr` is slow."""
    if value is other or type(value) is not type(other):
        return value is other
    if isinstance(value, dict):
        return _is_identical(tuple(value.items()), tuple(other.items()))
    if isinstance(value, tuple | frozenset):
        return len(value) == len(other) and all(map(_is_identical, value, other))
    return bool(value == other) if isinstance(value, Rational) else repr(value) == repr(other)


def _is_only_rounded_too_far(
    part: Part[Any], text: str, keys: list[Any], followed: list[Any], precision: Precision
) -> bool:
    """Whether the answer would be right if a decimal with any number of places could be rounded."""
    if precision.tolerance or not _DECIMAL.search(text):
        return False
    strict, lenient = map(part.notation.with_precision, (precision, _ANY_PLACES))
    if lenient == strict:
        return False
    with suppress(Unreadable):
        if not _is_identical(value := lenient.read(text), strict.read(text)):
            return _best_verdict(part, value, keys, followed, _ANY_PLACES).score == 1
    return False


def value_read(read_as: str) -> str:
    """“Read as” without what was left out."""
    return read_as.partition(LEFT_OUT)[0]


def full_marks(problem: Problem, name: str) -> Status:
    """The best that a check can say of a part."""
    return Status.CORRECT if problem.ask(name).mark else Status.REVIEW


def status_of(score: Fraction) -> Status:
    return Status.CORRECT if score == 1 else Status.PARTIAL if score else Status.WRONG


def weighted(scores: Mapping[str, Fraction], weights: Mapping[str, Fraction | int]) -> Fraction:
    return sum((scores[name] * weight for name, weight in weights.items()), Fraction(0)) / sum(
        weights.values()
    )


def _for_staff(problem: Problem, name: str, error: Exception, read_as: str | None = None) -> Outcome:
    """A check that fails says nothing about the answer, so it must not end as a zero."""
    failure = ""
    if isinstance(error, OverBudget):
        code, reason = "over-budget", f"This could not be checked automatically: {error}."
    else:
        source = problem.part_method(name) if name in problem.weights else type(problem)
        log.error(located(f"checking {problem.name}, part {name}, failed", source), exc_info=error)
        code, reason = "checker-failed", "The automatic check failed."
        failure = failure_message(error)
    message = [f"{reason} Staff will mark it."]
    return Outcome(Status.REVIEW, code, read_as=read_as, hint=message, feedback=message, failure=failure)
