"""Frozen copies of a question and of an instance. They belong to no session, so threads can share them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Self

from gamegrader.generators import Problem
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.db.models import Instance, Question, reworded
from gamegrader.grader.support.problem_types import problem_type


@dataclass(frozen=True, eq=False)
class QuestionSnapshot:
    """What showing, reading and marking an answer need of a `Question`, under the same names."""

    id: int
    slug: str
    position: int
    shown_title: str
    heading: str
    problem: str
    prompt: str
    explain_prompt: str
    owner: str
    mastery: int | None
    precision: Precision
    part_points: Mapping[str, Fraction]
    weights: Mapping[str, str]
    rubrics: Mapping[str, Any]
    rewordings: Sequence[Any]

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(*(getattr(question, name) for name in cls.__annotations__))


class InstanceSnapshot(NamedTuple):
    """An `Instance`, under the same names."""

    question: QuestionSnapshot
    id: int
    question_id: int
    member_id: int
    issue: int
    round: int
    version: int | None
    secret_number: int | None
    fingerprint: str
    content: str
    likeness: str
    data: Mapping[str, Any]

    def fields(self, key_fields: Mapping[str, Any] | None = None) -> dict[str, Any]:
        return reworded(self.question.rewordings, self.content, {**self.data, **(key_fields or {})})

    def load(self, key_fields: Mapping[str, Any] | None = None) -> Problem:
        return problem_type(self.question.problem).model_validate(self.fields(key_fields))


INSTANCE_COLUMNS = [getattr(Instance, name) for name in InstanceSnapshot._fields[1:]]


def instance_from(row: Sequence[Any], questions: Mapping[int, QuestionSnapshot]) -> InstanceSnapshot:
    """`row` starts with `INSTANCE_COLUMNS`."""
    return InstanceSnapshot(questions[row[1]], *row[: len(INSTANCE_COLUMNS)])
