"""Reading an assignment file into the values to store, checked as far as it can be without solving."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from pydantic import ValidationError

from gamegrader.generators import Problem, registry
from gamegrader.generators.documents import parse_markdown
from gamegrader.generators.documents.instructor_text import files_named
from gamegrader.generators.problem import EXPLAIN
from gamegrader.generators.toml import read_toml
from gamegrader.grader.assignments.file import checks, dates
from gamegrader.grader.assignments.file.format import AssignmentKeys, QuestionKeys, RubricKeys
from gamegrader.grader.assignments.file.includes import Fetch, include, no_files
from gamegrader.grader.assignments.file.toml_lines import Lines
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import MOST_FAULTS_SHOWN, BadFile, Fault, bad_line
from gamegrader.grader.support.validation import Path, explain, spell

Columns = dict[str, Any]
"""The values of a database row, by column name."""

LARGEST_ASSIGNMENT = 4 * 2**20

_AS_WRITTEN = {"slug", "title", "intro", "mode", "attempts", "feedback", "hide_names", "shuffle"}


class BadKeys(BadFile):
    """Its `causes` are its faults by key, for a form that has no lines."""

    causes: Sequence[tuple[Path, str]] = ()


@dataclass(frozen=True)
class AssignmentFile:
    source: str
    settings: Columns
    """The values of the assignment's columns."""
    questions: list[Columns]
    files: dict[str, Path]
    """The images and other files that it shows to students, and where."""
    included: dict[str, bytes]
    """The files whose text it took."""
    based_on: str | None

    def refuse(self, faults: Iterable[tuple[Path, str]]) -> BadFile:
        return _bad_file(self.source, faults)


def read(data: bytes, timezone: str, fetch: Fetch = no_files) -> AssignmentFile:
    if len(data) > LARGEST_ASSIGNMENT:
        raise bad_line(1, f"an assignment file may have {LARGEST_ASSIGNMENT >> 20} MB at most")
    source = tables.decode(data)
    keys, included = _parse(source), dict[str, bytes]()
    faults = list(include(keys, fetch, included))
    if faults := faults or list(islice(checks.faults(keys, timezone), MOST_FAULTS_SHOWN)):
        raise _bad_file(source, faults)
    settings = keys.model_dump(include=_AS_WRITTEN)
    settings |= dates.resolved(keys, timezone)
    settings |= {
        "category": " ".join(keys.category.split()),
        "time_limit": keys.time_limit and Fraction(keys.time_limit),
        "access_code": keys.access_code.strip(),
        "late": keys.late.model_dump(mode="json", exclude_none=True) if keys.late else {},
        "retry_penalty": Fraction(keys.retry_penalty),
        "secret_digits": keys.secret_number.digits if keys.secret_number else [],
    }
    pools = {name: {"pool": pool.id, "pick": pool.pick} for pool in keys.pool for name in pool.questions}
    questions = [
        _columns(position, question) | pools.get(question.id, {"pool": "", "pick": None})
        for position, question in enumerate(keys.question)
    ]
    return AssignmentFile(
        source, settings, questions, dict(_shown_files(keys, questions)), included, keys.based_on
    )


def normalised_content(kind: type[Problem], options: Columns | None, versions: list[Any] | None) -> Columns:
    """A question's `options` and `versions` as they are stored: validated, and with every default."""
    return {
        "options": None if options is None else kind.Options.model_validate(options).model_dump(mode="json"),
        "versions": [kind.model_validate(v).model_dump(mode="json") for v in versions] if versions else None,
    }


def _parse(source: str) -> AssignmentKeys:
    try:
        return AssignmentKeys.model_validate(read_toml(source, parse_float=Decimal))
    except ValidationError as error:
        raise _bad_file(source, explain(AssignmentKeys, error)) from None
    except ValueError as error:
        place = re.search(r"\(at line (\d+), (column \d+)\)", str(error))
        line = int(place[1]) if place else source.rstrip().count("\n") + 1
        cause = re.sub(r" \(at .*", "", str(error)) + (f", at {place[2]}" if place else "")
        if "Unescaped" in cause:
            cause += "; put text that has LaTeX in single quotes"
        raise bad_line(line, f"not TOML: {cause}{_pasted_character(source, line)}") from None


