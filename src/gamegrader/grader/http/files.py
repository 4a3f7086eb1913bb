"""A file as a response, for both the pages and the API."""

import json
from collections.abc import Sequence

from flask import Response

from gamegrader.grader.files.downloads import File
from gamegrader.grader.support.errors import NotFound

LONGEST_WARNINGS = 2_000
"""A proxy may allow as little as 4 KB for all headers."""


def attachment(file: File) -> Response:
    response = Response(file.data, content_type=file.media_type)
    # Whatever the file holds, it must not run as one of our pages.
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response.headers.set("Content-Disposition", "attachment", filename=file.name)
    return add_warnings(response, file.warnings)


def in_frame(file: File) -> Response:
    """For the browser's own viewer of PDFs, which does not work in a sandbox. Any other file is refused."""
    if file.media_type != "application/pdf":
        raise NotFound("there is no such PDF")
    headers = {"Content-Security-Policy": "frame-ancestors 'self'"}
    return Response(file.data, content_type=file.media_type, headers=headers)


def add_warnings(response: Response, warnings: Sequence[str]) -> Response:
    if warnings:
        response.headers["Gamegrader-Warnings"] = _as_header(warnings)
    return response


def _as_header(warnings: Sequence[str]) -> str:
    """A JSON array of as many as fit."""
    fitting: list[str] = []
    for warning in warnings:
        if len(json.dumps([*fitting, warning])) > LONGEST_WARNINGS:
            fitting.append(f"And {len(warnings) - len(fitting)} more, which the page and the command show.")
            break
        fitting.append(warning)
    return json.dumps(fitting)
