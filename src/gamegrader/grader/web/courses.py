"""A person's home across their courses, and each course's home for each role."""

from typing import NamedTuple

from apiflask import APIBlueprint
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.builder import drafts
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.db.models import EVERYONE, STUDENTS, Course, Credential, Member, Role
from gamegrader.grader.files.operations import get_download, get_file
from gamegrader.grader.http.context import site
from gamegrader.grader.mail.operations import set_reminders
from gamegrader.grader.records import to_do
from gamegrader.grader.submissions import drafts as answer_drafts
from gamegrader.grader.submissions import showing
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.views import AssignmentProgress
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Forbidden, Refusal
from gamegrader.grader.web.access import ANYONE, COURSE, SIGNED_IN, page, visitor
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed
from gamegrader.grader.web.operations import add_download, run

blueprint = APIBlueprint("course", __name__, enable_openapi=False)


@page(blueprint, "GET", "/", ANYONE)
def home() -> ResponseReturnValue:
    if not current_user.is_authenticated:
        return show("signin/password.html")
    if len(memberships := visitor().memberships) == 1 and not visitor().may_create_courses:
        return redirect_to(".front", course=memberships[0].course.slug)
    with site().read() as db:
        studied = [
            _studied(who.course, viewer)
            for who in memberships
            if not who.is_staff
            for viewer in showing.of_course(db, who.course, who.student(db))
        ]
        taught = {who.course.id: to_do.of_course(db, who.course) for who in memberships if who.is_staff}
        return show("home.html", studied=_by_due_time(studied), taught=taught)


@page(blueprint, "GET POST", "/new-course", SIGNED_IN)
def create() -> ResponseReturnValue:
    if not (visitor().may_create_courses and (account := visitor().account)):
        raise Forbidden("courses are created by administrators, and by instructors who have an account")
    if is_posted():
        with showing_refusals("slug"), site().write() as db:
            if len(typed("title")) > courses.LONGEST_TITLE:
                raise Refusal(f"title: use {courses.LONGEST_TITLE} characters at most")
            slug = typed("slug") or courses.free_slug(db, typed("title"))
            course = courses.create(db, account.login, slug, typed("title"), typed("timezone"))
            email = account.login if is_email(account.login) else f"{account.id}@accounts.invalid"
            db.add(member := Member(course_id=course.id, role=Role.INSTRUCTOR, email=email))
            if account.campus_subject:
                member.tie_to_campus(account.campus_subject, "email")
            else:
                member.account_id = account.id
            return redirect_to(".front", course=course.slug)
    return show("new-course.html", zones=times.zone_names())


@page(blueprint, "GET", COURSE, EVERYONE)
def front(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        if not who.is_staff:
            work = showing.of_course(db, who.course, who.student(db))
            studied = _by_due_time([_studied(who.course, viewer) for viewer in work])
            return show("student/course.html", studied=studied, total=showing.course_total(who.course, work))
        students = courses.students(who.course).limit(1)
        invited = select(Credential.id).filter_by(course_id=who.course.id, role=Role.STUDENT)
        return show(
            "staff/course.html",
            to_dos=to_do.of_course(db, who.course),
            drafts=drafts.of_course(db, who.course) if who.role == Role.INSTRUCTOR else [],
            has_students=bool(db.scalar(students)),
            has_invited=bool(db.scalar(invited.limit(1))),
        )


@page(blueprint, "GET POST", f"{COURSE}/reminders", STUDENTS)
def reminders(who: Caller) -> ResponseReturnValue:
    if is_posted():
        run(set_reminders, who, on=is_posted("on"))
        return redirect_to(".reminders")
    return show("student/reminders.html")


class Studied(NamedTuple):
    """One assignment on a student's home."""

    course: Course
    progress: AssignmentProgress
    drafts: int
    """The questions that have work which is not submitted."""
    replies: list[QuestionSnapshot]
    """Those with a reply to an appeal that has not been read."""


def _studied(course: Course, viewer: Viewer) -> Studied:
    progress, questions = viewer.progress(), viewer.snapshot.questions
    restored = answer_drafts.restore(viewer.db, viewer.work) if progress.is_open else {}
    theirs = appeals.of_student(viewer.db, viewer.student.id, questions)
    replies = [questions[each.question_id] for each in theirs if each.reply and not each.reply_seen_at]
    return Studied(course, progress, sum(each.has_work for each in restored.values()), replies)


def _by_due_time(studied: list[Studied]) -> list[Studied]:
    return sorted(studied, key=lambda own: (not (due := own.progress.assignment.due), due))


add_download(blueprint, "file", f"{COURSE}/files/<digest>", get_file)
add_download(blueprint, "download", f"{COURSE}/downloads/<int:download_id>", get_download)
