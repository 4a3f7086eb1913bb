"""A file as a response, for both the pages and the API."""

from flask import Response

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.current import site
from gamegrader.grader.files import service
from gamegrader.grader.files.downloads import File


def respond(who: Caller, digest: str) -> Response:
    with site().read() as db:
        stored, data = service.fetch(db, who.course, digest, None if who.is_staff else who.member)
    name = f"{digest[:12]}.{service.EXTENSIONS.get(stored.media_type, 'bin')}"
    return attachment(File(name, stored.media_type, data))


def attachment(file: File) -> Response:
    response = Response(file.data, content_type=file.media_type)
    # Whatever the file holds, it must not run as one of our pages.
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response.headers.set("Content-Disposition", "attachment", filename=file.name)
    return response
