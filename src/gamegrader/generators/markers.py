"""Ready-made marking functions for a `Part`: for a single value, a set and a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import eq
from typing import Any

from gamegrader.generators.budget import until_over_budget
from gamegrader.generators.documents import Block
from gamegrader.generators.mistakes import MistakenAnswers, NamedMistake, diagnose
from gamegrader.generators.notation import SetOf
from gamegrader.generators.notation.base import Value
from gamegrader.generators.verdict import RIGHT, Verdict, mark_set, table_score

Marker = Callable[[Any, Any], Verdict]
"""Takes the answer given and the key."""
Mistaken = Callable[[Any], Mapping[Any, Any] | MistakenAnswers[Any]]
"""Takes the key, and gives each `NamedMistake` or `Verdict` with the answer that earns it."""
Explanation = Callable[[], Iterable[Block]]
"""Called only for a wrong answer. If it runs out of budget, what it has yielded is kept."""


def by_key(
    otherwise: Verdict | Marker,
    *,
    mistaken: Mistaken | None = None,
    working: Explanation | None = None,
    feedback: Explanation | None = None,
    is_right: Callable[[Any, Any], object] = eq,
) -> Marker:
    """Full marks for an answer that equals the key, or that `is_right(given, key)` accepts.

    A wrong answer that is not in `mistaken` gets `otherwise`.
    In the hint of a ready-made verdict, `{given}` stands for the answer.
    Once no attempt is left, `working` is shown after the hint, or `feedback` in place of it.
    """

    def mark(given: Any, key: Any) -> Verdict:
        if is_right(given, key):
            return RIGHT
        verdict = _recognise(given, key, mistaken) or otherwise
        verdict = _naming(verdict, given) if isinstance(verdict, Verdict) else verdict(given, key)
        if feedback:
            verdict = replace(verdict, feedback=[*verdict.feedback, *until_over_budget()(feedback)()])
        return _with_working(verdict, working)

    return mark


def by_element(
    notation: SetOf[Value],
    refute: Callable[[Value], Verdict],
    candidates: int | Callable[[], int],
    *,
    mistaken: Mistaken | None = None,
    working: Explanation | None = None,
) -> Marker:
    """Partial credit for a set, as `mark_set` gives it. A match in `mistaken` changes only the code."""

    def mark(given: frozenset[Value], key: frozenset[Value]) -> Verdict:
        verdict = mark_set(notation, given, key, refute, candidates() if callable(candidates) else candidates)
        recognised = _recognise(given, key, mistaken)
        return replace(verdict, code=recognised.code) if recognised else verdict

    return by_key(mark, working=working)


def wrong_entries(given: Any, key: Mapping[Any, Any] | Sequence[Any]) -> list[Any]:
    """The labels, or for a sequence the indices, at which a table differs from its key."""
    if isinstance(key, Mapping):
        return [label for label in {**key, **given} if given.get(label) != key.get(label)]
    return [index for index, entry in enumerate(key) if given[index] != entry]


def by_entry(
    refute: Callable[[Any, Any, list[Any]], Verdict],
    *,
    slips: Callable[[Any, Any], list[Any]] = wrong_entries,
    guessed: Fraction | None = Fraction(1, 2),
) -> Marker:
    """Partial credit for a table, by `table_score`, or in plain proportion if `guessed` is None.

    `slips` lists the entries that lose marks. `refute` takes the answer, the key and that list.
    """

    def mark(given: Any, key: Any) -> Verdict:
        if not (slipped := slips(given, key)):
            return RIGHT
        lost, entries = min(len(slipped), len(key)), len(key)
        score = table_score(lost, entries, guessed) if guessed else 1 - Fraction(lost, entries)
        return replace(refute(given, key, slipped), score=score)

    return mark


def _recognise(given: Any, key: Any, mistaken: Mistaken | None) -> Verdict | None:
    cause: NamedMistake | Verdict | None = diagnose(given, mistaken(key), None) if mistaken else None
    return cause() if isinstance(cause, NamedMistake) else cause


def _naming(verdict: Verdict, given: object) -> Verdict:
    """The verdict with the answer in place of `{given}` in its hint."""
    hint = [
        block.replace("{given}", str(given)) if isinstance(block, str) and "{given}" in block else block
        for block in verdict.hint
    ]
    return replace(verdict, hint=hint)


def _with_working(verdict: Verdict, working: Explanation | None) -> Verdict:
    return verdict.explained(*until_over_budget()(working)()) if working and verdict.score < 1 else verdict
