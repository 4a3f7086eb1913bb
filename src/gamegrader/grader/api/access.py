"""Registering a route, with the roles that may call it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from apiflask import APIBlueprint, HTTPTokenAuth
from flask import g

from gamegrader.grader.access.credentials import Caller, Kind, identify
from gamegrader.grader.db.models import Role
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import REQUESTS, count_request
from gamegrader.grader.support.errors import Forbidden, NotFound

View = Callable[..., Any]

COURSE = "/courses/<course>"
ASSIGNMENT = f"{COURSE}/assignments/<slug>"

_TAGS = "courses people assignments submissions batches adjustments marking appeals files paper insight jobs"
BLUEPRINTS = {tag: APIBlueprint(tag, __name__) for tag in _TAGS.split()}

_auth = HTTPTokenAuth()


def _verify(secret: str) -> Caller | None:
    with site().glance() as db:
        return identify(db, Kind.TOKEN, secret or "")


_auth.verify_token(_verify)


def caller() -> Caller:
    return cast(Caller, _auth.current_user)


def route(blueprint: APIBlueprint, request_line: str, roles: tuple[Role, ...]) -> Callable[[View], View]:
    """Add a view at a method and a path. A `<course>` other than the token's own is "not found"."""
    method, path = request_line.split()

    def register(view: View) -> View:
        @wraps(view)
        def guarded(course: str | None = None, **arguments: Any) -> Any:
            g.who = caller()
            count_request(REQUESTS, str(g.who.credential_id))
            if course not in (None, caller().course.slug):
                raise NotFound(f"this token has no access to a course “{course}”")
            if caller().role not in roles:
                raise Forbidden(f"this needs a token with the role {' or '.join(roles)}")
            return view(**arguments)

        guarded.roles = roles  # type: ignore[attr-defined]
        document = blueprint.doc(operation_id=f"{blueprint.name}_{view.__name__}")
        return blueprint.route(path, methods=[method])(blueprint.auth_required(_auth)(document(guarded)))

    return register
