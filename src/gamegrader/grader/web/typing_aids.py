"""What graded and practice answers share as they are typed."""

from flask import request
from flask.typing import ResponseReturnValue

from gamegrader.generators import Problem, marking
from gamegrader.generators.documents import to_html
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.web.forms import show

ANSWER_FIELD = "answer."


def answers_typed() -> dict[str, str]:
    fields = request.form.items()
    return {name.removeprefix(ANSWER_FIELD): text for name, text in fields if name.startswith(ANSWER_FIELD)}


def read_as(problem: Problem, part: str, precision: Precision) -> ResponseReturnValue:
    """Nothing is solved, so it cannot depend on the key."""
    read = marking.read(problem, part, answers_typed().get(part, ""), precision)
    fault = to_html(read.hint) if isinstance(read, marking.Outcome) else ""
    return show("student/reading.html", read_as=read.read_as, fault=fault)
