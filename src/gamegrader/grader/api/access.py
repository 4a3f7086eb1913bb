"""Every route declares who may call it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from apiflask import APIBlueprint, HTTPTokenAuth
from flask import g

from gamegrader.grader.access.credentials import Caller, Kind, identify
from gamegrader.grader.db.models import Role
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import REQUESTS, count_request
from gamegrader.grader.support.errors import Forbidden, NotFound

View = Callable[..., Any]


_auth = HTTPTokenAuth()


def _verify(secret: str) -> Caller | None:
    with site().read() as db:
        return identify(db, Kind.TOKEN, secret or "")


_auth.verify_token(_verify)


def caller() -> Caller:
    found: Caller = _auth.current_user  # type: ignore[assignment]
    return found


def route(blueprint: APIBlueprint, method: str, path: str, roles: tuple[Role, ...]) -> Callable[[View], View]:
    """A `<course>` in the path must be the token's own. Any other is "not found", even if it exists."""

    def register(view: View) -> View:
        @wraps(view)
        def guarded(course: str | None = None, **arguments: Any) -> Any:
            g.who = caller()
            count_request(REQUESTS, g.who.credential_id)
            if course not in (None, caller().course.slug):
                raise NotFound(f"this token has no access to a course “{course}”")
            if caller().role not in roles:
                raise Forbidden(f"this needs a token with the role {' or '.join(roles)}")
            return view(**arguments)

        guarded.roles = roles  # type: ignore[attr-defined]
        document = blueprint.doc(operation_id=f"{blueprint.name}_{view.__name__}")
        return blueprint.route(path, methods=[method])(blueprint.auth_required(_auth)(document(guarded)))

    return register
