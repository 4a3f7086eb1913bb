"""The API under /api/v1."""

from apiflask import APIFlask

# Importing a module adds its routes.
from gamegrader.grader.api import assignments, batches, courses, jobs, marking, routes, submissions  # noqa: F401
from gamegrader.grader.api.access import BLUEPRINTS
from gamegrader.grader.api.openapi import complete

PREFIX = "/api/v1"


def install(app: APIFlask) -> None:
    for blueprint in BLUEPRINTS.values():
        app.register_blueprint(blueprint, url_prefix=PREFIX)
    app.spec_processor(lambda spec: complete(app, spec))
