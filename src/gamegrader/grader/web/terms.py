"""A course's title and zone, ending its term, starting the next, and what has been done in it."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, Event
from gamegrader.grader.http.context import site
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Forbidden
from gamegrader.grader.terms import operations as terms
from gamegrader.grader.web.access import COURSE, page, visitor
from gamegrader.grader.web.events import describe_event
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("term", __name__, enable_openapi=False)


@page(blueprint, "GET POST", f"{COURSE}/term", INSTRUCTORS)
def manage(who: Caller) -> ResponseReturnValue:
    if is_posted("copy"):
        with showing_refusals("slug"):
            if not visitor().may_create_courses:
                raise Forbidden("sign in with a password or a campus account to create a course")
            days = request.form.get("days", 0, type=int)
            with site().read() as db:
                slug = typed("slug") or courses.free_slug(db, typed("next_title"))
            new = run(terms.copy, who, slug=slug, title=typed("next_title"), shift_days=days)
            flash("The new term is ready.")
            return redirect_to("course.front", course=new.slug)
    elif is_posted("details"):
        with showing_refusals("title"):
            run(terms.edit, who, title=typed("title"), timezone=typed("timezone"))
            flash("Saved.")
            return redirect_to(".manage")
    elif is_posted():
        with showing_refusals():
            run(terms.freeze if is_posted("freeze") else terms.thaw, who)
            return redirect_to(".manage")
    return show("staff/term.html", zones=sorted({*times.zone_names(), who.course.timezone}))


@page(blueprint, "GET", f"{COURSE}/activity", INSTRUCTORS)
def activity(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        titles = {
            each.slug: each.title for each in db.scalars(assignments.visible(who.course, to_staff=True))
        }
        events = courses.events(who.course).order_by(None)
        paged = Paged.of(db.scalars(events.with_only_columns(func.count(Event.id))).one())
        latest = db.scalars(events.order_by(Event.id.desc()).slice(paged.rows.start, paged.rows.stop))
        described = [(event, *describe_event(courses.EventView.of(event), titles)) for event in latest]
        return show(
            "staff/activity.html", events=described, paged=paged, names=courses.staff_names(db, who.course)
        )
