"""The site, the caller and the time of the current request."""

from contextlib import nullcontext
from datetime import datetime
from typing import cast

from flask import current_app, request

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.db.site import Site
from gamegrader.grader.operations import Context, Operation
from gamegrader.grader.submissions.waiting import BRIEF_WAIT_SECONDS, VerdictWatcher
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.times import now

RECEIVED_AT, YIELD_TURN = "gamegrader.received_at", "gamegrader.yield_turn"


def received_at() -> datetime:
    """When the whole request had reached the server, however long it then waited for a thread."""
    return request.environ.get(RECEIVED_AT) or now()


def wait_for_verdict(who: Caller, submission_id: int, seconds: int) -> bool:
    """Whether it is marked within that time. Other requests are served meanwhile."""
    with request.environ.get(YIELD_TURN, nullcontext)():
        return _watcher().wait(who, submission_id, seconds)


def wait_briefly_for_verdict(who: Caller, submission_id: int) -> bool:
    """While marking is behind, it does not wait at all."""
    return _watcher().is_prompt and wait_for_verdict(who, submission_id, BRIEF_WAIT_SECONDS)


def _watcher() -> VerdictWatcher:
    return cast(VerdictWatcher, current_app.extensions["verdicts"])


def site() -> Site:
    return cast(Site, current_app.extensions["site"])


def context_of(who: Caller) -> Context:
    return Context(site(), who.course, who.name, who.role, who.member)


def warnings_after(operation: Operation) -> list[str]:
    """Do an operation's work for after its commit. The operation stands, so a failure is only a warning."""
    try:
        return list(operation.after(site()))
    except Refusal as refusal:
        return [str(refusal)]
