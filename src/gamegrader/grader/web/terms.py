"""Ending a term, starting the next, and what has been done in the course."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, Event
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Forbidden
from gamegrader.grader.terms import operations as terms
from gamegrader.grader.web.access import COURSE, page, visitor
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("term", __name__, enable_openapi=False)


@page(blueprint, "GET POST", f"{COURSE}/term", INSTRUCTORS)
def manage(who: Caller) -> ResponseReturnValue:
    if is_posted("copy"):
        with showing_refusals("slug"):
            if not visitor().may_create_courses:
                raise Forbidden("sign in with a password to create a course")
            days = request.form.get("days", 0, type=int)
            new = run(terms.copy, who, slug=typed("slug"), title=typed("title"), shift_days=days)
            flash("The new term is ready. Start with its roster.")
            return redirect_to("members.listed", course=new.slug)
    elif is_posted():
        with showing_refusals():
            run(terms.freeze if is_posted("freeze") else terms.thaw, who)
            return redirect_to(".manage")
    with site().read() as db:
        events = courses.events(who.course).order_by(None)
        paged = Paged.of(db.scalars(events.with_only_columns(func.count(Event.id))).one())
        latest = db.scalars(events.order_by(Event.id.desc()).slice(paged.rows.start, paged.rows.stop))
        return show("staff/term.html", events=list(map(courses.EventView.of, latest)), paged=paged)
