"""A person's home across their courses, and each course's home for each role."""

from typing import NamedTuple

from apiflask import APIBlueprint
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.builder import drafts
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import is_email
from gamegrader.grader.db.models import EVERYONE, Course, Credential, Member, Role
from gamegrader.grader.files.operations import get_download, get_file
from gamegrader.grader.http.context import site
from gamegrader.grader.records import to_do
from gamegrader.grader.submissions import drafts as answer_drafts
from gamegrader.grader.submissions import issued
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.views import AssignmentProgress
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import Forbidden, Refusal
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
    with site().read() as db:
        studied = [own for who in memberships if not who.is_staff for own in _studied(db, who)]
        taught = {who.course.id: to_do.of_course(db, who.course) for who in memberships if who.is_staff}
        return show("home.html", studied=_by_due_time(studied), taught=taught)


@page(blueprint, "GET POST", "/new-course", SIGNED_IN)
def create() -> ResponseReturnValue:
    if not (visitor().may_create_courses and (account := visitor().account)):
        raise Forbidden("courses are created by administrators, and by instructors who have a password")
    if is_posted():
        with showing_refusals("slug"), site().write() as db:
            if len(typed("title")) > courses.LONGEST_TITLE:
                raise Refusal(f"title: use {courses.LONGEST_TITLE} characters at most")
            slug = typed("slug") or courses.free_slug(db, typed("title"))
            course = courses.create(db, account.login, slug, typed("title"), typed("timezone"))
            email = account.login if is_email(account.login) else f"{account.id}@accounts.invalid"
            db.add(Member(course_id=course.id, role=Role.INSTRUCTOR, email=email, account_id=account.id))
            return redirect_to(".front", course=course.slug)
    return show("new-course.html", zones=times.zone_names())


@page(blueprint, "GET", COURSE, EVERYONE)
def front(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        if not who.is_staff:
            return show("student/course.html", studied=_by_due_time(_studied(db, who)))
        students = courses.students(who.course).limit(1)
        invited = select(Credential.id).filter_by(course_id=who.course.id, role=Role.STUDENT)
        return show(
            "staff/course.html",
            to_dos=to_do.of_course(db, who.course),
            drafts=drafts.of_course(db, who.course) if who.role == Role.INSTRUCTOR else [],
            has_students=bool(db.scalar(students)),
            has_invited=bool(db.scalar(invited.limit(1))),
        )


class Studied(NamedTuple):
    """One assignment on a student's home."""

    course: Course
    progress: AssignmentProgress
    drafts: int
    """The questions that have work which is not submitted."""
    replies: list[QuestionSnapshot]
    """Those with a reply to an appeal that has not been read."""


def _studied(db: Session, who: Caller) -> list[Studied]:
    student, listed = who.student(db), []
    for assignment in db.scalars(assignments.visible(who.course, to_staff=False)).all():
        viewer = Viewer.of(db, issued.get(db, assignment.id, student.id), student)
        progress, questions = viewer.progress(), viewer.snapshot.questions
        restored = answer_drafts.restore(db, viewer.work) if progress.is_open else {}
        theirs = appeals.of_student(db, student.id, questions)
        replies = [questions[each.question_id] for each in theirs if each.reply and not each.reply_seen_at]
        listed.append(
            Studied(who.course, progress, sum(each.has_work for each in restored.values()), replies)
        )
    return listed


def _by_due_time(studied: list[Studied]) -> list[Studied]:
    return sorted(studied, key=lambda own: (not (due := own.progress.assignment.due), due))


add_download(blueprint, "file", f"{COURSE}/files/<digest>", get_file)
add_download(blueprint, "download", f"{COURSE}/downloads/<int:download_id>", get_download)
