"""A question as the conformance test sees it: where its instances come from, and how it is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from gamegrader.generators.marking import USUAL_PRECISION, Outcome, mark, model_answer
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import Problem
from gamegrader.generators.registry import generate, generates

Answers = Mapping[str, str]


class Sample(NamedTuple):
    """One student's instance. Its keys are solved once, as they are at publishing."""

    problem: Problem
    keys: Answers
    precision: Precision

    def mark(self, name: str, answers: Answers) -> Outcome:
        return mark(self.problem, name, answers, self.precision, self.keys[name])


@dataclass(frozen=True)
class Sampler:
    """Draws a question's instances. By default it asks every part, on the default options or `examples`."""

    kind: type[Problem]
    options: Mapping[str, Any] = field(default_factory=dict)
    versions: Sequence[Mapping[str, Any]] = ()
    asked: Mapping[str, Fraction] | None = None
    precision: Precision = USUAL_PRECISION
    shares: "Sampler | None" = None
    """The question whose positions it asks about."""

    @property
    def weights(self) -> Mapping[str, Fraction | int]:
        return self.asked or self.kind.weights or self.draw(0).part_weights()

    @property
    def by_hand(self) -> frozenset[str]:
        return self.written[0].parts_by_hand() if self.written else self.kind.by_hand

    @cached_property
    def written(self) -> list[Problem]:
        """The instances that students get copies of, unless they are generated."""
        examples = () if generates(self.kind) else self.kind.examples
        return list(map(self.kind.model_validate, self.versions or examples))

    def draw(self, number: int) -> Problem:
        if self.shares:
            return self.kind.sharing(self.shares.draw(number).model_dump(mode="json"))
        if self.written:
            return self.written[number % len(self.written)].personalised(Random(number))
        return generate(self.kind, self.kind.Options.model_validate(self.options), f"conformance {number}")

    def sample(self, problem: Problem) -> Sample:
        return Sample(problem, {name: model_answer(problem, name) for name in self.weights}, self.precision)

    def samples(self, count: int) -> list[Sample]:
        return [self.sample(self.draw(number)) for number in range(count)]
