"""`generate`, `solve`, `check` and `show`: one JSON object in, one result out, and no database."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from textwrap import indent
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field
from sympy import Rational

from gamegrader.generators import Problem, marking, registry
from gamegrader.generators.documents import to_text
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.errors import Refusal, TooLarge
from gamegrader.grader.validation import validate
from gamegrader.solvers import OverBudget

MOST_JSON_VALUES = 1_000_000
MAX_JSON_NESTING = 220
"""A game tree can be a chain of 200 nodes, and pydantic writes no more than 255 levels."""

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')

Json = dict[str, Any]
Tolerance = Annotated[Decimal, Field(gt=0, le=10**6, decimal_places=12)]


class WrittenNumber(float):
    """A JSON decimal that remembers its digits: as an answer, 0.630 has three places and 0.63 has not."""

    text: str

    def __init__(self, text: str) -> None:
        self.text = text


def from_json(text: str | bytes) -> Any:
    """Raises ValueError if it is not JSON, and `TooLarge` if it is past a limit."""
    text = text if isinstance(text, str) else text.decode(json.detect_encoding(text), "surrogatepass")
    if len(text) > MOST_JSON_VALUES:
        # Counted before they are built, since each takes a hundred times the room of its text.
        structure = _STRING.sub("", text, count=2 * MOST_JSON_VALUES)
        if sum(map(structure.count, ",[{")) > MOST_JSON_VALUES:
            raise TooLarge(f"JSON may have {MOST_JSON_VALUES:,} values at most")
    try:
        return _storable(json.loads(text, parse_float=WrittenNumber), 0)
    except RecursionError:
        raise _too_deep() from None


def _too_deep() -> TooLarge:
    return TooLarge(f"the nesting is too deep: JSON may have {MAX_JSON_NESTING} levels at most")


def _storable(value: Any, depth: int) -> Any:
    """JSON can spell half a surrogate pair, which nothing else can write."""
    if depth > MAX_JSON_NESTING:
        raise _too_deep()
    if isinstance(value, dict):
        return {_storable(key, depth): _storable(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner, depth + 1) for inner in value]
    return re.sub(r"[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def as_text(answer: object) -> object:
    """A JSON number is an answer too, and null is a blank."""
    if isinstance(answer, WrittenNumber):
        return answer.text
    return "" if answer is None else str(answer) if type(answer) is int else answer


AnswerText = Annotated[str, BeforeValidator(as_text)]


class Line(BaseModel):
    problem: str
    instance: Json
    answers: dict[str, AnswerText] = {}
    exact: bool = False
    tolerance: Tolerance | None = None


def precision(exact: bool, tolerance: Decimal | None) -> Precision:
    return Precision(exact, Rational(*tolerance.as_integer_ratio()) if tolerance else None)


def problem_type(name: str) -> type[Problem]:
    try:
        return registry.problem_type(name)
    except registry.UnknownProblem as error:
        raise Refusal(str(error)) from None


def generate(name: str, options: Mapping[str, object], seed: str, count: int) -> Iterator[Json]:
    kind = problem_type(name)
    chosen = validate(kind.Options, options, "options")
    for index in range(count):
        try:
            problem = registry.generate(kind, chosen, f"{seed}/{index}")
        except (registry.NoInstance, OverBudget) as error:
            raise Refusal(str(error)) from None
        yield {"problem": kind.name, "version": kind.version, "instance": problem.model_dump(mode="json")}


def solve(data: Json) -> Json:
    _, problem = _load(data)
    return data | {"answers": {name: marking.model_answer(problem, name) for name in problem.weights}}


def check(data: Json) -> Json:
    line, problem = _load(data)
    if "answers" not in data:
        raise Refusal("the line has no “answers”")
    check_part_names(line.answers, list(problem.weights), problem.name)
    how_near = precision(line.exact, line.tolerance)
    outcomes = {name: marking.mark(problem, name, line.answers, how_near) for name in problem.weights}
    score = marking.weighted({name: outcome.score for name, outcome in outcomes.items()}, problem.weights)
    parts = {
        name: {
            "status": outcome.status,
            "score": float(outcome.score),
            "read_as": outcome.read_as,
            "feedback": to_text(outcome.feedback),
            "code": outcome.code,
        }
        for name, outcome in outcomes.items()
    }
    return {"score": float(score), "parts": parts}


def show(data: Json, solution: bool = False) -> Json:
    line, problem = _load(data)
    return {
        "text": describe(problem, list(problem.weights), precision(line.exact, line.tolerance), solution, {})
    }


def describe(
    problem: Problem, parts: list[str], how_near: Precision, solution: bool, prompts: Mapping[str, str]
) -> str:
    sections = [to_text(problem.statement())]
    for name in parts:
        part = problem.ask(name)
        prompt, form = (
            to_text([prompts.get(name) or part.prompt]),
            part.notation.with_precision(how_near).form,
        )
        sections.append(f"[{name}] {prompt}\nType {form}.")
    if solution:
        keys = {name: marking.model_answer(problem, name) for name in parts if problem.ask(name).mark}
        answers = [
            f"- {name}:" + (f"\n{indent(key, '    ')}" if "\n" in key else f" {key}")
            for name, key in keys.items()
        ]
        sections += filter(None, [to_text(["Solution", *problem.solution()]), "\n".join(answers)])
    return "\n\n".join(sections)


def attempt(command: Callable[[Json], Json], data: object) -> Json:
    """A line that fails, for whatever reason, must not stop the lines after it."""
    try:
        if not isinstance(data, dict):
            raise Refusal("a line is a JSON object with “problem” and “instance”")
        return command(data)
    except (Refusal, OverBudget) as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": f"the problem type failed: {error!r}"}


def check_part_names(answers: Iterable[str], parts: list[str], owner: str) -> None:
    for name in answers:
        if name not in parts:
            raise Refusal(f"{owner} has no part “{name[:80]}”{registry.nearest(name[:80], parts)}")


def _load(data: Json) -> tuple[Line, Problem]:
    line = validate(Line, data, "")
    return line, validate(problem_type(line.problem), line.instance, "instance")
