"""What is served under /static: our own files, widgets' files from plug-ins, and the gallery's pictures."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Response, current_app, request, send_file

from gamegrader.generators.documents import to_svg
from gamegrader.grader.web import gallery, widgets

_VERSIONED = re.compile(r"(?:v([\da-f]{12})/)?(.*)", re.DOTALL)


def add_version(endpoint: str, values: dict[str, str]) -> None:
    """For `url_for`. The version is a folder, so that what a script imports is in it too."""
    if endpoint == "static" and not values["filename"].startswith("gallery/"):
        values["filename"] = f"v{_version()}/{values['filename']}"


def serve(filename: str) -> Response:
    """A browser keeps what has today's version in its address, and so opens a page with one request."""
    version, filename = _VERSIONED.findall(filename)[0]
    response = _file(filename)
    if version == _version():
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


@cache
def _version() -> str:
    own = (file for file in Path(__file__).with_name("static").rglob("*") if file.is_file())
    files = sorted(
        (file.name, sha256(file.read_bytes()).digest()) for file in {*own, *widgets.files().values()}
    )
    return sha256(repr(files).encode()).hexdigest()[:12]


def _file(filename: str) -> Response:
    folder, _, name = filename.partition("/")
    if folder == "widgets" and name in widgets.files():
        return send_file(widgets.files()[name])
    problem = name.removesuffix(".svg")
    if folder == "gallery" and (figure := gallery.entry(problem).pictures.get(problem)):
        picture = Response(to_svg(figure), mimetype="image/svg+xml", headers={"Cache-Control": "no-cache"})
        picture.add_etag()
        picture.make_conditional(request)
        return picture
    return current_app.send_static_file(filename)
