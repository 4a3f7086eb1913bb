"""The fields of `general.code` and `general.code-blanks`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationInfo

from gamegrader.generators.code import cell_text, tidied
from gamegrader.generators.games.general.helpers.code_blanks_notation import MAX_CODE
from gamegrader.generators.games.general.helpers.code_tests import parse_test
from gamegrader.generators.notation import MAX_ANSWER_LENGTH, Unreadable


@contextmanager
def field_error(source: str) -> Iterator[None]:
    """Turn a fault in an instructor's code into the error of its field."""
    try:
        yield
    except Unreadable as fault:
        line = source.split("\n")[source.count("\n", 0, fault.at)].strip()
        raise ValueError(f"“{cell_text(line[:80])}” cannot be read. {fault.reason}") from None


def _checked(tests: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    shown = {parse_test(test).call for test in info.data.get("tests", ())}
    for test in tests:
        with field_error(test):
            if parse_test(test).call in shown:
                raise ValueError(f"“{test[:80]}” is also among the tests shown")
    return tests


Call = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
_SHOWN = "Calls that students see, each with `== RESULT` if you like."
_HIDDEN = "More calls, which students do not see while they can answer."
_STEPS = "The budget of one test. Running one line of Python takes about one step."
ShownTests = Annotated[
    tuple[Call, ...], Field(min_length=1, max_length=10, description=_SHOWN), AfterValidator(_checked)
]
HiddenTests = Annotated[
    tuple[Call, ...], Field(min_length=2, max_length=30, description=_HIDDEN), AfterValidator(_checked)
]
Steps = Annotated[int, Field(strict=True, ge=1_000, le=2_000_000, description=_STEPS)]
USUAL_STEPS = 200_000

Source = Annotated[
    str,
    Field(max_length=MAX_ANSWER_LENGTH, json_schema_extra={"contentMediaType": "text/x-python"}),
    AfterValidator(lambda text: tidied(text).lstrip("\n")),
]


def _as_list(fills: object) -> object:
    return [fills] if isinstance(fills, str) else fills


FillList = Annotated[
    tuple[Annotated[str, StringConstraints(max_length=MAX_CODE)], ...],
    BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
]
