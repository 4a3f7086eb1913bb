"""A form that is sent twice, as by a double click, acts once. The repeat is led to the same page."""

import time
from collections.abc import Callable
from hashlib import sha256
from http import HTTPStatus

from flask import Response, flash, make_response, redirect, request
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError

from gamegrader.grader.db.models import SentForm
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Conflict

WAITS, WAIT_SECONDS = 200, 0.05


def once(view: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """A form that acted leads to another page. One that was refused, or only previewed, may be sent again."""
    # htmx sends one request of a form at a time.
    if request.method != "POST" or "form_id" not in request.form or "HX-Request" in request.headers:
        return view()
    digest = _digest()
    for _ in range(WAITS):
        with site().read() as db:
            earlier = db.get(SentForm, digest)
        if earlier and earlier.location:
            flash("That was sent twice, and done once.")
            return redirect(earlier.location, HTTPStatus.SEE_OTHER)
        if not earlier and _claim(digest):
            return _act(view, digest)
        time.sleep(WAIT_SECONDS)
    raise Conflict("this form was sent already, and may still be at work; reload its page to see")


def _claim(digest: str) -> bool:
    try:
        with site().write(repeatable=True) as db:
            db.add(SentForm(digest=digest))
    except IntegrityError:
        return False
    return True


def _act(view: Callable[[], ResponseReturnValue], digest: str) -> Response:
    location = None
    try:
        response = make_response(view())
        location = response.location
        return response
    finally:
        with site().write(repeatable=True) as db:
            outcome = update(SentForm).values(location=location) if location else delete(SentForm)
            db.execute(outcome.where(SentForm.digest == digest))


def _digest() -> str:
    """Of all that was sent. Each rendering of a form has its own `form_id`."""
    uploads = []
    for name, upload in request.files.items(multi=True):
        uploads.append((name, sha256(upload.read()).hexdigest()))
        upload.seek(0)
    return sha256(repr((request.full_path, list(request.form.lists()), uploads)).encode()).hexdigest()
