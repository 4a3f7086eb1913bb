"""What a request has to hand."""

from flask import current_app

from gamegrader.grader.site import Site


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found
