"""The API under /api/v1."""

from typing import Any

from apiflask import APIFlask

from gamegrader.grader.api import (
    adjustments,
    appeals,
    assignments,
    batches,
    courses,
    files,
    insight,
    jobs,
    marking,
    paper,
    people,
    submissions,
)
from gamegrader.grader.http_errors import MEDIA_TYPE

PREFIX = "/api/v1"
_MODULES = (
    *(courses, people, assignments, submissions, batches, adjustments),
    *(marking, appeals, files, paper, insight, jobs),
)


def install(app: APIFlask) -> None:
    for module in _MODULES:
        app.register_blueprint(module.blueprint, url_prefix=PREFIX)
    app.spec_processor(lambda spec: _complete(app, spec))


def _complete(app: APIFlask, spec: Any) -> Any:
    """Add what APIFlask cannot infer: bodies that are files, Idempotency-Key, and the errors' media type."""
    views = {endpoint.replace(".", "_"): view for endpoint, view in app.view_functions.items()}
    for operations in spec["paths"].values():
        for method, operation in operations.items():
            if bodies := getattr(views[operation["operationId"]], "bodies", None):
                content = {media_type: {"schema": schema} for media_type, schema in bodies.items()}
                operation["requestBody"] = {"required": True, "content": content}
            header = {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}}
            if method == "post" and header not in operation.setdefault("parameters", []):
                operation["parameters"].append(header)
            for status, response in operation["responses"].items():
                if int(status) >= 400 and (described := response.get("content", {}).get("application/json")):
                    response["content"] = {MEDIA_TYPE: described}
    return spec
