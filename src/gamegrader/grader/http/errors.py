"""Errors over HTTP: RFC 9457 problem details for the API, and a page for people."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import Response, jsonify, make_response, render_template, request
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.logs import cause

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_RETRY_SECONDS: dict[int, int] = {HTTPStatus.TOO_MANY_REQUESTS: 60, HTTPStatus.SERVICE_UNAVAILABLE: 2}
_TITLES = {
    400: "This page is out of date",
    401: "Sign in to go on",
    409: "Not now",
    422: "This cannot be done",
}
SCHEMA = {
    "type": "object",
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string"},
        "faults": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"line": {"type": "integer"}, "cause": {"type": "string"}},
            },
        },
        "suggested_mapping": {"type": "object"},
        "sent_elsewhere": {"type": "object", "description": "By part, the newer text and files."},
        "based_on": {"type": "string", "description": "Send it with a submission to replace those."},
        "mark": {"type": "object", "description": "A colleague's hand mark that the call did not name."},
        "differences": {"type": "array", "items": {"type": "string"}},
        "revision": {"type": "string", "description": "Of the assignment that a stale file differs from."},
    },
    "required": ["type", "title", "status", "detail"],
}


def handle_errors(app: APIFlask) -> None:
    app.config.update(HTTP_ERROR_SCHEMA=SCHEMA, VALIDATION_ERROR_SCHEMA=SCHEMA)

    @app.error_processor
    def from_apiflask(error: HTTPError) -> Response:
        if error.status_code == HTTPStatus.UNAUTHORIZED:
            response = _respond(error.status_code, "send a valid token as “Authorization: Bearer TOKEN”")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        return _respond(error.status_code, "; ".join(_causes(error.detail)) or str(error.message))

    @app.errorhandler(HTTPException)
    def from_flask(error: HTTPException) -> Response:
        response = _respond(error.code or 500, error.description or error.name)
        response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
        return response

    @app.errorhandler(RequestEntityTooLarge)
    def too_large(error: RequestEntityTooLarge) -> Response:
        whole, typed = request.max_content_length or 0, request.max_form_memory_size or 0
        limits = f"it may have {whole >> 20} MB"
        if "form" in request.mimetype:
            limits += f", and a form {typed >> 20} MB of text in {request.max_form_parts:,} fields"
        return _respond(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"this request is too large, and was not taken; {limits}"
        )

    @app.errorhandler(Refusal)
    def refused(error: Refusal) -> Response:
        return _respond(error.status, str(error), **error.details())

    @app.errorhandler(OperationalError)
    @app.errorhandler(PoolTimeout)
    def unavailable(error: Exception) -> Response:
        log.error("the database failed: %s", cause(error))
        return _respond(
            HTTPStatus.SERVICE_UNAVAILABLE, "the database is not answering; send this again shortly"
        )


def _respond(status: int, detail: str, **more: Any) -> Response:
    response = _response(status, detail, **more)
    if status in _RETRY_SECONDS:
        response.retry_after = _RETRY_SECONDS[status]
    return response


def _response(status: int, detail: str, **more: Any) -> Response:
    title = HTTPStatus(status).phrase
    if not request.path.startswith("/api/"):
        sentence = f"{detail[:1].upper()}{detail[1:].rstrip('.')}."
        if "HX-Request" in request.headers:
            return Response(sentence, status, mimetype="text/plain")
        return make_response(
            render_template(
                "error.html",
                title=_TITLES.get(status, title),
                detail=sentence,
                status=status,
                answers=_unsent(),
            ),
            status,
        )
    response = jsonify(type="about:blank", title=title, status=status, detail=detail, **more)
    response.status_code, response.mimetype = status, MEDIA_TYPE
    return response


def _unsent() -> list[tuple[str, str]]:
    """Without scripts there is no draft, so the page that refuses an answer gives it back."""
    with suppress(HTTPException):
        return [
            (name[7:], text) for name, text in request.form.items() if name.startswith("answer.") and text
        ]
    return []


def _causes(detail: object, place: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _causes(inner, f"{place}.{key}".lstrip("."))
    elif isinstance(detail, list):
        yield from (f"{place}: {message}" for message in detail)
