"""Arriving from a learning platform.

A session begins only in a tab of its own, where cookies work and tie the launch to the browser. Picking an
assignment has to stay in the platform's frame, so it needs no cookie, and signs nobody in.
Registering a platform happens in its frame too.
"""

import secrets
import time
from contextlib import nullcontext
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from apiflask import APIBlueprint
from flask import Response, current_app, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Kind
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Role
from gamegrader.grader.http.context import YIELD_TURN, site
from gamegrader.grader.lti import (
    columns,
    discovery,
    handshake,
    keys,
    links,
    people,
    platforms,
    registration_links,
)
from gamegrader.grader.lti.handshake import Refused
from gamegrader.grader.lti.messages import Launch, text
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Conflict, Forbidden, Refusal
from gamegrader.grader.web.access import ANYONE, begin_session, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed

blueprint = APIBlueprint("lti", __name__, enable_openapi=False)

TICKET_LIFETIME = timedelta(hours=1)
CANVAS_LAUNCH_SECONDS = 290
"""Canvas forgets a launch after five minutes, and then shows an error that explains nothing."""
ENTRY_COOKIE = "lti-entry"
_NOT_SET_UP = "this course is not set up yet; its instructor must open gamegrader from it first"
_LOGIN = "iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri"


@blueprint.after_request
def allow_frames(response: Response) -> Response:
    """A frame gains nothing from these pages: they rest on a launch or a secret link, never on a session."""
    policy = f"default-src 'self'; base-uri 'none'; form-action 'self' {g.get('returns_to', '')}"
    response.headers["Content-Security-Policy"] = policy.strip()
    return response


@page(blueprint, "GET", "/lti/jwks", ANYONE)
def public_keys() -> ResponseReturnValue:
    return {"keys": keys.published(site())}


@page(blueprint, "GET POST", "/lti/register/<secret>", ANYONE)
def register(secret: str) -> ResponseReturnValue:
    """A registration link, as the platform opens it. Only the button calls the platform."""
    asked = discovery.Request(*(request.args.get(name, "") for name in discovery.Request._fields))
    with showing_refusals():
        if platform := registration_links.registered_by(site(), secret, asked):
            return show("lti/registered.html", platform=platform, kind=platforms.kind_of(platform))
        if is_posted():
            with request.environ.get(YIELD_TURN, nullcontext)():
                registration_links.register(site(), secret, asked)
            return redirect(request.full_path, HTTPStatus.SEE_OTHER)
    return show(
        "lti/register.html",
        is_usable=g.get("status") != HTTPStatus.NOT_FOUND,
        host=platforms.origin(asked.openid_configuration) or text(asked.openid_configuration),
        base_url=site().settings.base_url,
    )


@page(blueprint, "GET POST", "/lti/login", ANYONE)
def login() -> ResponseReturnValue:
    claims: dict[str, Any] = {name: request.values[name] for name in _LOGIN if request.values.get(name)}
    if not {"iss", "login_hint"} <= set(claims):
        raise Refused("it does not say which platform or person it is from")
    with site().read() as db:
        platform = platforms.find(db, claims["iss"], claims.get("client_id"))
    urls = platforms.our_urls(site().settings.base_url)
    is_in_a_tab = request.headers.get("Sec-Fetch-Dest") == "document" or "tab" in request.args
    # Canvas and Moodle answer each launch once, so the tab must open before they are asked.
    if not is_in_a_tab and claims.get("target_link_uri") != urls["pick"]:
        return show("lti/new-tab.html", address=url_for(".login", tab=int(time.time()), **claims))
    waited = time.time() - request.args.get("tab", time.time(), type=float)
    if waited > CANVAS_LAUNCH_SECONDS and platforms.kind_of(platform) == "canvas":
        g.status = HTTPStatus.GONE
        return show("lti/expired.html")
    nonce = secrets.token_urlsafe(24)
    state = _sealer("state").dumps([platform.id, nonce])
    response = make_response(
        redirect(handshake.authorisation_url(platform, claims, urls["launch"], state, nonce))
    )
    # The platform posts the launch from its own site, which only such a cookie survives.
    response.set_cookie(
        f"lti-{nonce}", "1", TICKET_LIFETIME, path="/lti", secure=True, httponly=True, samesite="None"
    )
    return response


@page(blueprint, "POST", "/lti/launch", ANYONE)
def launch() -> ResponseReturnValue:
    if typed("error"):
        raise Refused(f"the platform said “{text(typed('error_description') or typed('error'))}”")
    platform_id, nonce = _unseal("state", handshake.LIFETIME)
    return _proceed(handshake.verify(site(), platform_id, nonce, typed("id_token")))


