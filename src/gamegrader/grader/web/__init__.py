"""The pages. A module has the views of one subject, and `access.page` guards each."""

from apiflask import APIFlask
from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from itsdangerous import URLSafeTimedSerializer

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
    quizzes,
    reading,
    scans,
    signin,
    static_files,
    templating,
    terms,
    totals,
)

_BUILDER = draft_edits, previews, keys
_FOR_STAFF = people, overview, adjustments, batches, scans, marking, builder, jobs, terms, platforms
_FOR_GRADES = gradebook, totals, history, appeals
_FOR_STUDENTS = answering, answer_drafts, attempts, practice, quizzes
_MODULES = signin, courses, monitoring, *_FOR_STUDENTS, *_FOR_STAFF, *_FOR_GRADES, *_BUILDER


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
    # A launch's form carries its signed state in place of our token.
    with_forms = names | {lti_launch.blueprint.name}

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
    app.session_interface = _Cookies(app)
    for module in (*_MODULES, lti_launch):
        app.register_blueprint(module.blueprint)
    templating.install(app)
    app.jinja_env.globals["READING"] = reading.PATH
    app.view_functions["static"] = static_files.serve
    app.url_defaults(static_files.add_version)


class _Cookies(SecureCookieSessionInterface):
    def __init__(self, app: Flask) -> None:
        self._serializer = super().get_signing_serializer(app)

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        """Flask would make it anew for each request."""
        return self._serializer


class StalePage(SignedOut):
    status = 400
