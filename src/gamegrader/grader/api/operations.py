"""Making a route from an operation's declaration."""

from collections.abc import Sequence
from types import NoneType
from typing import Any, get_args, get_origin

from apiflask import FileSchema
from pydantic import BaseModel, create_model

from gamegrader.grader.api.access import BLUEPRINTS, caller, route
from gamegrader.grader.api.conventions import Page, Paging, WithLists, file_body, once, page, replayed
from gamegrader.grader.api.jobs import JobView
from gamegrader.grader.api.openapi import gives, takes
from gamegrader.grader.db.models import Job
from gamegrader.grader.files.downloads import File
from gamegrader.grader.http.context import context_of, site, warnings_after
from gamegrader.grader.http.files import add_warnings, attachment
from gamegrader.grader.operations import Listing, Operation


def add_route(
    operation_id: str,
    request_line: str,
    operation: Operation,
    status: int = 200,
    body: dict[str, Any] | None = None,
    files: Sequence[str] = (),
    in_query: bool = False,
) -> None:
    """Offer an operation at a `request_line` such as "POST /courses/<course>/staff".

    `operation_id` starts with the route's tag. `body` has a schema for each media type of the file that it
    takes, and `files` are the media types of the file that it gives. Its input is the JSON body, unless it
    only reads, takes a file, or has `in_query`. A job answers 202, and an operation with no result 204.
    """
    tag, _, name = operation_id.partition("_")
    blueprint, output, model = BLUEPRINTS[tag], operation.output, operation.input
    status = {Job: 202, NoneType: 204}.get(output, status)
    bases: list[Any] = [model] if model else []
    if get_origin(output) is Listing:
        output, bases = _page_model(get_args(output)[0]), [*bases, Paging]

    def view(given: Any = None, **arguments: Any) -> Any:
        if earlier := replayed(status):
            return earlier
        arguments |= {"given": given} if model else {}
        arguments |= {"data": file_body()} if body else {}
        commit = operation.plan(context_of(caller()), **arguments)
        if operation.mode != "reads":
            response = once(status, lambda db: _as_model(commit(db)), operation.returns_secret)
            return add_warnings(response, warnings_after(operation))
        with site().read() as db:
            if isinstance(result := commit(db), Listing):
                rows, page_fields = page(db, result.rows, given)
                return output(items=list(map(result.view, rows)), **page_fields)
        return attachment(result) if isinstance(result, File) else result

    view.__name__, view.__doc__ = name, operation.summary
    if output is File:
        described = blueprint.output(FileSchema(), content_type=files[0])(gives(*files[1:])(view))
    else:
        schema: Any = {Job: JobView, NoneType: {}}.get(output, output)
        described = blueprint.output(schema, status_code=status)(takes(body or {})(view))
    if bases and (in_query or body or operation.mode == "reads"):
        query = create_model("Query", __base__=(*bases, WithLists))
        described = blueprint.input(query, location="query", arg_name="given")(described)
    elif model:
        described = blueprint.input(model, arg_name="given")(described)
    route(blueprint, request_line, operation.roles)(described)


def _page_model(view: type[BaseModel]) -> type[Page]:
    """A page of `TokenView` is a `TokensPage`."""
    name = f"{view.__name__.removesuffix('View')}sPage"
    return create_model(name, __base__=Page, items=(list[view], ...))  # type: ignore[valid-type]


def _as_model(result: BaseModel | Job | None) -> BaseModel | None:
    return JobView.of(result) if isinstance(result, Job) else result
