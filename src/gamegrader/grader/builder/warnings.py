"""What an instructor may not have meant, in an assignment that is valid."""

from collections.abc import Iterator
from fractions import Fraction

from gamegrader.generators import registry
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.builder import starting
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.grading.points import show
from gamegrader.grader.support import times


def of_file(file: AssignmentFile, replaced: Assignment | None, timezone: str) -> Iterator[str]:
    yield from _of_dates(file, replaced, timezone)
    for columns in file.questions:
        question = Question(**columns)
        yield from (f"{question.heading}: {warning}" for warning in _of_question(question))


def _of_dates(file: AssignmentFile, replaced: Assignment | None, timezone: str) -> Iterator[str]:
    due, closes = file.settings["due"], file.settings["closes"]
    if file.settings["mode"] == "paper" or (replaced and (replaced.due, replaced.closes) == (due, closes)):
        return
    if not closes:
        yield "It has no due date, so students can answer at any time."
    elif closes < times.now():
        yield f"It closes in the past, on {times.local(closes, timezone)}, so students cannot answer."
    elif due and due < times.now():
        yield f"It is due in the past, on {times.local(due, timezone)}, so every new answer will be late."


def _of_question(question: Question) -> Iterator[str]:
    kind = registry.problem_type(question.problem)
    if not question.total_points and not kind.is_declaration:
        yield "it is worth no points."
    for part, rubric in question.rubrics.items():
        worth, points = question.part_points[part], [Fraction(item["points"]) for item in rubric["items"]]
        best = sum((each for each in points if each > 0), worth if rubric["start"] == "full" else Fraction(0))
        if best > worth:
            yield f"its rubric can give {show(best)} points, but it is marked out of {show(worth)}."
        elif points and best < worth:
            yield f"its rubric gives at most {show(best)} of the {show(worth)} points."
    versions = question.versions or []
    if not registry.generates(kind) and not kind.is_declaration and (example := starting.example(kind)):
        words = [name for name in kind.word_fields if name not in kind.key_fields and name in example]
        if any(version[name] == example[name] for version in versions for name in words):
            yield "it still has the words of the example."
    if any(isinstance(value, list) and "" in value for version in versions for value in version.values()):
        yield "one of its rows is blank."
    if any(version in versions[:place] for place, version in enumerate(versions)):
        yield "two of its versions are the same."
