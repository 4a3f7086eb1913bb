"""Signing in by link. The cookie names a stored session, so signing out or withdrawal ends it everywhere."""

from dataclasses import dataclass
from http import HTTPStatus

from apiflask import APIBlueprint
from flask import abort, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Caller, Kind
from gamegrader.grader.current import site
from gamegrader.grader.errors import NotFound

blueprint = APIBlueprint("signin", __name__, enable_openapi=False)
login_manager = LoginManager()
login_manager.session_protection = None

SPENT = "this sign-in link has been used or has expired; ask your instructor for a new one"


@dataclass(eq=False)
class Visitor(UserMixin):  # type: ignore[misc]
    id: str
    caller: Caller


def load_visitor(secret: str) -> Visitor | None:
    with site().read() as db:
        caller = credentials.identify(db, Kind.SESSION, secret)
    return Visitor(secret, caller) if caller else None


login_manager.user_loader(load_visitor)


def signed_in(course: str | None = None) -> Caller:
    if not current_user.is_authenticated:
        abort(HTTPStatus.UNAUTHORIZED, "You are not signed in. Open the link that your instructor gave you.")
    caller: Caller = current_user.caller
    if course not in (None, caller.course.slug):
        raise NotFound(f"you are signed in to {caller.course.title}, which has no such page")
    return caller


@blueprint.get("/signin/<secret>")
def confirm(secret: str) -> ResponseReturnValue:
    """Mail scanners open every link, so opening one does not spend it."""
    with site().read() as db:
        invited = credentials.identify(db, Kind.LINK, secret)
    if invited:
        return render_template("signin.html", invited=invited)
    if session.get("link") == secret and current_user.is_authenticated:
        return redirect(url_for("pages.home"))
    raise NotFound(SPENT)


@blueprint.post("/signin/<secret>")
def sign_in(secret: str) -> ResponseReturnValue:
    with site().write() as db:
        session_secret = credentials.spend_link(db, secret)
    if not session_secret:
        raise NotFound(SPENT)
    # The CSRF token stays, so that an answer typed in another tab can still be sent.
    session.update(link=secret)
    session.permanent = True
    login_user(load_visitor(session_secret))
    return redirect(url_for("pages.home"), HTTPStatus.SEE_OTHER)


@blueprint.post("/signout")
def sign_out() -> ResponseReturnValue:
    if current_user.is_authenticated:
        with site().write() as db:
            credentials.revoke(db, signed_in().credential_id)
    session.clear()
    return redirect(url_for("pages.home"), HTTPStatus.SEE_OTHER)
