"""The controls of the builder's forms, described as JSON from a model's schema and its hints."""

from collections.abc import Callable
from functools import cache, partial
from inspect import getdoc
from typing import Any

from pydantic import BaseModel

from gamegrader.generators import FormHints, Hint, Problem, registry
from gamegrader.generators.documents import LONGEST_TEXT
from gamegrader.generators.plugins import load_plugins
from gamegrader.generators.problem import in_words
from gamegrader.grader.assignments.file.format import AssignmentKeys, QuestionKeys
from gamegrader.grader.builder import documents, labels, starting

Control = dict[str, Any]
Schema = dict[str, Any]

DEEPEST = 5
"""A model that holds itself is followed only so far."""

_LIMITS = {"minimum": "least", "maximum": "greatest", "minItems": "fewest", "maxItems": "most"}


@cache
def of_assignment() -> list[Control]:
    return _of_model(AssignmentKeys, partial(labels.ASSIGNMENT.of, ""))


@cache
def of_question() -> list[Control]:
    return _of_model(QuestionKeys, partial(labels.QUESTION.of, ""))


@cache
def of_type(kind: type[Problem]) -> dict[str, Any]:
    """All that the builder needs to know of a problem type."""
    hints, generates = hints_of(kind), registry.generates(kind)
    parts = [
        {
            "name": name,
            "title": registry.part_title(kind.name, name),
            "weight": weight,
            "byHand": name in kind.by_hand,
        }
        for name, weight in kind.weights.items()
    ]
    can_share = not (kind.key_fields or kind.is_declaration)
    return {
        "title": registry.title(kind.name),
        "summary": (getdoc(kind) or "").partition("\n")[0],
        "generates": generates,
        "isDeclaration": kind.is_declaration,
        "position": (kind.position_kind or f"only {kind.name}") if can_share else None,
        "parts": parts,
        "keyFields": kind.key_fields,
        "wordFields": kind.word_fields,
        "options": _of_model(kind.Options, lambda path: hints.of(kind.name, f"options.{path}")),
        "fields": _of_model(kind, partial(hints.of, kind.name)),
        "example": None if generates else documents.to_browser(starting.example(kind)),
    }


def hints_of(kind: type[Problem]) -> FormHints:
    """Those of the plug-in that supplies the type."""
    owners = (plugin for plugin in load_plugins() if any(member is kind for member in plugin.members))
    members = (member for plugin in owners for member in plugin.members)
    return next((member for member in members if isinstance(member, FormHints)), FormHints())


def _of_model(model: type[BaseModel], hint_for: Callable[[str], Hint]) -> list[Control]:
    schema = model.model_json_schema()
    return _Describer(schema.get("$defs", {}), hint_for).fields(schema, "")


class _Describer:
    def __init__(self, definitions: Schema, hint_for: Callable[[str], Hint]) -> None:
        self.definitions, self.hint_for = definitions, hint_for

    def fields(self, schema: Schema, prefix: str) -> list[Control]:
        required = schema.get("required", ())
        return [
            self._field(name, about, prefix + name, name in required)
            for name, about in schema["properties"].items()
        ]

    def _field(self, name: str, schema: Schema, path: str, is_required: bool) -> Control:
        hint, title = self.hint_for(path), schema.get("title", "")
        # pydantic gives every field a title, which is its name unless the author wrote one.
        label = hint.label or (title if title not in ("", name.title().replace("_", " ")) else in_words(name))
        control = self._value(schema, path, hint) | {
            "name": name,
            "label": label,
            "help": schema.get("description", "") if hint.help is None else hint.help,
            "required": is_required,
            "default": schema.get("default"),
            "noun": hint.item or "item",
            "advanced": hint.advanced,
            "when": dict(hint.when) or None,
            "settings": dict(hint.settings),
        }
        if hint.control == "list" and "item" not in control:
            control["item"] = {"control": "text"}
        if hint.choices and "fields" not in control:
            control.setdefault("choices", list(hint.choices.items()))
        described: Control = documents.to_browser(
            control | ({"control": hint.control} if hint.control else {})
        )
        return described

    def _value(self, schema: Schema, path: str, hint: Hint) -> Control:
        schema = self._widest(schema)
        limits = {ours: schema[theirs] for theirs, ours in _LIMITS.items() if theirs in schema}
        if path.count(".") >= DEEPEST or "const" in schema:
            return {"control": "hidden"}
        if "enum" in schema:
            words = [[value, hint.choices.get(value) or in_words(str(value))] for value in schema["enum"]]
            return {"control": "select", "choices": words}
        match schema.get("type"):
            case "boolean":
                return {"control": "check"}
            case "integer" | "number":
                return {"control": "number", "isWhole": schema["type"] == "integer", **limits}
            case "string" if schema.get("contentMediaType") == "text/x-python":
                return {"control": "code"}
            case "string":
                return {"control": "markdown" if schema.get("maxLength") == LONGEST_TEXT else "text"}
            case "array":
                return self._list(schema, path, hint) | limits
            case "object":
                return self._table(schema, path, hint)
        return {"control": "value"}

    def _list(self, schema: Schema, path: str, hint: Hint) -> Control:
        if "prefixItems" in schema:
            return {
                "control": "tuple",
                "items": [self._value(one, path, hint) for one in schema["prefixItems"]],
            }
        item = self._value(schema.get("items", {}), path, hint)
        is_grid = item["control"] == "list" and item["item"]["control"] in ("number", "value")
        return {"control": "grid" if is_grid else "list", "item": item}

    def _table(self, schema: Schema, path: str, hint: Hint) -> Control:
        if "properties" in schema:
            return {"control": "group", "fields": self.fields(schema, f"{path}.")}
        inner = schema.get("additionalProperties")
        inner = inner if isinstance(inner, dict) else {}
        if names := schema.get("propertyNames", {}).get("enum"):
            titled = {name: inner | {"title": hint.choices.get(name, "")} for name in names}
            return {"control": "group", "fields": self.fields({"properties": titled}, f"{path}.")}
        return {"control": "table", "item": self._value(inner, path, hint)}

    def _widest(self, schema: Schema) -> Schema:
        """Of the forms that a value may take, the one that can say all that the others can."""
        if "$ref" in schema:
            return self._widest(self.definitions[schema["$ref"].rpartition("/")[2]])
        if "anyOf" not in schema:
            return schema
        forms = [self._widest(form) for form in schema["anyOf"] if form.get("type") != "null"]
        compound = (form for form in forms if form.get("type") in ("array", "object"))
        return next(compound, forms[0] if len(forms) == 1 else {})
