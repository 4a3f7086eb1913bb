"""An assignment file, checked as far as it can be without solving anything."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from typing import Any

from pydantic import BaseModel, ValidationError

from gamegrader.generators import Problem, registry
from gamegrader.grader import tables, times
from gamegrader.grader.assignments.file_format import AssignmentKeys, QuestionKeys
from gamegrader.grader.assignments.toml_lines import line_of
from gamegrader.grader.errors import MOST_FAULTS_SHOWN, BadFile, Fault, bad_line
from gamegrader.grader.validation import Path, explain, spell

Faults = Iterator[tuple[Path, str]]
Columns = dict[str, Any]

EXPORT_HEADINGS = ("student_id", "name", "email")


@dataclass(frozen=True)
class AssignmentFile:
    source: str
    settings: Columns
    """The values of the assignment's columns."""
    questions: list[Columns]

    def refuse(self, faults: list[tuple[Path, str]]) -> BadFile:
        return _bad_file(self.source, faults)


def read(data: bytes, timezone: str) -> AssignmentFile:
    source = tables.decode(data)
    keys = _parse(source)
    faults = [*_assignment_faults(keys, timezone)]
    for index, question in enumerate(keys.question):
        faults += [(("question", index, *path), cause) for path, cause in _question_faults(question)]
    if faults:
        raise _bad_file(source, faults)
    moments = {name: moment and times.resolve(moment, timezone) for name, moment in _times(keys).items()}
    settings = keys.model_dump(include={"slug", "title", "intro", "attempts", "feedback"}) | moments
    settings["closes"] = moments["closes"] or moments["due"]
    settings["secret_digits"] = keys.secret_number.digits if keys.secret_number else []
    return AssignmentFile(
        source, settings, [_columns(index, keys) for index, keys in enumerate(keys.question)]
    )


def _parse(source: str) -> AssignmentKeys:
    try:
        return AssignmentKeys.model_validate(tomllib.loads(source, parse_float=Decimal))
    except ValidationError as error:
        raise _bad_file(source, list(explain(AssignmentKeys, error))) from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        place = re.search(r"\(at line (\d+), (column \d+)\)", str(error))
        cause = re.sub(r" \(at .*", "", str(error)) + (f", at {place[2]}" if place else "")
        raise bad_line(
            int(place[1]) if place else source.rstrip().count("\n") + 1, f"not TOML: {cause}"
        ) from None


def _bad_file(source: str, faults: list[tuple[Path, str]]) -> BadFile:
    shown = faults[:MOST_FAULTS_SHOWN]
    return BadFile([Fault(line_of(source, path), f"{spell(path)}: {cause}") for path, cause in shown])


def _times(keys: AssignmentKeys) -> dict[str, datetime | None]:
    return {"opens": keys.opens, "due": keys.due, "closes": keys.closes}


def _assignment_faults(keys: AssignmentKeys, timezone: str) -> Faults:
    moments = {}
    for name, moment in _times(keys).items():
        try:
            if moment:
                moments[name] = times.resolve(moment, timezone)
        except ValueError as error:
            yield (name,), str(error)
    for earlier, later in combinations(moments, 2):
        if moments[later] < moments[earlier]:
            yield (later,), f"is before “{earlier}”"
    if keys.feedback == "after-due" and not keys.due:
        yield ("feedback",), "“after-due” needs a “due” time"
    if keys.slug.lower() in EXPORT_HEADINGS:
        yield ("slug",), "is the name of a column in every export; choose another"
    ids = [question.id.lower() for question in keys.question]
    for index, name in enumerate(ids):
        if name in ids[:index]:
            yield ("question", index, "id"), f"“{name}” is already the id of question {ids.index(name) + 1}"


def _question_faults(keys: QuestionKeys) -> Faults:
    try:
        kind = registry.problem_type(keys.problem)
    except registry.UnknownProblem as error:
        yield ("problem",), str(error)
        return
    yield from _content_faults(keys, kind)
    asked = keys.parts or list(kind.weights)
    by_part = keys.attempts if isinstance(keys.attempts, dict) else {}
    for key, names, known in (
        ("parts", asked, kind.weights),
        ("weights", keys.weights, asked),
        ("attempts", by_part, asked),
    ):
        for name in names or ():
            if name not in known:
                yield (key,), f"there is no part “{name}” here{registry.nearest(name, known)}"
    if keys.weights is not None:
        if missing := [name for name in asked if name not in keys.weights]:
            yield ("weights",), f"there is no weight for {', '.join(missing)}"
        elif not any(keys.weights.values()):
            yield ("weights",), "at least one weight must be more than 0"
    if keys.exact and keys.tolerance:
        yield ("tolerance",), "an exact question has no tolerance"


def _content_faults(keys: QuestionKeys, kind: type[Problem]) -> Faults:
    given = [key for key in ("options", "instance", "versions") if getattr(keys, key) is not None]
    if len(given) > 1:
        yield (given[1],), f"a question has “{given[0]}” or “{given[1]}”, not both"
    elif keys.instance is not None:
        yield from _invalid(kind, keys.instance, ("instance",))
    elif keys.versions:
        for index, version in enumerate(keys.versions):
            yield from _invalid(kind, version, ("versions", index))
    elif registry.generates(kind):
        yield from _invalid(kind.Options, keys.options or {}, ("options",))
    else:
        yield ("problem",), f"{kind.name} does not generate instances; give “instance” or “versions”"
    if keys.difficulty and given not in ([], ["options"]):
        yield ("difficulty",), "only a generated question has a band of difficulty"
    elif keys.difficulty and keys.difficulty[0] > keys.difficulty[1]:
        yield ("difficulty",), "should be [least, greatest]"


def _invalid(model: type[BaseModel], data: object, root: Path) -> Faults:
    try:
        model.model_validate(data)
    except ValidationError as error:
        yield from (((*root, *path), cause) for path, cause in explain(model, error))


def _columns(position: int, keys: QuestionKeys) -> Columns:
    kind = registry.problem_type(keys.problem)
    weights = keys.weights or kind.weights
    written = keys.versions if keys.instance is None else [keys.instance]
    return {
        "slug": keys.id,
        "position": position,
        "prompt": keys.prompt,
        "points": Fraction(keys.points),
        "weights": {
            name: str(Fraction(weights[name])) for name in kind.weights if name in (keys.parts or weights)
        },
        "attempts": keys.attempts if isinstance(keys.attempts, int) else None,
        "part_attempts": keys.attempts if isinstance(keys.attempts, dict) else {},
        "exact": keys.exact,
        "tolerance": keys.tolerance and str(keys.tolerance),
        "problem": kind.name,
        "options": None
        if written
        else kind.Options.model_validate(keys.options or {}).model_dump(mode="json"),
        "versions": written and [kind.model_validate(version).model_dump(mode="json") for version in written],
        "band": keys.difficulty and list(keys.difficulty),
    }
