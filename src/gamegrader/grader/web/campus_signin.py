"""Signing in at the campus's provider. It begins with a link, since a form may only lead to this site."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from functools import wraps

from apiflask import APIBlueprint
from flask import flash, g, redirect, request, session
from flask.typing import ResponseReturnValue
from flask_login import current_user

from gamegrader.grader.access import accounts, campus
from gamegrader.grader.http.context import YIELD_TURN, site
from gamegrader.grader.support.errors import Conflict, Forbidden, Refusal
from gamegrader.grader.support.times import now
from gamegrader.grader.web.access import ANYONE, begin_session, own_path, page, visitor
from gamegrader.grader.web.forms import sentence, show

log = logging.getLogger(__name__)

blueprint = APIBlueprint("campus", __name__, enable_openapi=False)

ATTEMPT_LIFETIME = timedelta(minutes=30)
# One for each tab. They are in the cookie, which holds 4 kB.
MOST_ATTEMPTS, LONGEST_SECRET = 5, 64
_ATTEMPTS, ASK_AGAIN = "campus_attempts", "campus_ask_again"

View = Callable[[], ResponseReturnValue]


def _showing_refusal(view: View) -> View:
    @wraps(view)
    def shown() -> ResponseReturnValue:
        if not site().settings.oidc_issuer:
            raise Conflict("this site has no campus sign-in")
        try:
            return view()
        except Refusal as refusal:
            g.status = refusal.status
            # Once the provider has vouched for someone, the cause can name them.
            if "person" not in g:
                log.warning("campus sign-in failed: %s", refusal)
            again = {name: g.get(name) or None for name in ("next", "setup")}
            return show("signin/refused.html", cause=str(refusal), is_known="person" in g, again=again)

    return shown


@page(blueprint, "GET", "/signin/campus", ANYONE)
@_showing_refusal
def begin() -> ResponseReturnValue:
    """With `setup`, the secret of a link that makes an administrator."""
    from gamegrader.grader.access import openid

    g.next, g.setup = own_path(request.args.get("next")), request.args.get("setup", "")[:LONGEST_SECRET]
    with request.environ.get(YIELD_TURN, nullcontext)():
        url, attempt = openid.begin(site().settings, "another" in request.args or ASK_AGAIN in session)
    ends = (now() + ATTEMPT_LIFETIME).timestamp()
    newest = {"attempt": attempt._asdict(), "next": g.next, "setup": g.setup, "ends": ends}
    session[_ATTEMPTS] = [*session.get(_ATTEMPTS, []), newest][-MOST_ATTEMPTS:]
    return redirect(url, 303)


@page(blueprint, "GET", campus.RETURN_PATH, ANYONE)
@_showing_refusal
def finish() -> ResponseReturnValue:
    from gamegrader.grader.access import openid

    waiting = [each for each in session.get(_ATTEMPTS, []) if each["ends"] > now().timestamp()]
    ours = next((each for each in waiting if each["attempt"]["state"] == request.args.get("state")), None)
    if ours:
        session[_ATTEMPTS] = [each for each in waiting if each is not ours]
        g.next, g.setup = ours["next"], ours["setup"]
    if "error" in request.args:
        raise openid.refusal_of(request.args["error"])
    if not ours:
        if current_user.is_authenticated and visitor().is_from_campus:
            return redirect("/", 303)
        raise Forbidden("this sign-in is over, or was begun in another browser")
    attempt = openid.Attempt(**ours["attempt"])
    # A slow provider must hold up nobody's answer.
    with request.environ.get(YIELD_TURN, nullcontext)():
        g.person = openid.finish(site().settings, attempt, request.args.get("code", ""))
    with site().write() as db:
        accounts.spend_nonce(db, attempt.nonce)
    with site().write() as db:
        admission = campus.admit(db, site().settings, g.person, g.setup)
    begin_session(admission.session)
    session.pop(ASK_AGAIN, None)
    for doubt in admission.doubts:
        flash(sentence(doubt))
    return redirect(g.next or "/", 303)
