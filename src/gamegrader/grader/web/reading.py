"""“Read as”: how an answer is understood, shown while it is typed.

This is the commonest request, so it uses no table. The page carries a signed ticket with the problem in it.
A problem that holds its key, or is very long, is only named there, and a process loads it once.
"""

import json
from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any

from apiflask import APIBlueprint
from flask import current_app, session
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer
from sympy import Rational

from gamegrader.generators import Problem, marking
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import to_html
from gamegrader.generators.notation.base import Precision
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.db.models import Instance
from gamegrader.grader.db.site import Site
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import REQUESTS, count_request
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.web.access import ANYONE, page
from gamegrader.grader.web.answer_input import answers_typed
from gamegrader.grader.web.forms import typed

blueprint = APIBlueprint("reading", __name__, enable_openapi=False)

# A ticket cannot be revoked, though it allows nothing but reading.
LIFETIME = timedelta(days=2)
LONGEST_FIELDS = 4000
MOST_KEPT = 2000


def ticket(problem: str, fields: Mapping[str, Any], precision: Precision) -> str:
    """For a problem that the student may see whole."""
    return _signed(precision, problem=problem, fields=json.dumps(fields))


def ticket_for(instance: InstanceSnapshot) -> str:
    question = instance.question
    if problem_type(question.problem).key_fields or len(json.dumps(instance.data)) > LONGEST_FIELDS:
        return _signed(question.precision, instance=instance.id)
    return ticket(question.problem, instance.fields(), question.precision)


@page(blueprint, "POST", "/reading/<part>", ANYONE)
def read_as(part: str) -> ResponseReturnValue:
    """Nothing is solved, so it cannot depend on the key."""
    count_request(REQUESTS, session.get("_user_id") or session["csrf_token"])
    # Not by `render_template`, which looks up who is signed in.
    template = current_app.jinja_env.get_template("student/reading.html")
    try:
        given = _signer().loads(typed("ticket"), max_age=LIFETIME.total_seconds())  # type: ignore[arg-type]
    except BadData:
        return template.render(is_stale=True)
    if "fields" in given:
        problem = _loaded(given["problem"], given["fields"])
    else:
        problem = _stored(site(), given["instance"])
    if part not in problem.weights:
        raise NotFound(f"there is no part “{part}”")
    precision = Precision(given["exact"], given["tolerance"] and Rational(*given["tolerance"]))
    read = marking.read(problem, part, answers_typed().get(part, ""), precision)
    return template.render(
        read_as=read.read_as,
        fault=to_html(read.hint) if isinstance(read, marking.Outcome) else "",
        is_program=isinstance(problem.ask(part).notation, Program),
    )


def _signed(precision: Precision, **problem: object) -> str:
    tolerance = precision.tolerance and (precision.tolerance.p, precision.tolerance.q)
    return _signer().dumps({"exact": precision.exact, "tolerance": tolerance, **problem})


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="reading")


@lru_cache(maxsize=MOST_KEPT)
def _loaded(problem: str, fields: str) -> Problem:
    return problem_type(problem).model_validate(json.loads(fields))


@lru_cache(maxsize=MOST_KEPT)
def _stored(site: Site, instance_id: int) -> Problem:
    with site.read() as db:
        return db.get_one(Instance, instance_id).load()
