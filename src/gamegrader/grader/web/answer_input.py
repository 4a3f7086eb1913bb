"""What graded and practice answers share as they are typed."""

from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from gamegrader.generators import Problem, marking
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import to_html
from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, Precision, too_long
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.web.forms import show

ANSWER_FIELD, PROGRAM_FIELD = "answer.", "program."
# In bytes, of which a character has four at most.
LARGEST_PROGRAM = 4 * MAX_ANSWER_LENGTH


def answers_typed() -> dict[str, str]:
    """A program that was uploaded takes the place of what is in its box."""
    fields = request.form.items()
    typed = {name.removeprefix(ANSWER_FIELD): text for name, text in fields if name.startswith(ANSWER_FIELD)}
    for name, upload in request.files.items():
        if name.startswith(PROGRAM_FIELD) and upload.filename:
            typed[name.removeprefix(PROGRAM_FIELD)] = _program(upload)
    return typed


def read_as(problem: Problem, part: str, precision: Precision) -> ResponseReturnValue:
    """Nothing is solved, so it cannot depend on the key."""
    read = marking.read(problem, part, answers_typed().get(part, ""), precision)
    fault = to_html(read.hint) if isinstance(read, marking.Outcome) else ""
    is_program = isinstance(problem.ask(part).notation, Program)
    return show("student/reading.html", read_as=read.read_as, fault=fault, is_program=is_program)


def _program(upload: FileStorage) -> str:
    if len(data := upload.read(LARGEST_PROGRAM + 1)) > LARGEST_PROGRAM:
        raise Refusal(too_long().reason)
    try:
        return str(data, "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("that file is not text in UTF-8; choose a .py file, or paste its code") from None
