"""Routes for whatever watches the service."""

from apiflask import APIBlueprint
from sqlalchemy import literal, select

from gamegrader.grader.current import site
from gamegrader.grader.web.access import ANYONE, page

blueprint = APIBlueprint("monitoring", __name__, enable_openapi=False)


@page(blueprint, "GET", "/healthz", ANYONE)
def health() -> dict[str, str]:
    with site().read() as db:
        return {"status": db.scalars(select(literal("ok"))).one()}
