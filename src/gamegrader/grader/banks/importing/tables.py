"""A question as the tables of an assignment file, each checked as publishing checks it."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from gamegrader.generators import marking
from gamegrader.grader.assignments.file import reader, text_checks
from gamegrader.grader.assignments.file.toml_edits import spell
from gamegrader.grader.assignments.file.toml_rewriting import LONGEST_LINE, Values
from gamegrader.grader.banks.importing.model import (
    Findings,
    LeftOut,
    Part,
    Question,
    blank,
    check_size,
    decimal,
)
from gamegrader.grader.support.errors import BadFile
from gamegrader.grader.support.problem_types import precision, problem_type

MOST_PARTS, MOST_RUNS, POINT_PLACES = 12, 10, 4

Numbered = list[tuple[int, Part]]


def of_question(found: Findings, question: Question) -> list[Values]:
    """Usually one table. Parts that one question cannot hold go in further ones, with the same text."""
    check_size(len(question.parts), MOST_PARTS * MOST_RUNS, "parts")
    runs, whole = _runs(question.parts), sum(part.weight for part in question.parts) or 1
    if len(runs) > 1:
        how = "It is split, with its text repeated, since a question here has one tolerance and 12 parts."
        found.differs(how, f"{len(runs)} questions")
    tables = []
    for run in runs:
        points = question.points * sum(part.weight for _, part in run) / whole
        if round(points, POINT_PLACES) != points:
            found.differs("Its points are rounded to four decimal places.")
        table = _table(found, question, run, is_last=run is runs[-1])
        tables.append({"points": _literal(round(points, POINT_PLACES))} | table)
        _check(tables[-1], [part for _, part in run])
    return tables


def as_versions(tables: Sequence[Values]) -> Values | None:
    """One table of which each student gets a version, if they differ in nothing else."""

    def outline(table: Values) -> object:
        return table | {"instance": [part["id"] for part in table["instance"].get("parts", ())]}

    if any("instance" not in table or outline(table) != outline(tables[0]) for table in tables):
        return None
    versions = list({repr(table["instance"]): table["instance"] for table in tables}.values())
    shared = {name: value for name, value in tables[0].items() if name != "instance"}
    return shared | ({"versions": versions} if len(versions) > 1 else {"instance": versions[0]})


def to_toml(table: Values, path: str = "") -> str:
    """Its values, and then its own tables under their headings."""
    lines, inner = [], []
    for name, value in table.items():
        place = f"{path}.{name}".lstrip(".")
        if name == "instance":
            inner.append(f"\n[{place}]\n{to_toml(value, place)}")
        elif isinstance(value, list) and isinstance(value[0], dict):
            inner += [f"\n[[{place}]]\n{to_toml(each, place)}" for each in value]
        elif isinstance(value, list) and len(spell(value)) > LONGEST_LINE:
            lines += [f"{name} = [\n", *(f"  {spell(each)},\n" for each in value), "]\n"]
        else:
            lines.append(f"{name} = {spell(value)}\n")
    return "".join(lines + inner)


def _runs(parts: Sequence[Part]) -> list[Numbered]:
    runs: list[Numbered] = [[]]
    for place, part in enumerate(parts, 1):
        tolerances = {part.tolerance, *(other.tolerance for _, other in runs[-1])} - {None}
        if len(tolerances) > 1 or len(runs[-1]) == MOST_PARTS:
            runs.append([])
        runs[-1].append((place, part))
    return runs


def _table(found: Findings, question: Question, run: Numbered, is_last: bool) -> Values:
    table: Values = {}
    if (
        tolerance := next((part.tolerance for _, part in run if part.tolerance is not None), None)
    ) is not None:
        table = {"tolerance": _literal(tolerance)} if tolerance else {"exact": True}
    if len(question.parts) == 1:
        part = question.parts[0]
        if not (text := _joined(question.text, part.text)):
            raise LeftOut("It has no text.")
        instance = {"text": text, **part.fields}
        if feedback := _joined(*question.feedback, *part.feedback):
            instance["answer" if part.kind == "essay" else "explanation"] = feedback
        return {"problem": f"general.{part.kind}", **table, "instance": instance}
    written = [
        _written_part(place, part, question.feedback if is_last and place == run[-1][0] else ())
        for place, part in run
    ]
    if len({part.weight for _, part in run}) > 1:
        table["weights"] = {each["id"]: part.weight for each, (_, part) in zip(written, run, strict=True)}
    instance = _without_values(found, {"text": question.text, "parts": written})
    return {"problem": "general.parts", **table, "instance": instance}


def _written_part(place: int, part: Part, general_feedback: Sequence[str]) -> Values:
    name, text = ("item", part.text) if part.text else ("blank", f"What goes in {blank(place)}?")
    written = {"id": f"{name}_{place}", "kind": part.kind, "text": text, **part.fields}
    if part.kind == "short":
        written["answer"], *others = part.fields["answer"]
        written |= {"also": others} if others else {}
    feedback = _joined(*part.feedback, *general_feedback)
    return written | ({"explanation": feedback} if feedback else {})


def _without_values(found: Findings, value: Any) -> Any:
    """`general.parts` fills in `{{…}}` even in code and in answers, where nothing can escape it."""
    if isinstance(value, dict):
        return {name: _without_values(found, inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without_values(found, inner) for inner in value]
    if isinstance(value, str) and "{{" in value:
        found.differs("A space is put between the braces of {{, which would otherwise show a value.")
        return re.sub(r"\{(?=\{)", "{ ", value)
    return value


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _literal(value: Fraction) -> object:
    return int(value) if value.denominator == 1 else decimal(value)


def _check(table: Values, parts: Sequence[Part]) -> None:
    source = to_toml({"slug": "a", "title": "a", "question": [{"id": "a", **table}]})
    try:
        text_checks.check(file := reader.read(source.encode(), "UTC"))
    except BadFile as error:
        cause = re.sub(r"^question\[1\]\.(instance[.:] ?)?", "", error.faults[0].cause)
        raise LeftOut("It does not fit a question here.", cause) from None
    for text, is_right in _marked_otherwise(table, file.questions[0], parts):
        was = "A right answer would be marked wrong" if is_right else "A wrong answer would be marked right"
        raise LeftOut(f"{was} here.", f"“{text}”")


def _marked_otherwise(table: Values, columns: Values, parts: Sequence[Part]) -> Iterator[tuple[str, bool]]:
    problem = problem_type(table["problem"]).model_validate(columns["versions"][0])
    exactness = precision(columns["exact"], table.get("tolerance"))
    for name, part in zip(columns["weights"], parts, strict=True):
        for text in (*part.right, *part.wrong):
            if (marking.mark(problem, name, {name: text}, exactness).score == 1) != (text in part.right):
                yield text, text in part.right
