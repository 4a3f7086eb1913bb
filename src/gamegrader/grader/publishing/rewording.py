"""Changing the words of a written question that students already have."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.documents.instructor_text import figure_sources
from gamegrader.grader.assignments.file.reader import Columns
from gamegrader.grader.db.models import Instance, Question
from gamegrader.grader.grading.facts import Ruling
from gamegrader.grader.publishing import definition
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.solvers import OverBudget

_NUMBER = re.compile(r"\{\{[^{}]*\}\}|(?:(?<![\w)])-)?\d+(?:\.\d+)?")


def loses_a_number(old: str, new: str) -> bool:
    """Whether a number, a `{{value}}` or a figure that students were shown is gone. More may be added."""
    numbers = iter(_NUMBER.findall(new))
    before, after = ({(f.kind, *f.source.split()) for f in figure_sources(text)} for text in (old, new))
    return not (before <= after and all(number in numbers for number in _NUMBER.findall(old)))


def edits(question: Question, rulings: Sequence[Ruling], columns: Columns) -> list[dict[str, Any]]:
    """The `rewordings` that give a stored question the words in `columns`."""
    fields = problem_type(question.problem).word_fields
    known = {(edit["content"], edit["field"], repr(edit["old"])): edit for edit in question.rewordings}
    corrected = definition.corrected_versions(question, rulings)
    for (content, data), written in zip(corrected, columns["versions"] or (), strict=True):
        for field in fields:
            old, new = data.get(field), written[field]
            known[content, field, repr(old)] = {"content": content, "field": field, "old": old, "new": new}
    return [edit for edit in known.values() if edit["old"] != edit["new"]]


def failures(db: Session, question: Question, rulings: Sequence[Ruling], columns: Columns) -> Iterator[str]:
    """Why the new words would fail on an instance that was issued, though they suit the file's own."""
    if (rewordings := edits(question, rulings, columns)) == question.rewordings:
        return
    kind, trial = problem_type(question.problem), Question(rewordings=rewordings)
    corrected = definition.corrected_versions(question, rulings)
    for (content, data), written in zip(corrected, columns["versions"], strict=True):
        words = {field: written[field] for field in kind.word_fields}
        if trial.reworded(content, data) != trial.reworded(content, data) | words:
            yield "versions that were issued the same must have the same words"
        key = {field: data[field] for field in kind.key_fields if field in data}
        issued = db.scalars(select(Instance).filter_by(question_id=question.id, content=content))
        for instance in {row.likeness: row for row in issued}.values():
            try:
                kind.model_validate(instance.data | key | words).solution()
            except (ValidationError, OverBudget, ArithmeticError, ValueError) as error:
                cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
                cause = cause.removeprefix("Value error, ")
                yield f"the words fail for {instance.member.student_id}: {cause}"
                return
