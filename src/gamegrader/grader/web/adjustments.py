"""Putting things right. Every action is previewed before it is applied."""

from datetime import datetime
from inspect import getdoc

from apiflask import APIBlueprint
from flask import flash, g
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import service
from gamegrader.grader.adjustments.base import AdjustmentContext
from gamegrader.grader.adjustments.listing import actions
from gamegrader.grader.adjustments.operations import ADJUST, grant_extensions
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import INSTRUCTORS, STAFF
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Forbidden, NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import held_upload, is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("adjusting", __name__, enable_openapi=False)

_NOT_TYPED = "dry_run", "based_on"


@page(blueprint, "GET", f"{ASSIGNMENT}/actions", STAFF)
def listed(who: Caller, slug: str) -> ResponseReturnValue:
    offered = {
        name: adjust.summary for name, adjust in ADJUST.items() if who.role in adjust.roles and name != "undo"
    }
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        taken = db.scalars(actions(assignment)).all()
        return show("staff/actions.html", assignment=assignment, offered=offered, taken=taken)


@page(blueprint, "GET POST", f"{ASSIGNMENT}/actions/<name>", STAFF)
def adjust(who: Caller, slug: str, name: str) -> ResponseReturnValue:
    if not (kind := service.ADJUSTMENTS.get(name)):
        raise NotFound("there is no such action")
    if who.role not in kind.roles:
        raise Forbidden("this action is for instructors")
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
    choices = {"question": [question.slug for question in assignment.questions]}
    form = [
        field._replace(kind="choice", choices=choices[field.key]) if field.key in choices else field
        for field in sorted(fields.of(kind, {}, without=_NOT_TYPED), key=lambda field: field.key == "reason")
    ]
    report, outdated = None, None
    if is_posted():
        with showing_refusals():
            values = {
                key: str(value) if isinstance(value, datetime) else fields.plain(value)
                for key, value in fields.changes(form)
            }
            if kind.is_slow:
                return redirect_to(
                    "job.follow", job_id=run(ADJUST[name], who, slug=slug, dry_run=True, **values).id
                )
            adjustment = validate(kind, values | {"dry_run": True}, "")
            if is_posted("apply"):
                try:
                    applied = run(ADJUST[name], who, slug=slug, based_on=typed("based_on"), **values)
                    flash(f"Done: {applied.summary}.")
                    return redirect_to(".listed")
                except Stale as stale:
                    g.status, outdated = stale.status, str(stale)
            report = service.plan(site(), assignment.id, adjustment, AdjustmentContext(who.name)).preview
    return show(
        "staff/adjust.html",
        assignment=assignment,
        name=name,
        about=getdoc(kind),
        form=form,
        report=report,
        outdated=outdated,
    )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/extensions", INSTRUCTORS)
def extensions(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
    held, report = None, None
    if is_posted():
        with showing_refusals("file"):
            held, data = held_upload(who)
            # A file that was chosen after the preview gets a preview of its own.
            dry_run = not (is_posted("apply") and str(held) == typed("held"))
            report = run(grant_extensions, who, slug=slug, data=data, reason=typed("reason"), dry_run=dry_run)
            if not dry_run:
                flash(f"Extensions granted: {len(report.granted):,}.")
                return redirect_to(".listed")
    return show("staff/extensions.html", assignment=assignment, held=held, report=report)
