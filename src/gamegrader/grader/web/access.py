"""Who is reading a page. The cookie names a stored session, so it can be ended from elsewhere."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from apiflask import APIBlueprint
from flask import g, session
from flask_login import LoginManager, UserMixin, current_user, login_user

from gamegrader.grader.access import accounts, credentials
from gamegrader.grader.access.credentials import Caller, Kind
from gamegrader.grader.db.models import Account, Role
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import REQUESTS, count_request
from gamegrader.grader.support.errors import Forbidden, NotFound, SignedOut
from gamegrader.grader.web import duplicate_forms

View = Callable[..., Any]

ANYONE, SIGNED_IN = "anyone", "signed in"

COURSE = "/courses/<course>"
ASSIGNMENT = f"{COURSE}/assignments/<slug>"
QUESTION = f"{ASSIGNMENT}/questions/<question>"

LONGEST_PATH = 300

# In the cookie. It saves a query for those who came by a link or from a learning platform.
_HAS_ACCOUNT = "has_account"

login_manager = LoginManager()
login_manager.session_protection = None


@dataclass(eq=False)
class Visitor(UserMixin):  # type: ignore[misc]
    id: str
    account: Account | None
    """None for someone who came by a sign-in link, which opens one course."""
    memberships: list[Caller]

    @property
    def is_from_campus(self) -> bool:
        return bool(self.account and self.account.campus_subject)

    @property
    def may_create_courses(self) -> bool:
        teaches = any(membership.role == Role.INSTRUCTOR for membership in self.memberships)
        return bool(self.account and (self.account.is_admin or teaches))


def _load_visitor(secret: str) -> Visitor | None:
    with site().glance() as db:
        if session.get(_HAS_ACCOUNT, True) and (signed_in := accounts.find_session(db, secret)):
            account, members = signed_in
            memberships = [Caller(0, member.course, member, Role(member.role)) for member in members]
            is_open = accounts.can_sign_in(site().settings, account)
            return Visitor(secret, account, memberships) if is_open else None
        caller = credentials.identify(db, Kind.SESSION, secret)
    return Visitor(secret, None, [caller]) if caller else None


login_manager.user_loader(_load_visitor)


def begin_session(secret: str) -> None:
    # The CSRF token stays, so that an answer typed in another tab can still be sent.
    session.permanent = True
    session.pop(_HAS_ACCOUNT, None)
    login_user(signed_in := _load_visitor(secret))
    session[_HAS_ACCOUNT] = bool(signed_in and signed_in.account)


def own_path(asked: str | None) -> str:
    """The page to go on to after signing in, or nothing if it could be on another site."""
    is_ours = (
        asked and len(asked) <= LONGEST_PATH and re.fullmatch(r"/[a-z][\w/.-]*(\?[\w%&=+.~@-]+)?", asked)
    )
    return str(asked) if is_ours else ""


def visitor() -> Visitor:
    if not current_user.is_authenticated:
        raise SignedOut("you are not signed in")
    return cast(Visitor, current_user._get_current_object())


def page(
    blueprint: APIBlueprint, methods: str, path: str, rule: str | tuple[Role, ...]
) -> Callable[[View], View]:
    """Every page declares who may open it. With roles, the view gets their place in the path's course."""

    def register(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> Any:
            if rule != ANYONE:
                count_request(REQUESTS, visitor().id)
            if rule in (ANYONE, SIGNED_IN):
                return view(**arguments)
            slug = arguments.pop("course")
            if not (who := next((each for each in visitor().memberships if each.course.slug == slug), None)):
                raise NotFound("you are in no course of that name")
            g.who = who
            if who.role not in rule:
                raise Forbidden(f"this page is for the role {' or '.join(rule)}")
            return duplicate_forms.once(lambda: view(who, **arguments))

        guarded.roles = rule  # type: ignore[attr-defined]
        return blueprint.route(path, methods=methods.split())(guarded)

    return register
