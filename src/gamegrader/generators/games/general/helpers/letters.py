"""The letters by which an instructor's file names choices and lines: `"A C"`, `"a, c"` or a list."""

from typing import Annotated

from pydantic import BeforeValidator


def _split(given: object) -> object:
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    return sorted({str(letter).upper() for letter in listed}) if isinstance(listed, list | tuple) else listed


Letters = Annotated[tuple[str, ...], BeforeValidator(_split, json_schema_input_type=str | list[str])]
