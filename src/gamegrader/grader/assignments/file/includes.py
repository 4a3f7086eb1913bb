"""Text that an assignment file takes from another file, as in `book = { file = "patterns.txt" }`."""

from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel

from gamegrader.generators import registry
from gamegrader.grader.assignments.file.format import AssignmentKeys
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.validation import Path

Fetch = Callable[[str], bytes | None]

FROM_FILE = {
    "type": "object",
    "properties": {"file": {"type": "string", "description": "A file beside this one, or of the course."}},
    "required": ["file"],
    "additionalProperties": False,
}


def no_files(_: str) -> None:
    return None


def include(keys: AssignmentKeys, fetch: Fetch, fetched: dict[str, bytes]) -> Iterator[tuple[Path, str]]:
    """Replace each `{ file = … }` with its text, record the file in `fetched`, and yield any faults."""
    for path, model, values in _tables(keys):
        for field, value in values.items():
            if isinstance(value, dict) and list(value) == ["file"] and field in text_fields(model):
                name = str(value["file"])
                if (data := fetched.get(name) or fetch(name)) is None:
                    yield (*path, field), f"there is no file “{name}” beside this one or in the course"
                    continue
                try:
                    values[field], fetched[name] = tables.decode(data), data
                except Refusal as error:
                    yield (*path, field), f"{name}: {error}"


def text_fields(model: type[BaseModel]) -> list[str]:
    """The fields that hold free text, and so may be taken from a file."""
    return [name for name, schema in model.model_json_schema()["properties"].items() if _is_text(schema)]


def _is_text(schema: dict[str, Any]) -> bool:
    choices = schema.get("anyOf", [schema])
    return all(c.get("type") in ("string", "null") and not {"enum", "const"} & set(c) for c in choices)


def _tables(keys: AssignmentKeys) -> Iterator[tuple[Path, type[BaseModel], dict[str, Any]]]:
    for index, question in enumerate(keys.question):
        if kind := registry.problem_types().get(question.problem):
            yield ("question", index, "options"), kind.Options, question.options or {}
            yield ("question", index, "instance"), kind, question.instance or {}
            for place, version in enumerate(question.versions or ()):
                yield ("question", index, "versions", place), kind, version
