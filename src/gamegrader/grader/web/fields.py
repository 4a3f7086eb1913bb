"""Form fields made from a model's JSON Schema, so that every type and every action has a form."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import tomlkit
from flask import request
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError

from gamegrader.generators.documents.instructor_text import LONGEST_TEXT
from gamegrader.grader.assignments.file import backslashes, toml_edits
from gamegrader.grader.support.errors import Refusal

_TALL = ("rubric", "versions", "choices", "lines", "tests", "hidden", "wrong_answers")
_TIMES = ("opens", "due", "closes")
_LONG = ("intro", "prompt", "text", "file", "instance.text", "instance.code", "instance.book", "options.book")
_LONGEST_LINE = 40

plain = toml_edits.plain


class Field(NamedTuple):
    name: str
    key: str
    kind: str
    """`text`, `long`, `code`, `datetime-local`, `choice`, or `toml` for a value as the file has it."""
    is_tall: bool
    help: str
    value: str
    placeholder: str
    choices: list[str]
    required: bool

    @property
    def label(self) -> str:
        return self.key.replace("_", " ").capitalize()


def of(
    model: type[BaseModel], values: Mapping[str, Any], prefix: str = "", without: Collection[str] = ()
) -> list[Field]:
    schema = model.model_json_schema()
    required = schema.get("required", ())
    form = [
        _field(prefix, key, about, values.get(key), key in required)
        for key, about in schema["properties"].items()
        if key not in without
    ]
    return sorted(form, key=lambda field: not field.required)


def changes(fields: list[Field]) -> Iterator[tuple[str, Any]]:
    """The keys whose text was changed. A blank is None."""
    for field in fields:
        text = request.form.get(field.name, field.value).replace("\r\n", "\n")
        if text.strip() != field.value.strip():
            yield field.key, _read(field, text) if text.strip() else None


def _field(prefix: str, key: str, about: dict[str, Any], value: Any, required: bool) -> Field:
    forms = [form for form in about.get("anyOf", [about]) if form.get("type") != "null"]
    only, value = forms[0] if len(forms) == 1 else {}, plain(value)
    choices = ["true", "false"] if only.get("type") == "boolean" else list(map(str, only.get("enum", ())))
    if choices:
        kind = "choice"
    elif only.get("contentMediaType") == "text/x-python" and not isinstance(value, dict):
        kind = "code"
    elif only.get("type") == "string" and not isinstance(value, dict):
        is_time = key in _TIMES and not getattr(value, "tzinfo", None)
        is_long = prefix + key in _LONG or only.get("maxLength") == LONGEST_TEXT or "\n" in str(value)
        kind = "datetime-local" if is_time else "long" if is_long else "text"
    else:
        kind = "toml"
    default, example = about.get("default"), next(iter(about.get("examples", ())), None)
    hint = _written(default, "text") if default not in (None, [], {}, "") else ""
    limits = (
        f" From {only['minimum']:,} to {only['maximum']:,}." if {"minimum", "maximum"} <= set(only) else ""
    )
    sample = (
        f" Such as `{_written(example, kind)}`."
        if kind == "toml" and isinstance(example, list | dict)
        else ""
    )
    about_it = f"{about.get('description', '')}{limits}{sample}"
    return Field(
        prefix + key,
        key,
        kind,
        kind == "toml" and key in _TALL,
        about_it,
        "" if value is None else _shown(value, kind),
        hint,
        choices,
        required,
    )


def _shown(value: Any, kind: str) -> str:
    """A long list has an item to a line."""
    if len(text := _written(value, kind)) > _LONGEST_LINE and isinstance(value, list):
        return "[\n{}]".format("".join(f"  {_written(item, kind)},\n" for item in value))
    return text


def _written(value: Any, kind: str) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds" if value.second or value.tzinfo else "minutes")
    return value if isinstance(value, str) and kind != "toml" else toml_edits.spell(value)


def _read(field: Field, text: str) -> Any:
    try:
        if field.kind == "datetime-local":
            return datetime.fromisoformat(text.strip())
        if field.kind in ("long", "code"):
            return toml_edits.item(text)
        is_text = field.kind == "text" or (field.kind == "choice" and field.choices != ["true", "false"])
        return text.strip() if is_text else _value(text.strip())
    except (TOMLKitError, ValueError, RecursionError):
        form = (
            "a date and a time" if field.kind == "datetime-local" else 'a value such as 3, "text" or [1, 2]'
        )
        raise Refusal(f"{field.name}: this is not {form}") from None


def _value(text: str) -> Any:
    """TOML, or JSON as the API takes it, or else text with no quotes. The model judges which is wanted."""
    with suppress(TOMLKitError, ValueError):
        return tomlkit.value(backslashes.escape_latex(text))
    return toml_edits.item(json.loads(backslashes.escape_latex(text)) if text[0] in "[{\"'" else text)
