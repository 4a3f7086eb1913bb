"""The pages of a sitting: a student's start and clock, the room as staff watch it, and accommodations."""

from collections import Counter

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, STUDENTS
from gamegrader.grader.http import starting
from gamegrader.grader.http.context import site
from gamegrader.grader.quizzes import operations as quizzes
from gamegrader.grader.quizzes.room import Presence, seats
from gamegrader.grader.web import answering, pagination
from gamegrader.grader.web.access import ASSIGNMENT, COURSE, page
from gamegrader.grader.web.forms import held_upload, is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("quiz", __name__, enable_openapi=False)


@page(blueprint, "POST", f"{ASSIGNMENT}/start", STUDENTS)
def start(who: Caller, slug: str) -> ResponseReturnValue:
    with showing_refusals():
        starting.start(who, slug, typed("access_code"))
        return redirect_to("answering.assignment")
    return answering.overview(who, slug)


@page(blueprint, "GET", f"{ASSIGNMENT}/clock", STUDENTS)
def clock(who: Caller, slug: str) -> ResponseReturnValue:
    return starting.read_clock(who, slug).model_dump(mode="json")


@page(blueprint, "GET", f"{ASSIGNMENT}/room", STAFF)
def room(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        taken = seats(db, assignment, request.args.get("section") or None)
        sections = pagination.sections(db.scalars(courses.students(who.course)).all())
    search = request.args.get("search", "").strip().casefold()
    found = sorted(
        (seat for seat in taken if search in f"{seat.name} {seat.student_id}".casefold()),
        key=lambda seat: list(Presence).index(seat.status),
    )
    paged, counts = pagination.Paged.of(len(found)), Counter(seat.status for seat in taken)
    return show(
        "staff/room.html",
        assignment=assignment,
        seats=found[paged.rows],
        paged=paged,
        counts=counts,
        sections=sections,
    )


@page(blueprint, "GET POST", f"{COURSE}/accommodations", INSTRUCTORS)
def accommodations(who: Caller) -> ResponseReturnValue:
    held, report = None, None
    if is_posted():
        with showing_refusals("file" if typed("source") == "file" else "student"):
            dry_run = not is_posted("apply")
            if typed("source") == "file":
                held, data = held_upload(who)
                report = run(quizzes.import_accommodations, who, data=data, dry_run=dry_run)
            else:
                given = {name: typed(name) for name in ("student", "time", "days")}
                report = run(quizzes.set_accommodation, who, **given, dry_run=dry_run)
            if not dry_run:
                flash("Saved.")
                return redirect_to(".accommodations")
    with site().read() as db:
        everyone = courses.in_name_order(db.scalars(courses.students(who.course)))
    students = {each.student_id: f"{each.name} ({each.student_id})".strip() for each in everyone}
    return show(
        "staff/accommodations.html",
        held=held,
        report=report,
        students=students,
        listed=run(quizzes.list_accommodations, who),
    )
