"""The pages."""

from apiflask import APIFlask
from flask import request
from flask_wtf import CSRFProtect

from gamegrader.grader import times
from gamegrader.grader.access.credentials import LIFETIMES, Kind
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.settings import Settings
from gamegrader.grader.submissions.accepting import LARGEST_SUBMISSION
from gamegrader.grader.web import pages, signin


def install(app: APIFlask, settings: Settings) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="gamegrader",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.base_url.startswith("https"),
        PERMANENT_SESSION_LIFETIME=LIFETIMES[Kind.SESSION],
        # A page left open overnight must still be able to submit.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
    )
    csrf = CSRFProtect(app)

    @app.before_request
    def protect_pages() -> None:
        # The API takes no cookies, so another site cannot make a browser call it as someone.
        if request.blueprint in (pages.blueprint.name, signin.blueprint.name):
            request.max_content_length = request.max_form_memory_size = LARGEST_SUBMISSION
            csrf.protect()

    signin.login_manager.init_app(app)
    app.register_blueprint(signin.blueprint)
    app.register_blueprint(pages.blueprint)
    app.jinja_env.filters.update(points=show, local=times.local)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
