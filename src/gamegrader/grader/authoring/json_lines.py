"""`generate`, `solve`, `check` and `show`: one JSON object in, one result out, and no database."""

from collections.abc import Callable, Iterator, Mapping
from textwrap import indent

from pydantic import BaseModel

from gamegrader.generators import Problem, marking, registry
from gamegrader.generators.documents import to_text
from gamegrader.generators.locations import failure_message
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import AnswerText, Json
from gamegrader.grader.support.problem_types import Tolerance, check_part_names, precision, problem_type
from gamegrader.grader.support.validation import validate
from gamegrader.solvers import OverBudget


class Line(BaseModel):
    problem: str
    instance: Json
    answers: dict[str, AnswerText] = {}
    exact: bool = False
    tolerance: Tolerance | None = None

    @property
    def precision(self) -> Precision:
        return precision(self.exact, self.tolerance)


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
    return data | {"answers": {name: marking.model_answer(problem, name) for name in problem.part_weights()}}


def check(data: Json) -> Json:
    line, problem = _load(data)
    if "answers" not in data:
        raise Refusal("the line has no “answers”")
    check_part_names(line.answers, list(problem.part_weights()), problem.name)
    outcomes = {
        name: marking.mark(problem, name, line.answers, line.precision) for name in problem.part_weights()
    }
    score = marking.weighted(
        {name: outcome.score for name, outcome in outcomes.items()}, problem.part_weights()
    )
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
    return {"text": describe(problem, list(problem.part_weights()), line.precision, solution, {})}


def describe(
    problem: Problem, parts: list[str], precision: Precision, solution: bool, prompts: Mapping[str, str]
) -> str:
    """An instance as plain text. `prompts` take the place of the type's own, by part."""
    sections = [to_text(problem.statement())]
    for name in parts:
        part = problem.ask(name)
        prompt = to_text([prompts.get(name) or part.prompt])
        sections.append(f"[{name}] {prompt}\nType {part.notation.with_precision(precision).form}.")
    if solution:
        keys = {name: marking.model_answer(problem, name) for name in parts if problem.ask(name).mark}
        answers = [
            f"- {name}:" + (f"\n{indent(key, '    ')}" if "\n" in key else f" {key}")
            for name, key in keys.items()
        ]
        sections += filter(None, [to_text(["Solution", *problem.solution()]), "\n".join(answers)])
    return "\n\n".join(sections)


def attempt(command: Callable[[Json], Json], data: object) -> Json:
    """Runs a command on one line. Any failure becomes an `error`, so that the later lines still run."""
    try:
        if not isinstance(data, dict):
            raise Refusal("a line is a JSON object with “problem” and “instance”")
        return command(data)
    except (Refusal, OverBudget) as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": failure_message(error)}


def _load(data: Json) -> tuple[Line, Problem]:
    line = validate(Line, data, "")
    return line, validate(problem_type(line.problem), line.instance, "instance")
