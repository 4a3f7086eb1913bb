"""A person's courses, a course's front page, and its gradebook."""

from apiflask import APIBlueprint
from flask import flash, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.builder import drafts
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.db.models import EVERYONE, STAFF, Member, Role
from gamegrader.grader.exports import gradebook_file
from gamegrader.grader.files import downloads
from gamegrader.grader.files.operations import get_download, get_file
from gamegrader.grader.gradebook import grades as gradebook
from gamegrader.grader.http.context import site
from gamegrader.grader.submissions import showing
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Forbidden, Refusal
from gamegrader.grader.web import pagination
from gamegrader.grader.web.access import ANYONE, COURSE, SIGNED_IN, page, visitor
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import add_download

blueprint = APIBlueprint("course", __name__, enable_openapi=False)


@page(blueprint, "GET", "/", ANYONE)
def home() -> ResponseReturnValue:
    if not current_user.is_authenticated:
        return show("signin/password.html")
    if len(memberships := visitor().memberships) == 1 and not visitor().may_create_courses:
        return redirect_to(".front", course=memberships[0].course.slug)
    return show("home.html")


@page(blueprint, "GET POST", "/new-course", SIGNED_IN)
def create() -> ResponseReturnValue:
    if not (visitor().may_create_courses and (account := visitor().account)):
        raise Forbidden("courses are created by administrators, and by instructors who have a password")
    if is_posted():
        with showing_refusals("slug"), site().write() as db:
            if len(typed("title")) > courses.LONGEST_TITLE:
                raise Refusal(f"title: use {courses.LONGEST_TITLE} characters at most")
            course = courses.create(db, account.login, typed("slug"), typed("title"), typed("timezone"))
            email = account.login if is_email(account.login) else f"{account.id}@accounts.invalid"
            db.add(Member(course_id=course.id, role=Role.INSTRUCTOR, email=email, account_id=account.id))
            flash("The course is ready. Start with its roster.")
            return redirect_to("members.listed", course=course.slug)
    return show("new-course.html", zones=times.zone_names())


@page(blueprint, "GET", COURSE, EVERYONE)
def front(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        published = db.scalars(assignments.visible(who.course, who.is_staff)).all()
        if who.is_staff:
            return show("staff/course.html", assignments=published, drafts=drafts.of_course(db, who.course))
        return show(
            "student/course.html",
            standings=[showing.progress(db, assignment, who.student(db)) for assignment in published],
        )


add_download(blueprint, "file", f"{COURSE}/files/<digest>", get_file)
add_download(blueprint, "download", f"{COURSE}/downloads/<int:download_id>", get_download)


@page(blueprint, "GET", f"{COURSE}/gradebook", STAFF)
def grades(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        students = pagination.students(db, who.course)
        published = db.scalars(assignments.of_course(who.course)).all()
        rows = gradebook.grades(db, who.course, students.members) if students.members else []
        return show("staff/gradebook.html", listing=students, assignments=published, rows=rows)


@page(blueprint, "GET POST", f"{COURSE}/export", STAFF)
def export(who: Caller) -> ResponseReturnValue:
    made, warnings = [], list[str]()
    if is_posted():
        with showing_refusals():
            if typed("format") not in gradebook_file.FORMATS:
                raise Refusal("format: choose one")
            only = list(filter(None, request.form.getlist("only")))
            wanted = gradebook_file.Export(typed("format"), typed("by"), only, blanks=bool(typed("blanks")))
            with site().read() as db:
                files, warnings = gradebook_file.files(db, who.course, wanted)
            with site().write() as db:
                made = [downloads.keep(db, who.course.id, file) for file in files]
    with site().read() as db:
        slugs = [assignment.slug for assignment in db.scalars(assignments.of_course(who.course))]
    return show(
        "staff/export.html", slugs=slugs, formats=gradebook_file.FORMATS, made=made, warnings=warnings
    )
