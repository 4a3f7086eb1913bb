"""The Flask application: the pages and the API, as two doors onto the same functions."""

from typing import Any

from apiflask import APIFlask
from flask import Response
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import IntegerConverter, Map

from gamegrader.grader import api, web
from gamegrader.grader.access.credentials import cookie_key
from gamegrader.grader.database import LARGEST_ID
from gamegrader.grader.http_errors import handle_errors
from gamegrader.grader.lines import from_json
from gamegrader.grader.site import Site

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


def create_app(site: Site) -> APIFlask:
    # APIFlask's documentation page is off because it loads scripts from another host.
    app = APIFlask(
        web.__name__, title="gamegrader", version="1", spec_path=f"{api.PREFIX}/openapi.json", docs_path=None
    )
    app.extensions["site"] = site
    app.url_map.converters["int"] = IdConverter
    app.json = ExactJson(app)
    with site.write() as db:
        app.config.update(SECRET_KEY=cookie_key(db), MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    api.install(app)
    web.install(app, site.settings)
    handle_errors(app)

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return app
