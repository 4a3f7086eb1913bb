"""Learning platforms: the administrator's list, and a course's link, roster and grades."""

import json
from collections import Counter

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import DONE, INSTRUCTORS, STAFF, Column, Job, Link, Role, Score
from gamegrader.grader.http.context import site
from gamegrader.grader.lti import columns, keys, links, people, platforms, registration_links
from gamegrader.grader.lti.messages import Person
from gamegrader.grader.support.errors import Conflict, Forbidden, NotFound
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import COURSE, SIGNED_IN, page, visitor
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("platform", __name__, enable_openapi=False)

NEW = "new"


@page(blueprint, "GET POST", "/platforms", SIGNED_IN)
def registered() -> ResponseReturnValue:
    if not ((account := visitor().account) and account.is_admin):
        raise Forbidden("platforms are registered by administrators")
    form, base_url, link = fields.of(platforms.NewPlatform, {}), site().settings.base_url, None
    if is_posted("link"):
        with site().write() as db:
            link = registration_links.create(db, base_url)
    elif is_posted():
        with showing_refusals(), site().write() as db:
            flash(_change_platforms(db, form))
            return redirect_to(".registered")
    with site().read() as db:
        return show(
            "lti/platforms.html",
            link=link,
            days=registration_links.LIFETIME.days,
            unused=registration_links.count_unused(db),
            warnings=platforms.address_warnings(site().settings),
            form=form,
            canvas=json.dumps(platforms.canvas_configuration(base_url), indent=2),
            urls=platforms.our_urls(base_url),
            platforms=platforms.registered(db),
            any_deployment=platforms.ANY_DEPLOYMENT,
        )


@page(blueprint, "GET POST", f"{COURSE}/platform", STAFF)
def status(who: Caller) -> ResponseReturnValue:
    code = None
    if is_posted():
        if who.role != Role.INSTRUCTOR:
            raise Forbidden("this is for instructors")
        with showing_refusals(), site().write() as db:
            if not is_posted("code"):
                return _act(db, who, _link(db, who))
            code = credentials.linking_code(db, who)
    with site().read() as db:
        if not (link := links.of_course(db, who.course)):
            return show("lti/unlinked.html", code=code)
        query = select(Score.column_id, Score.error.is_not(None), Score.sent_at.is_not(None))
        counts = Counter(
            (column_id, "failed" if has_failed else "sent")
            for column_id, has_failed, was_sent in db.execute(query.join(Column).filter_by(link_id=link.id))
            if has_failed or was_sent
        )
        linked, held = db.scalars(select(Column).filter_by(link_id=link.id)), people.doubts(db, link)
        return show(
            "lti/status.html",
            link=link,
            assignments=db.scalars(assignments.of_course(who.course)).all(),
            columns={column.assignment_id: column for column in linked},
            counts=counts,
            doubts=[(identity, Person.model_validate((identity.doubt or {})["person"])) for identity in held],
        )


@page(blueprint, "GET", f"{COURSE}/platform/grades/<slug>", STAFF)
def scores(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        query = select(Score).join(Column).filter_by(assignment_id=assignment.id)
        query = query.where(Score.error.is_not(None) | Score.sent_at.is_not(None))
        listed = db.scalars(
            query.order_by(Score.failures.desc(), Score.identity_id).options(joinedload(Score.identity))
        ).all()
        paged = Paged.of(len(listed))
        return show("lti/scores.html", assignment=assignment, scores=listed[paged.rows], paged=paged)


@page(blueprint, "GET POST", f"{COURSE}/platform/rosters/<int:job_id>", INSTRUCTORS)
def roster(who: Caller, job_id: int) -> ResponseReturnValue:
    """What is applied is the list that was fetched for the preview."""
    with site().read() as db:
        if not (job := db.scalar(select(Job).filter_by(id=job_id, course_id=who.course.id, kind="members"))):
            raise NotFound(f"there is no roster {job_id}")
    preview = None
    if job.status == DONE and job.result:
        listed = list(map(Person.model_validate, job.result["people"]))
        withdraw = "withdraw" in request.args
        if is_posted():
            with showing_refusals(), site().write() as db:
                people.merge(db, _link(db, who), who.name, listed, withdraw, False, typed("based_on"))
                flash("The roster is imported.")
                return redirect_to(".status")
        with showing_refusals(), site().write() as db:
            preview = people.merge(db, _link(db, who), who.name, listed, withdraw, dry_run=True)
    return show("lti/roster.html", job=job, preview=preview)


def _change_platforms(db: Session, form: list[fields.Field]) -> str:
    """Does what the administrator's form asks, and says what was done."""
    if is_posted("rotate"):
        keys.rotate(db)
        return "A new key signs from now on."
    if is_posted("revoke"):
        registration_links.revoke_unused(db)
        return "The unused links no longer work."
    if removed := request.form.get("remove", type=row_id):
        platforms.remove(db, removed)
    else:
        platforms.register(db, validate(platforms.NewPlatform, dict(fields.changes(form)), ""))
    return "The platforms are saved."


def _act(db: Session, who: Caller, link: Link) -> ResponseReturnValue:
    if is_posted("roster"):
        return redirect_to(
            ".roster", job_id=people.request_roster(db, link).id, withdraw=typed("withdraw") or None
        )
    if is_posted("unlink"):
        links.unlink(db, link, who.name)
    elif is_posted("settle"):
        _settle(db, who, link)
    elif typed("send"):
        columns.send_now(db, link, assignments.find(db, who.course, typed("send")))
        flash("Its grades will be sent in a moment.")
    return redirect_to(".status")


def _settle(db: Session, who: Caller, link: Link) -> None:
    given = set()
    for identity in people.doubts(db, link):
        if handle := typed(f"person-{identity.id}"):
            people.settle(db, link, who.name, identity, None if handle.lower() == NEW else handle)
            if identity.member in given:
                raise Conflict(f"{handle} is given to two people")
            given.add(identity.member)


def _link(db: Session, who: Caller) -> Link:
    if not (link := links.of_course(db, who.course)):
        raise Conflict("this course is linked to no platform")
    return link