def _pasted_character(source: str, line: int) -> str:
    """A hint about a character from a word processor that only looks like one of TOML's."""
    match = re.search("[\u00a0\u200b\u202f“”‘’]", source.split("\n")[line - 1])
    return f"; the line has a {unicodedata.name(match[0]).lower()}, so type it again" if match else ""


def _bad_file(source: str, faults: Iterable[tuple[Path, str]]) -> BadFile:
    shown, lines = list(islice(faults, MOST_FAULTS_SHOWN)), Lines(source)
    refusal = BadKeys([Fault(lines.of(path), f"{spell(path)}: {cause}") for path, cause in shown])
    refusal.causes = shown
    return refusal


def _columns(position: int, keys: QuestionKeys) -> Columns:
    kind = registry.problem_type(keys.problem)
    weights, by_hand = checks.parts_of(keys)
    asked = [name for name in weights if name in (keys.parts or weights)]
    versions = keys.versions if keys.instance is None else [keys.instance]
    options = None if versions or keys.same_instance_as else keys.options or {}
    rubrics = {name: _rubric(keys) for name in asked if name in by_hand}
    return {
        "slug": keys.id,
        "title": keys.title.strip(),
        "position": position,
        "prompt": keys.prompt,
        "points": Fraction(keys.points),
        "weights": {name: str(Fraction((keys.weights or weights)[name])) for name in asked},
        "attempts": keys.attempts if isinstance(keys.attempts, int) else None,
        "part_attempts": _part_attempts(keys.attempts, asked),
        "retry_penalty": None if keys.retry_penalty is None else Fraction(keys.retry_penalty),
        "exact": keys.exact,
        "tolerance": keys.tolerance and str(keys.tolerance),
        "explain_points": Fraction(keys.explain.points) if keys.explain else None,
        "explain_prompt": keys.explain.prompt if keys.explain else "",
        "rubrics": rubrics | ({EXPLAIN: _rubric(keys.explain)} if keys.explain else {}),
        "gate": keys.gate,
        "bonus": keys.bonus,
        "mastery": keys.mastery,
        "is_declaration": kind.is_declaration,
        "problem": kind.name,
        **normalised_content(kind, options, versions),
        "same_instance_as": keys.same_instance_as,
        "band": keys.difficulty and list(keys.difficulty),
    }


def _part_attempts(attempts: int | dict[str, int] | None, asked: list[str]) -> dict[str, int]:
    """Attempts by part. A plain number also names a question's only part, even if it is a choice."""
    if isinstance(attempts, int):
        return {asked[0]: attempts} if len(asked) == 1 else {}
    return attempts or {}


def _rubric(keys: RubricKeys) -> dict[str, Any]:
    points = [item.points for item in keys.rubric]
    only_subtracts = any(points) and max(points) <= 0
    start = keys.rubric_start or ("full" if only_subtracts else "zero")
    return {"start": start, "items": [item.model_dump(mode="json") for item in keys.rubric]}


def _shown_files(keys: AssignmentKeys, questions: list[Columns]) -> Iterator[tuple[str, Path]]:
    """The files that students see from the start. One named in a key could be fetched too early."""
    yield from ((name, ("intro",)) for name in files_named(parse_markdown(keys.intro)))
    for index, columns in enumerate(questions):
        kind = registry.problem_type(columns["problem"])
        problems = [kind.model_validate(version) for version in columns["versions"] or ()]
        for document in (
            parse_markdown(columns["prompt"]),
            parse_markdown(columns["explain_prompt"]),
            *(problem.statement() for problem in problems),
            *(
                parse_markdown(problem.ask(part).prompt)
                for problem in problems
                for part in columns["weights"]
            ),
        ):
            yield from ((name, ("question", index)) for name in files_named(document))
