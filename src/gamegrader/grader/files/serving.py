"""A stored file as a response, for both the pages and the API."""

from flask import Response

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.current import site
from gamegrader.grader.files import service


def respond(who: Caller, digest: str) -> Response:
    with site().read() as db:
        stored, data = service.fetch(db, who.course, digest, None if who.is_staff else who.member)
    response = Response(data, mimetype=stored.media_type)
    # Whatever the file holds, it must not run as one of our pages.
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    name = f"{digest[:12]}.{service.EXTENSIONS.get(stored.media_type, 'bin')}"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
