"""“Read as”: how an answer is understood, shown while it is typed.

This is the commonest request, so it uses no table and no cookie. The page carries a signed ticket with the
problem in it. A problem that holds its key, or is very long, is only named there, and is loaded once.
"""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from apiflask import APIBlueprint
from flask import current_app
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer
from sympy import Rational

from gamegrader.generators import Problem, marking
from gamegrader.generators.code.program import Program
from gamegrader.generators.notation import Prose
from gamegrader.generators.notation.base import Precision
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.models import Instance
from gamegrader.grader.db.site import Site
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import REQUESTS, count_request
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.times import now
from gamegrader.grader.web.access import ANYONE, page
from gamegrader.grader.web.answer_input import answers_typed
from gamegrader.grader.web.forms import typed
from gamegrader.grader.web.typeset_reading import typeset

blueprint = APIBlueprint("reading", __name__, enable_openapi=False)

PATH = "/reading/"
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
    if problem_type(question.problem).key_fields or len(fields) > LONGEST_FIELDS:
        ticket = ticket._replace(fields=None, instance_id=instance.id)
    return ticket.signed()


@page(blueprint, "POST", f"{PATH}<part>", ANYONE)
def read_as(part: str) -> ResponseReturnValue:
    """Nothing is solved, so it cannot depend on the key."""
    # Not by `render_template`, which looks up who is signed in.
    template = current_app.jinja_env.get_template("student/reading.html")
    opened = _opened(site(), current_app.config["SECRET_KEY"], typed("ticket")[:LONGEST_TICKET])
    if not opened or opened.expires_at < now():
        return template.render(is_stale=True)
    count_request(REQUESTS, opened.reader)
    if part not in (*opened.problem.weights, EXPLAIN):
        raise NotFound(f"there is no part “{part}”")
    notation = opened.problem.ask(part).notation.with_precision(opened.precision)
    read = marking.read(opened.problem, part, answers_typed().get(part, ""), opened.precision)
    if isinstance(read, marking.Outcome):
        return template.render(fault=read.hint and read.hint[0], advice=f" Type {notation.form}.")
    if isinstance(notation, Prose):
        return template.render(prose=read.value)
    maths = typeset(read.value)
    return template.render(read_as=read.read_as, maths=maths, is_program=isinstance(notation, Program))


class _Opened(NamedTuple):
    reader: str
    problem: Problem
    precision: Precision
    expires_at: datetime


@lru_cache(maxsize=MOST_KEPT)
def _opened(site: Site, secret: str, signed: str) -> _Opened | None:
    try:
        values, signed_at = _signer(secret).loads(signed, return_timestamp=True)
    except BadData:
        return None
    given = Ticket(*values)
    if given.fields:
        problem = problem_type(given.problem).model_validate(json.loads(given.fields))
    else:
        with site.read() as db:
            problem = db.get_one(Instance, given.instance_id).load()
    precision = Precision(given.exact, Rational(*given.tolerance) if given.tolerance else None)
    return _Opened(given.reader, problem, precision, signed_at + LIFETIME)


def _signer(secret: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(secret, salt="reading")
