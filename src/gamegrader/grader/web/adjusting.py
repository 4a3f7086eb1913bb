"""Putting things right. Every action is previewed before it is applied."""

from datetime import datetime
from inspect import getdoc

from apiflask import APIBlueprint
from flask import flash, g
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import extensions_file, service
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.listing import actions
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Role
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Forbidden, NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import go, held_upload, is_posted, kept, show, typed

blueprint = APIBlueprint("adjusting", __name__, enable_openapi=False)

_NOT_TYPED = "dry_run", "based_on"


@page(blueprint, "GET", f"{ASSIGNMENT}/actions", STAFF)
def listed(who: Caller, slug: str) -> ResponseReturnValue:
    offered = {
        name: getdoc(kind) for name, kind in service.ADJUSTMENTS.items() if _may(who, name) and name != "undo"
    }
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        return show(
            "staff/actions.html",
            assignment=assignment,
            offered=offered,
            taken=db.scalars(actions(assignment)).all(),
        )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/actions/<name>", STAFF)
def adjust(who: Caller, slug: str, name: str) -> ResponseReturnValue:
    if not (kind := service.ADJUSTMENTS.get(name)):
        raise NotFound("there is no such action")
    if not _may(who, name):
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
        with kept():
            given = {
                key: str(v) if isinstance(v, datetime) else fields.plain(v) for key, v in fields.changes(form)
            }
            adjustment = validate(kind, given | {"dry_run": True}, "")
            if kind.is_slow:
                with site().write() as db:
                    return go("job.follow", job_id=service.request(db, assignment, who.name, adjustment).id)
            if is_posted("apply"):
                try:
                    return _apply(
                        who, assignment, validate(kind, given | {"based_on": typed("based_on")}, "")
                    )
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
        with kept("file"):
            held, data = held_upload(who)
            table = extensions_file.read(data, {})
            with site().read() as db:
                planned = extensions_file.plan(db, assignment.id, who.name, table, typed("reason"))
            report = planned.preview
            # A file that was chosen after the preview gets a preview of its own.
            if is_posted("apply") and str(held) == typed("held"):
                with site().write() as db:
                    report = extensions_file.apply(db, planned)
                flash(f"Extensions granted: {len(report.granted):,}.")
                return go(".listed")
    return show("staff/extensions.html", assignment=assignment, held=held, report=report)


def _apply(who: Caller, assignment: Assignment, adjustment: Adjustment) -> ResponseReturnValue:
    planned = service.plan(site(), assignment.id, adjustment, AdjustmentContext(who.name))
    with site().write() as db:
        report = service.apply(db, planned)
    flash(f"Done: {report.summary}.")
    return go(".listed")


def _may(who: Caller, name: str) -> bool:
    """Markers find the rubric's gaps as they mark."""
    return who.role == Role.INSTRUCTOR or name == Kind.RUBRIC_ITEM
