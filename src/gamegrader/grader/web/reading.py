"""“Read as”: how an answer is understood, shown while it is typed.

This is the commonest request, so it uses no table and no cookie, and does not go through Flask. The page
carries a signed ticket with the problem in it. A problem that holds its key, or is very long, is only named
there, and is loaded once.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from http import HTTPStatus
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, current_app
from itsdangerous import BadData, URLSafeTimedSerializer
from markupsafe import escape
from sqlalchemy.exc import SQLAlchemyError
from sympy import Rational
from werkzeug import Request
from werkzeug.exceptions import HTTPException

from gamegrader.generators import Problem, marking
from gamegrader.generators.code.program import Program
from gamegrader.generators.notation import Prose
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.models import Instance
from gamegrader.grader.db.site import Site
from gamegrader.grader.http.rate_limits import REQUESTS, Rates
from gamegrader.grader.submissions.accepting import LARGEST_SUBMISSION
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.times import now
from gamegrader.grader.web.answer_input import answers_typed
from gamegrader.grader.web.forms import sentence
from gamegrader.grader.web.typeset_reading import typeset

PATH = "/reading"
TOO_BUSY = '<p class="muted">The server is too busy to show how this is read. You can still submit it.</p>'
# A ticket cannot be revoked, though it allows nothing but reading.
LIFETIME = timedelta(days=2)
LONGEST_FIELDS, LONGEST_TICKET = 4000, 16_000
MOST_KEPT = 2000


class Ticket(NamedTuple):
    reader: str
    """Whose requests it counts towards."""
    exact: bool
    tolerance: tuple[int, int] | None
    problem: str
    fields: str | None
    instance_id: int | None = None
    """In place of the `fields`."""

    def signed(self) -> str:
        return _signer(current_app.config["SECRET_KEY"]).dumps(self)


def ticket(problem: str, fields: Mapping[str, Any], member_id: int) -> str:
    """For a problem that the student may see whole."""
    return Ticket(f"member {member_id}", False, None, problem, json.dumps(fields)).signed()


def ticket_for(instance: InstanceSnapshot) -> str:
    question, fields = instance.question, json.dumps(instance.fields())
    exact, tolerance = question.precision.exact, question.precision.tolerance
    ratio = (tolerance.p, tolerance.q) if tolerance else None
    ticket = Ticket(f"member {instance.member_id}", exact, ratio, question.problem, fields)
    if problem_type(question.problem).has_secrets() or len(fields) > LONGEST_FIELDS:
        ticket = ticket._replace(fields=None, instance_id=instance.id)
    return ticket.signed()


class _Opened(NamedTuple):
    reader: str
    problem: Problem
    precision: Precision
    expires_at: datetime


class ReadAs:
    """The WSGI application at `PATH`. The rest of a request's path is the name of a part."""

    def __init__(self, app: Flask, headers: Mapping[str, str]) -> None:
        self._site: Site = app.extensions["site"]
        self._rates: Rates = app.extensions["rates"]
        self._signer, self._headers = _signer(app.config["SECRET_KEY"]), list(headers.items())
        self._template = app.jinja_env.get_template("student/reading.html")
        self._open = lru_cache(maxsize=MOST_KEPT)(self._open_ticket)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        request.max_content_length = request.max_form_memory_size = LARGEST_SUBMISSION
        try:
            status, html = HTTPStatus.OK, self._template.render(self._read(request))
        except Refusal as refusal:
            status, html = HTTPStatus(refusal.status), escape(sentence(str(refusal)))
        except HTTPException as error:
            return error(environ, start_response)
        except SQLAlchemyError:
            status, html = HTTPStatus.OK, TOO_BUSY
        body = html.encode()
        described = [("Content-Type", "text/html; charset=utf-8"), ("Content-Length", str(len(body)))]
        start_response(f"{status} {status.phrase}", described + self._headers)
        return [body]

    def _read(self, request: Request) -> dict[str, object]:
        """Nothing is solved, so it cannot depend on the key."""
        opened, part = self._open(request.form.get("ticket", "")[:LONGEST_TICKET]), request.path[1:]
        if not opened or opened.expires_at < now():
            return {"is_stale": True}
        self._rates.count(REQUESTS, opened.reader)
        if part not in (*opened.problem.part_weights(), EXPLAIN):
            raise NotFound(f"there is no part “{part}”")
        notation = opened.problem.ask(part).notation.with_precision(opened.precision)
        read = marking.read(opened.problem, part, answers_typed(request).get(part, ""), opened.precision)
        if isinstance(read, marking.Outcome):
            return {"fault": read.hint and read.hint[0], "advice": f" Type {notation.form}."}
        if isinstance(notation, Prose):
            return {"prose": read.value}
        return {
            "read_as": read.read_as,
            "maths": typeset(read.value),
            "is_program": isinstance(notation, Program),
        }

    def _open_ticket(self, signed: str) -> _Opened | None:
        try:
            values, signed_at = self._signer.loads(signed, return_timestamp=True)
        except BadData:
            return None
        given = Ticket(*values)
        if given.fields:
            problem = problem_type(given.problem).model_validate(json.loads(given.fields))
        else:
            with self._site.read() as db:
                problem = db.get_one(Instance, given.instance_id).load()
        precision = Precision(given.exact, Rational(*given.tolerance) if given.tolerance else None)
        return _Opened(given.reader, problem, precision, signed_at + LIFETIME)


def _signer(secret: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(secret, salt="reading")
