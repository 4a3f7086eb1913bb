"""The pages. A module has the views of one subject, and `access.page` guards each."""

from apiflask import APIFlask
from flask import Flask, Request, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError

from gamegrader.grader.access.credentials import LIFETIMES, Kind
from gamegrader.grader.submissions.accepting import LARGEST_SUBMISSION
from gamegrader.grader.support.errors import SignedOut
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.web import (
    access,
    adjustments,
    answer_drafts,
    answering,
    appeals,
    attempts,
    batches,
    builder,
    courses,
    draft_edits,
    gradebook,
    history,
    jobs,
    keys,
    lti_launch,
    marking,
    monitoring,
    overview,
    people,
    platforms,
    practice,
    previews,
    reading,
    signin,
    static_files,
    templating,
    terms,
)

_BUILDER = draft_edits, previews, keys
_FOR_STAFF = people, overview, adjustments, batches, marking, builder, jobs, terms, platforms
_FOR_GRADES = gradebook, history, appeals
_FOR_STUDENTS = answering, answer_drafts, attempts, practice
_MODULES = signin, courses, monitoring, *_FOR_STUDENTS, *_FOR_STAFF, *_FOR_GRADES, *_BUILDER
# Their forms carry something signed in place of our token: a launch's state, or a ticket.
_WITHOUT_CSRF = lti_launch, reading


def install(app: APIFlask, settings: Settings) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="gamegrader",
        SESSION_REFRESH_EACH_REQUEST=False,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.is_secure,
        PERMANENT_SESSION_LIFETIME=LIFETIMES[Kind.SESSION],
        MAX_FORM_MEMORY_SIZE=LARGEST_SUBMISSION,
        # A page left open overnight must still be able to submit.
        WTF_CSRF_TIME_LIMIT=None,
        # Its check of the referrer fails behind a proxy that rewrites Host, and the token is enough.
        WTF_CSRF_SSL_STRICT=False,
        WTF_CSRF_CHECK_DEFAULT=False,
    )
    csrf, names = CSRFProtect(app), {module.blueprint.name for module in _MODULES}
    with_forms = names | {module.blueprint.name for module in _WITHOUT_CSRF}

    @app.before_request
    def limit_forms() -> None:
        # Werkzeug holds only a multipart form to MAX_FORM_MEMORY_SIZE.
        if request.blueprint in with_forms and not request.mimetype.startswith("multipart/"):
            request.max_content_length = LARGEST_SUBMISSION

    @app.before_request
    def protect_pages() -> None:
        # The API takes no cookies, so another site cannot make a browser call it as someone.
        if request.blueprint in names:
            try:
                csrf.protect()
            except CSRFError:
                raise StalePage(
                    "your session has ended; sign in again in another tab, and reload this"
                ) from None

    @app.url_defaults
    def stay_in_the_course(endpoint: str, values: dict[str, object]) -> None:
        for name, value in (request.view_args or {}).items() if request else ():
            if name in ("course", "slug") and app.url_map.is_endpoint_expecting(endpoint, name):
                values.setdefault(name, value)

    access.login_manager.init_app(app)
    app.session_interface = _Cookies()
    for module in (*_MODULES, *_WITHOUT_CSRF):
        app.register_blueprint(module.blueprint)
    templating.install(app)
    app.view_functions["static"] = static_files.serve
    app.url_defaults(static_files.add_version)


class _Cookies(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return None if request.path.startswith(reading.PATH) else super().open_session(app, request)


class StalePage(SignedOut):
    status = 400
