"""What graded and practice answers share as they are typed."""

from werkzeug import Request
from werkzeug.datastructures import FileStorage

from gamegrader.generators.notation.base import MAX_ANSWER_LENGTH, too_long
from gamegrader.grader.support.errors import Refusal

ANSWER_FIELD, PROGRAM_FIELD = "answer.", "program."
# In bytes, of which a character has four at most.
LARGEST_PROGRAM = 4 * MAX_ANSWER_LENGTH


def answers_typed(request: Request) -> dict[str, str]:
    """A program that was uploaded takes the place of what is in its box."""
    fields = request.form.items()
    typed = {name.removeprefix(ANSWER_FIELD): text for name, text in fields if name.startswith(ANSWER_FIELD)}
    for name, upload in request.files.items():
        if name.startswith(PROGRAM_FIELD) and upload.filename:
            typed[name.removeprefix(PROGRAM_FIELD)] = _program(upload)
    return typed


def _program(upload: FileStorage) -> str:
    if len(data := upload.read(LARGEST_PROGRAM + 1)) > LARGEST_PROGRAM:
        raise Refusal(too_long().reason)
    try:
        return str(data, "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("that file is not text in UTF-8; choose a .py file, or paste its code") from None
