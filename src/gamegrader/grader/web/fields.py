"""Plain form fields made from the JSON Schema of an operation's input, so that every operation has a form."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import tomlkit
from flask import request
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError

from gamegrader.generators.problem import in_words
from gamegrader.grader.assignments.file import backslashes, toml_edits
from gamegrader.grader.support.errors import Refusal

_TIMES = ("opens", "due", "closes")
_LONG = ("text", "file")
_YES_OR_NO = {"true": "Yes", "false": "No"}


class Field(NamedTuple):
    name: str
    key: str
    label: str
    kind: str
    """`text`, `long`, `datetime-local`, `choice`, or `toml` for a number or a list."""
    help: str
    value: str
    placeholder: str
    choices: Mapping[str, str]
    required: bool


def of(model: type[BaseModel], values: Mapping[str, str], without: Collection[str] = ()) -> list[Field]:
    schema = model.model_json_schema()
    required = schema.get("required", ())
    form = [
        _field(key, about, values.get(key, ""), key in required)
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


def _field(key: str, about: dict[str, Any], value: str, required: bool) -> Field:
    forms = [form for form in about.get("anyOf", [about]) if form.get("type") != "null"]
    only = forms[0] if len(forms) == 1 else {}
    choices = {str(choice): in_words(str(choice)) for choice in only.get("enum", ())}
    if choices := _YES_OR_NO if only.get("type") == "boolean" else choices:
        kind = "choice"
    elif only.get("type") == "string":
        kind = "datetime-local" if key in _TIMES else "long" if key in _LONG else "text"
    else:
        kind = "toml"
    default = about.get("default")
    usual = (
        ""
        if default in (None, [], {})
        else default
        if isinstance(default, str)
        else toml_edits.spell(default)
    )
    limits = (
        f" From {only['minimum']:,} to {only['maximum']:,}." if {"minimum", "maximum"} <= set(only) else ""
    )
    # pydantic gives every field a title, which is its name unless the author wrote one.
    title = about.get("title", "")
    label = in_words(key) if title in ("", key.title().replace("_", " ")) else title
    help_text = f"{about.get('description', '')}{limits}"
    return Field(key, key, label, kind, help_text, value, choices.get(usual, usual), choices, required)


def _read(field: Field, text: str) -> Any:
    try:
        if field.kind == "datetime-local":
            return datetime.fromisoformat(text.strip())
        if field.kind == "long":
            return text
        return _value(text.strip()) if field.kind == "toml" or field.choices == _YES_OR_NO else text.strip()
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
