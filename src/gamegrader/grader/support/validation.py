"""Validating input with pydantic, and rewording its errors for the person who wrote the input."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from gamegrader.generators.registry import nearest
from gamegrader.grader.support.errors import Refusal

Model = TypeVar("Model", bound=BaseModel)
Path = tuple[str | int, ...]

_PLAINER = {
    "Tuple": "List",
    "tuple": "list",
    " after validation": "",
    "Input should": "should",
    "Value error, ": "",
}


def validate(model: type[Model], data: object, root: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        causes = (f"{spell((root, *path))}: {cause}" for path, cause in explain(model, error))
        raise Refusal("; ".join(islice(causes, 5))) from None


def explain(model: type[BaseModel], error: ValidationError) -> Iterator[tuple[Path, str]]:
    """The path and a plain cause of each error."""
    details = error.errors(include_url=False, include_input=False)
    parents = {detail["loc"][:end] for detail in details for end in range(len(detail["loc"]))}
    for detail in details:
        path, cause = detail["loc"], detail["msg"]
        # A list whose items were refused is also reported as too short.
        if path in parents:
            continue
        if detail["type"] == "extra_forbidden":
            cause = f"unknown key{nearest(str(path[-1]), _keys(model, path[:-1]))}"
        elif detail["type"] == "missing":
            cause = "is missing"
        elif detail["type"] in ("model_type", "dict_type"):
            cause = "should be a table of keys and values"
        for old, new in _PLAINER.items():
            cause = cause.replace(old, new)
        yield path, cause[:1].lower() + cause[1:]


def spell(path: Sequence[str | int]) -> str:
    """Writes a path as `question[1].points`, counting items from 1."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def _keys(model: Any, path: Path) -> list[str]:
    for step in path:
        if isinstance(step, str) and step in getattr(model, "model_fields", ()):
            annotation = model.model_fields[step].annotation
            model = next((kind for kind in get_args(annotation) if hasattr(kind, "model_fields")), annotation)
    return list(getattr(model, "model_fields", ()))
