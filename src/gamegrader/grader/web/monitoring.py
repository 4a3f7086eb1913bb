"""Routes for whatever watches the service."""

from secrets import compare_digest

from apiflask import APIBlueprint
from flask import Response, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import literal, select

from gamegrader.grader.http.context import site
from gamegrader.grader.maintenance import doctor
from gamegrader.grader.maintenance.metrics import Metrics
from gamegrader.grader.support.errors import NotFound, SignedOut
from gamegrader.grader.web.access import ANYONE, page

blueprint = APIBlueprint("monitoring", __name__, enable_openapi=False)


@page(blueprint, "GET", "/healthz", ANYONE)
def health() -> dict[str, str]:
    with site().read() as db:
        return {"status": db.scalars(select(literal("ok"))).one()}


@page(blueprint, "GET", "/readyz", ANYONE)
def readiness() -> dict[str, str]:
    doctor.check_ready(site())
    return {"status": "ok"}


@page(blueprint, "GET", "/metrics", ANYONE)
def metrics() -> Response:
    if not (token := site().settings.metrics_token):
        raise NotFound("metrics are off until GAMEGRADER_METRICS_TOKEN is set")
    if not compare_digest(request.headers.get("Authorization", "").encode(), f"Bearer {token}".encode()):
        raise SignedOut("send the metrics token as “Authorization: Bearer TOKEN”")
    with site().read() as db:
        return Response(generate_latest(Metrics(db)), content_type=CONTENT_TYPE_LATEST)
