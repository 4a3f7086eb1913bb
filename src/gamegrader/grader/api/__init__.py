"""The API under /api/v1."""

from apiflask import APIFlask

from gamegrader.grader.api import (
    adjustments,
    appeals,
    assignments,
    batches,
    courses,
    description,
    files,
    insight,
    jobs,
    marking,
    paper,
    people,
    submissions,
)

PREFIX = "/api/v1"
_MODULES = (
    *(courses, people, assignments, submissions, batches, adjustments),
    *(marking, appeals, files, paper, insight, jobs),
)


def install(app: APIFlask) -> None:
    for module in _MODULES:
        app.register_blueprint(module.blueprint, url_prefix=PREFIX)
    app.spec_processor(lambda spec: description.complete(app, spec))