@page(blueprint, "POST", "/lti/link", ANYONE)
def link_course() -> ResponseReturnValue:
    launched = _instructors_ticket()
    with showing_refusals("code" if "code" in request.form else "slug"), site().write() as db:
        if "code" in request.form:
            links.by_code(db, launched, typed("code"))
        else:
            links.to_new_course(db, launched, typed("slug"), typed("timezone"))
    return _proceed(launched)


@page(blueprint, "POST", "/lti/pick", ANYONE)
def pick() -> ResponseReturnValue:
    launched = _instructors_ticket()
    with site().write() as db:
        link = links.of_launch(db, launched)
        member = link and people.admit(db, link, launched.person)
        if (
            not (launched.picking and link and member and member.role == Role.INSTRUCTOR)
            or member.withdrawn_at
        ):
            raise Forbidden("only the course's instructors add its assignments to the platform")
        assignment = assignments.find(db, link.course, typed("assignment")) if typed("assignment") else None
    address = str(launched.picking.get("deep_link_return_url"))
    # Canvas names whichever host is in use. The launch was signed, and only the browser goes there.
    if not platforms.is_secure(address):
        raise Refusal("the platform gave no https address to return to")
    g.returns_to = platforms.origin(address)
    return show(
        "lti/picked.html",
        address=address,
        token=columns.deep_link_response(site(), launched, link, assignment),
    )


@page(blueprint, "GET", "/lti/enter", ANYONE)
def enter() -> ResponseReturnValue:
    """Only a GET brings the browser's own session, whose CSRF token the student's other tabs still need."""
    secret, slug = request.cookies.get(ENTRY_COOKIE, ""), request.args.get("assignment", "")
    with site().read() as db:
        if not (caller := credentials.identify(db, Kind.SESSION, secret)):
            raise Refused("it has been used already")
        slugs = [shown.slug for shown in db.scalars(assignments.visible(caller.course, caller.is_staff))]
    begin_session(secret)
    place = (
        {"endpoint": "answering.assignment", "slug": slug} if slug in slugs else {"endpoint": "course.front"}
    )
    response = make_response(redirect_to(course=caller.course.slug, **place))
    response.delete_cookie(ENTRY_COOKIE, "/lti")
    return response


def _proceed(launched: Launch) -> ResponseReturnValue:
    person, ticket = launched.person, _sealer("ticket").dumps(launched.model_dump(mode="json"))
    if not launched.picking and f"lti-{launched.nonce}" not in request.cookies:
        raise Refused("its state is not this browser's, or the browser keeps no cookies")
    if launched.is_student_view and not launched.picking:
        return _student_view(launched)
    if not person.role or (launched.picking and person.role != Role.INSTRUCTOR):
        raise Forbidden("your role in the platform's course does not allow this")
    with site().write() as db:
        link = links.of_launch(db, launched)
        member = link and people.admit(db, link, person)
    if not link and person.role == Role.INSTRUCTOR:
        return show("lti/link.html", launch=launched, ticket=ticket, zones=times.zone_names())
    if not link:
        raise Conflict(_NOT_SET_UP)
    if not member:
        raise Conflict("we cannot tell for sure who you are on the roster; ask your instructor to settle it")
    if member.withdrawn_at:
        raise Forbidden("you have been withdrawn from this course; ask your instructor")
    with site().write() as db:
        published = db.scalars(assignments.of_course(link.course)).all()
        if launched.picking:
            return show("lti/pick.html", assignments=published, ticket=ticket)
        for assignment in published:
            if launched.column_url and assignment.slug == launched.assignment:
                columns.launched_from(db, link, assignment, launched.column_url)
        secret = credentials.launched_session(db, link.course, member, person.role)
    response = make_response(
        redirect(url_for(".enter", assignment=launched.assignment), HTTPStatus.SEE_OTHER)
    )
    is_secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(
        ENTRY_COOKIE, secret, 60, path="/lti", secure=is_secure, httponly=True, samesite="Lax"
    )
    response.delete_cookie(f"lti-{launched.nonce}", "/lti", secure=True, samesite="None")
    return response


def _student_view(launched: Launch) -> ResponseReturnValue:
    """Where the link leads. As a member, the test student would be in every export and statistic."""
    with site().write() as db:
        if not (link := links.of_launch(db, launched)):
            raise Conflict(_NOT_SET_UP)
        shown = db.scalars(assignments.visible(link.course, to_staff=False)).all()
    return show("lti/student-view.html", course=link.course, assignments=shown, slug=launched.assignment)


def _instructors_ticket() -> Launch:
    launched = Launch.model_validate(_unseal("ticket", TICKET_LIFETIME))
    if launched.person.role != Role.INSTRUCTOR:
        raise Forbidden("this is for the course's instructors")
    return launched


def _sealer(name: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=f"lti {name}")


def _unseal(name: str, lifetime: timedelta) -> Any:
    try:
        return _sealer(name).loads(typed(name), max_age=int(lifetime.total_seconds()))
    except BadData:
        raise Refused(f"its {name} is not one that we gave, or is too old") from None
