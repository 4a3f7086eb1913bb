"""What a request has to hand."""

from datetime import datetime

from flask import current_app, request

from gamegrader.grader.db.site import Site
from gamegrader.grader.support.times import now

RECEIVED_AT = "gamegrader.received_at"


def received_at() -> datetime:
    """When the whole request had reached the server, however long it then waited for a thread."""
    return request.environ.get(RECEIVED_AT) or now()


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found
