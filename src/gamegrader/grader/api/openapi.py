"""The parts of the OpenAPI description that APIFlask cannot infer: files, errors and Idempotency-Key."""

from collections.abc import Callable
from typing import Any

from apiflask import APIFlask

from gamegrader.grader.api.access import View
from gamegrader.grader.http.errors import MEDIA_TYPE
from gamegrader.grader.support.tables import workbooks

TEXT = {"type": "string"}
BINARY = TEXT | {"format": "binary"}
TOML = {"application/toml": TEXT}
TABLE = {"text/csv": TEXT, workbooks.MEDIA_TYPE: BINARY}

_ERRORS = {
    "401": "The token is missing or no longer valid.",
    "403": "The token's role may not do this.",
    "404": "There is no such thing in the token's course.",
    "409": "This cannot be done in the present state.",
    "422": "Something in the request is wrong.",
    "429": "There were too many requests. Send it again when `Retry-After` says.",
    "500": "The server failed.",
    "503": "The database is not answering. Send it again when `Retry-After` says.",
}
_BODY_ERRORS = {"400": "The body cannot be read.", "413": "The body is too large."}
_KEY = {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}}


def reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def takes(bodies: dict[str, dict[str, Any]]) -> Callable[[View], View]:
    """Describe a body that the view reads itself: a schema for each media type."""

    def describe(view: View) -> View:
        vars(view)["bodies"] = bodies
        return view

    return describe


def gives(*files: str, json: dict[str, Any] | None = None) -> Callable[[View], View]:
    """Describe what a view sends besides its `output`: files by media type, and a wider schema for JSON."""

    def describe(view: View) -> View:
        vars(view)["gives"] = dict.fromkeys(files, BINARY) | ({"application/json": json} if json else {})
        return view

    return describe


def complete(app: APIFlask, spec: Any) -> Any:
    views = {endpoint.replace(".", "_"): view for endpoint, view in app.view_functions.items()}
    for operations in spec["paths"].values():
        for method, operation in operations.items():
            view, responses = views[operation["operationId"]], operation["responses"]
            if bodies := getattr(view, "bodies", None):
                operation["requestBody"] = {"required": True, "content": _content(bodies)}
            if bodies := getattr(view, "gives", None):
                responses["200"]["content"] |= _content(bodies)
            if method == "post" and _KEY not in operation.setdefault("parameters", []):
                operation["parameters"].append(_KEY)
            for status, meaning in (_ERRORS | (_BODY_ERRORS if method == "post" else {})).items():
                schema = reference("ValidationError" if status == "422" else "HTTPError")
                responses[status] = {"description": meaning, "content": _content({MEDIA_TYPE: schema})}
    return spec


def _content(bodies: dict[str, Any]) -> dict[str, Any]:
    return {media_type: {"schema": schema} for media_type, schema in bodies.items()}
