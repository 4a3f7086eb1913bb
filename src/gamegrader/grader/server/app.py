"""The Flask application: the pages and the API, as two doors onto the same functions."""

import logging
import time
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from apiflask import APIFlask
from flask import Response, g, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.routing import IntegerConverter, Map

from gamegrader.grader import api, web
from gamegrader.grader.access.credentials import cookie_key
from gamegrader.grader.db.database import LARGEST_ID
from gamegrader.grader.db.site import Site
from gamegrader.grader.http.errors import handle_errors
from gamegrader.grader.http.rate_limits import Rates
from gamegrader.grader.submissions.waiting import VerdictWatcher
from gamegrader.grader.support.json_input import from_json
from gamegrader.grader.web import reading

log = logging.getLogger(__name__)

LARGEST_REQUEST = 32 * 2**20

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class IdConverter(IntegerConverter):
    """PostgreSQL fails on a number that is too large for the column, where we want "not found"."""

    def __init__(self, url_map: Map) -> None:
        super().__init__(url_map, max=LARGEST_ID)


class ExactJson(DefaultJSONProvider):
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return from_json(s)


class App(APIFlask):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """Nothing here is async, and Flask would inspect every hook at every request."""
        return func


def create_app(site: Site) -> APIFlask:
    # APIFlask's documentation page is off because it loads scripts from another host.
    app = App(
        web.__name__, title="gamegrader", version="1", spec_path=f"{api.PREFIX}/openapi.json", docs_path=None
    )
    app.extensions.update(site=site, rates=Rates(site), verdicts=VerdictWatcher(site))
    app.url_map.converters["int"] = IdConverter
    app.json = ExactJson(app)
    with site.write() as db:
        app.config.update(SECRET_KEY=cookie_key(db), MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    _log_requests(app)
    api.install(app)
    web.install(app, site.settings)
    handle_errors(app)

    headers = HEADERS | ({"Strict-Transport-Security": "max-age=31536000"} if site.settings.is_secure else {})

    @app.after_request
    def add_headers(response: Response) -> Response:
        given = dict(response.headers)
        response.headers.extend(header for header in headers.items() if header[0] not in given)
        return response

    beside: dict[str, WSGIApplication] = {reading.PATH: reading.ReadAs(app, headers)}
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, beside)  # type: ignore[method-assign]
    return app


def _log_requests(app: APIFlask) -> None:
    @app.before_request
    def note_the_time() -> None:
        g.began = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        if request.blueprint == "monitoring" or request.endpoint == "static":
            return response
        # The route's pattern and not its path, which may hold a secret or a student's id.
        fields = {"method": request.method, "route": request.url_rule and request.url_rule.rule}
        measures = {"status": response.status_code, "ms": round(1000 * (time.perf_counter() - g.began))}
        who = {"course": g.who.course.slug, "member": g.who.member and g.who.member.id} if "who" in g else {}
        log.info("request", extra={"fields": fields | measures | who | {"address": request.remote_addr}})
        return response
