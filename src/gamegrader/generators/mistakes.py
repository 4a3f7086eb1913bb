"""Named mistakes: how a problem type declares them, and recognises one in an answer."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any, TypeVar

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.verdict import Verdict
from gamegrader.solvers import OverBudget

Cause = TypeVar("Cause")
Default = TypeVar("Default")

MistakenAnswers = Iterable[tuple[Cause, Any]]
"""Mistakes, each with the answer that it leads to, likeliest first."""


class NamedMistake(Enum):
    """The base of a type's mistakes. A member is `NAME = meaning` or `NAME = meaning, hint`.

    Reports count a mistake by its code, which is its name in the form `added-piles`, so never rename one.
    """

    def __init__(self, meaning: str, hint: str = "") -> None:
        self.meaning, self.hint = meaning, hint

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def meanings(cls) -> dict[str, str]:
        """Each code with its meaning, for `Problem.mistakes`."""
        return {mistake.code: mistake.meaning for mistake in cls}

    def __call__(self, *hint: Block, feedback: Document = (), score: Fraction = Fraction(0)) -> Verdict:
        """The verdict on an answer with this mistake. A hint given here replaces the declared one."""
        return Verdict(score, self.code, hint or ((self.hint,) if self.hint else ()), feedback)


def diagnose(
    given: object, mistaken: Mapping[Cause, Any] | MistakenAnswers[Cause], default: Default
) -> Cause | Default:
    """The first mistake that leads to the answer given, or `default` if none does within the budget."""
    with suppress(OverBudget):
        for cause, answer in mistaken.items() if isinstance(mistaken, Mapping) else mistaken:
            if given == answer:
                return cause
    return default
