"""The JSON Schema of the assignment file, with the options and fields of every installed problem type."""

from typing import Any

from pydantic import BaseModel

from gamegrader.generators import Problem, registry
from gamegrader.grader.assignments.file.format import AssignmentKeys
from gamegrader.grader.assignments.file.includes import FROM_FILE, text_fields


def json_schema() -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **AssignmentKeys.model_json_schema()}
    question, types = schema["$defs"]["QuestionKeys"], registry.problem_types()
    question["properties"]["problem"]["enum"] = list(types)
    question["allOf"] = []
    for name, kind in types.items():
        schema["$defs"][name] = _with_examples(kind, _samples(kind), name)
        schema["$defs"][f"{name}.options"] = _with_examples(kind.Options, [], f"{name}.options")
        keys = {
            "options": {"$ref": f"#/$defs/{name}.options"},
            "instance": {"$ref": f"#/$defs/{name}"},
            "versions": {"items": {"$ref": f"#/$defs/{name}"}},
            "parts": {"items": {"enum": list(kind.weights)} if kind.weights else {}},
        }
        is_this_type = {"properties": {"problem": {"const": name}}}
        question["allOf"].append({"if": is_this_type, "then": {"properties": keys}})
    return schema


def _samples(kind: type[Problem]) -> list[dict[str, Any]]:
    generated = [registry.generate(kind, kind.Options(), "schema")] if registry.generates(kind) else []
    return [*kind.examples, *(problem.model_dump(mode="json") for problem in generated)]


def _with_examples(model: type[BaseModel], samples: list[dict[str, Any]], def_name: str) -> dict[str, Any]:
    schema = model.model_json_schema(ref_template=f"#/$defs/{def_name}/$defs/{{model}}")
    for name, field in schema["properties"].items():
        field.setdefault("examples", [next((s[name] for s in samples if name in s), field.get("default"))])
    for name in text_fields(model):
        about = {word: schema["properties"][name].pop(word, None) for word in ("description", "examples")}
        schema["properties"][name] = {**about, "anyOf": [schema["properties"][name], FROM_FILE]}
    return schema
