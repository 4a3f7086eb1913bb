"""Signing in and out. Mail scanners open every link, so only a form on a link's page spends it."""

from collections.abc import Callable
from contextlib import suppress

from apiflask import APIBlueprint
from flask import flash, redirect, request, session
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy.orm import Session

from gamegrader.grader.access import accounts, credentials, throttling
from gamegrader.grader.access.accounts import SPENT, Key
from gamegrader.grader.access.credentials import Kind
from gamegrader.grader.db.models import Account
from gamegrader.grader.http.context import site
from gamegrader.grader.mail import outbox
from gamegrader.grader.support.errors import NotFound, Refusal, TooMany
from gamegrader.grader.web import campus_signin
from gamegrader.grader.web.access import ANYONE, SIGNED_IN, begin_session, own_path, page, visitor
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed

blueprint = APIBlueprint("signin", __name__, enable_openapi=False)
blueprint.register_blueprint(campus_signin.blueprint)


@page(blueprint, "GET POST", "/signin", ANYONE)
def with_password() -> ResponseReturnValue:
    if is_posted():
        _check_passwords_are_on()
        with showing_refusals("password"):
            account = _checked(typed("login"), request.form.get("password", ""))
            response, onward = _enter(lambda _: account), own_path(request.args.get("next"))
            return redirect(onward, 303) if onward else response
    return show("signin/password.html")


@page(blueprint, "GET POST", "/signin/<secret>", ANYONE)
def with_link(secret: str) -> ResponseReturnValue:
    if is_posted():
        with site().write() as db:
            if not (session_secret := credentials.spend_link(db, secret)):
                raise NotFound(SPENT)
        session.update(link=secret)
        begin_session(session_secret)
        return redirect_to("course.home")
    with site().read() as db:
        invited = credentials.identify(db, Kind.LINK, secret)
    if invited:
        return show("signin/link.html", invited=invited)
    if session.get("link") == secret and current_user.is_authenticated:
        return redirect_to("course.home")
    raise NotFound(SPENT)


@page(blueprint, "GET POST", "/invitations/<secret>", ANYONE)
def invitation(secret: str) -> ResponseReturnValue:
    _check_passwords_are_on()
    with site().read() as db:
        if not (invited := credentials.identify(db, Kind.INVITATION, secret)):
            raise NotFound(SPENT)
    account = _password_account() if current_user.is_authenticated else None
    with showing_refusals():
        if is_posted("join") and account:
            return _enter(lambda db: accounts.accept_with(db, secret, account))
        if is_posted():
            accepted = _accept(secret, typed("login"), request.form.get("password", ""))
            return _enter(lambda _: accepted)
    return show("signin/invitation.html", invited=invited, account=account)


@page(blueprint, "GET POST", "/setup/<secret>", ANYONE)
def setup(secret: str) -> ResponseReturnValue:
    return _by_key(Key.SETUP, secret, lambda db, hashed: accounts.set_up(db, secret, typed("login"), hashed))


@page(blueprint, "GET POST", "/reset/<secret>", ANYONE)
def reset(secret: str) -> ResponseReturnValue:
    _check_passwords_are_on()
    return _by_key(Key.RESET, secret, lambda db, hashed: accounts.reset(db, secret, hashed))


@page(blueprint, "GET POST", "/reset", ANYONE)
def forgotten() -> ResponseReturnValue:
    _check_passwords_are_on()
    if is_posted() and site().settings.smtp_url:
        with showing_refusals("login"):
            with site().write() as db:
                throttling.count_reset(db, typed("login"), _address())
                outbox.request_reset(db, typed("login"))
            flash("If an account has that address, a link is on its way there.")
            return redirect_to(".with_password")
    return show("signin/forgotten.html")


@page(blueprint, "GET POST", "/account", SIGNED_IN)
def account_page() -> ResponseReturnValue:
    account = visitor().account
    if is_posted("password") and account and not account.campus_subject:
        with showing_refusals("current"):
            checked = _checked(account.login, request.form.get("current", ""))
            password_hash = accounts.hashed(request.form.get("password", ""))
            flash("Your password is changed, and every other browser is signed out.")
            return _enter(lambda db: accounts.set_password(db, checked.id, password_hash))
    if is_posted("everywhere"):
        with site().write() as db:
            members = [membership.member.id for membership in visitor().memberships if membership.member]
            accounts.sign_out_everywhere(db, account.id if account else None, members)
        return sign_out()  # type: ignore[no-any-return]
    return show("signin/account.html", account=account)


@page(blueprint, "POST", "/signout", ANYONE)
def sign_out() -> ResponseReturnValue:
    is_from_campus = current_user.is_authenticated and visitor().is_from_campus
    if current_user.is_authenticated:
        with site().write() as db:
            accounts.end_session(db, visitor().id)
            for membership in visitor().memberships:
                credentials.revoke(db, membership.credential_id)
    session.clear()
    if is_from_campus:
        # Or the next person at this computer would be signed in as them with one click.
        session[campus_signin.ASK_AGAIN] = True
        flash("You are signed out here, but not from your campus. On a shared computer, sign out there too.")
    return redirect_to("course.home")


def _check_passwords_are_on() -> None:
    accounts.check_passwords_are_on(site().settings)


def _password_account() -> Account | None:
    return None if visitor().is_from_campus else visitor().account


def _by_key(kind: Key, secret: str, spend: Callable[[Session, str], Account]) -> ResponseReturnValue:
    with site().read() as db:
        if not (key := accounts.find_key(db, kind, secret)):
            raise NotFound(SPENT)
        is_first = not accounts.has_administrator(db)
    if is_posted():
        _check_passwords_are_on()
        with showing_refusals():
            password_hash = accounts.hashed(request.form.get("password", ""))
            return _enter(lambda db: spend(db, password_hash))
    return show("signin/new-password.html", account=key.account, secret=secret, is_first=is_first)


def _accept(secret: str, login: str, password: str) -> Account:
    password_hash = accounts.hashed(password)
    with site().write() as db:
        account = accounts.accept(db, secret, login, password_hash)
        has_other_courses = len(accounts.named(db, login)) > 1
    if has_other_courses:
        # Trying the password on those is a guess like any other, so it is limited like one.
        with suppress(TooMany):
            account = _checked(login, password)
    return account


def _checked(login: str, password: str) -> Account:
    """The account that this password opens. Where it opens several of the login's, they become one."""
    with site().write() as db:
        throttling.count_try(db, login, _address())
        named = accounts.named(db, login)
    if not (opened := accounts.with_password(named, password)):
        raise Refusal("the name or the password is wrong")
    with site().write() as db:
        # Knowing the password of one course must not buy more guesses at another's.
        if len(opened) == len(named):
            throttling.forgive(db, login, _address())
        return accounts.merge(db, opened)


def _enter(find: Callable[[Session], Account]) -> ResponseReturnValue:
    with site().write() as db:
        secret = accounts.issue(db, Key.SESSION, find(db))
    begin_session(secret)
    return redirect_to("course.home")


def _address() -> str:
    return request.remote_addr or ""
