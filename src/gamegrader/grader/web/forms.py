"""Forms keep what was typed, and say what is wrong beside the field."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.db.database import LARGEST_ID
from gamegrader.grader.files import downloads
from gamegrader.grader.files.downloads import File
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import BadFile, Refusal


@contextmanager
def showing_refusals(usual: str = "", prefix: str = "") -> Iterator[None]:
    """A refusal ends the block, and the page is shown again with it.

    A cause that starts with a field's name, after `prefix`, goes beside that field; any other by `usual`.
    """
    try:
        yield
    except Refusal as refusal:
        g.status, g.errors = refusal.status, {}
        is_file = isinstance(refusal, BadFile)
        for cause in str(refusal).split("\n") if is_file else re.split(r"; (?=[\w.\[\]]+: )", str(refusal)):
            place, _, rest = re.sub(r"^line \d+: ", "", cause).removeprefix(prefix).partition(": ")
            fields = (name for name in request.form if re.match(rf"{re.escape(name)}(?:\Z|[.\[])", place))
            field = next(fields, None) if rest else None
            g.errors.setdefault(field or usual, []).append(sentence(rest if field else cause))


def is_posted(form: str | None = None) -> bool:
    """Where a page has several forms, each button names its own."""
    return request.method == "POST" and form in (None, request.form.get("form"))


def typed(name: str) -> str:
    return request.form.get(name, "").strip()


def row_id(text: str) -> int:
    """PostgreSQL fails on a number that its column cannot hold."""
    return max(-1, min(int(text), LARGEST_ID))


def show(template: str, **context: Any) -> ResponseReturnValue:
    return render_template(template, **context), g.get("status", HTTPStatus.OK)


def redirect_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), HTTPStatus.SEE_OTHER)


def uploaded() -> bytes:
    if not ((file := request.files.get("file")) and file.filename):
        raise Refusal("choose a file")
    return bytes(file.read())


def held_upload(who: Caller) -> tuple[int, bytes]:
    """A file that is previewed before it is applied is kept, so that it need not be chosen twice."""
    if not request.files.get("file") and (held := request.form.get("held", type=row_id)):
        with site().read() as db:
            return held, downloads.fetch(db, who.course, held).data
    file = File("upload", "application/octet-stream", uploaded())
    with site().write() as db:
        return int(str(downloads.keep(db, who.course.id, file)["download"])), file.data


def sentence(cause: str) -> str:
    return f"{cause[:1].upper()}{cause[1:]}{'' if cause.endswith(('.', '?')) else '.'}"
