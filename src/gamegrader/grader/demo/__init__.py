"""A sample course, whose people are invented. Its term is in progress on the day when it is made."""

from datetime import timedelta
from importlib.resources import files

from sqlalchemy import select

from gamegrader.grader.access import credentials
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.builder import drafts
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import STAFF, Appeal, Course, Member, Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.demo import classwork, staffwork
from gamegrader.grader.grading.facts import DATES
from gamegrader.grader.publishing import service
from gamegrader.grader.rosters import merging, roster_file
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.support.times import now
from gamegrader.grader.worker.sweeper import run_course_jobs

SLUG = "demo"
INVENTED = "invented people)"
TITLE = f"Games and Search ({INVENTED}"
PEOPLE = {Role.STUDENT: "1000123", Role.TA: "ta@example.edu", Role.INSTRUCTOR: "instructor@example.edu"}
STAFF_NAMES = {Role.TA: "Sample TA", Role.INSTRUCTOR: "Sample Instructor"}
# When each opens, is due and closes, in days from today.
PUBLISHED = {"homework1": (-24, -16, -13), "homework2": (-14, -3, -3), "homework3": (-4, 3, 60)}
DRAFT = "midterm", (14, 15, 15)


def prepare(site: Site, actor: str, progress: Progress) -> dict[Role, str]:
    """Makes the sample course if it is not there, and returns a fresh sign-in link for each role."""
    with site.write() as db:
        existing = db.scalar(select(Course).filter_by(slug=SLUG))
        course = existing or courses.create(db, actor, SLUG, TITLE, "UTC")
        if not course.title.endswith(INVENTED):
            remedy = "set GAMEGRADER_HOME to an empty folder for the sample"
            raise Conflict(f"a real course is called “{SLUG}”; {remedy}")
        # Appeals are the last thing to be made.
        is_made = db.scalar(select(Appeal).join(Member).filter_by(course_id=course.id).limit(1))
    if not is_made:
        _set_up(site, course, actor, progress)
        for slug in PUBLISHED:
            classwork.submit(site, course, slug, PEOPLE[Role.STUDENT], progress)
        staffwork.do(site, course, PEOPLE)
    with site.write() as db:
        url = site.settings.base_url
        return {role: credentials.create_link(db, course, actor, name, url) for role, name in PEOPLE.items()}


def _set_up(site: Site, course: Course, actor: str, progress: Progress) -> None:
    with site.write() as db:
        roster = roster_file.read(_sample("roster.csv"))
        merging.merge(db, course, actor, roster, withdraw_absent=False, dry_run=False)
        for role in STAFF:
            courses.add_staff(db, course, actor, PEOPLE[role], role, STAFF_NAMES[role])
        if not drafts.of_course(db, course):
            db.add(drafts.of_file(course, _assignment(*DRAFT)))
        published = {assignment.slug for assignment in db.scalars(assignments.of_course(course))}
    with process_pool.every_core() as mapper:
        for slug in (slug for slug in PUBLISHED if slug not in published):
            prepared = service.prepare(site, course, _assignment(slug, PUBLISHED[slug]), progress, mapper)
            with site.write() as db:
                service.commit(db, prepared, actor)
    run_course_jobs(site, course)


def _assignment(slug: str, days: tuple[int, int, int]) -> AssignmentFile:
    dates = [now().date() + timedelta(days=count) for count in days]
    lines = [f"{name} = {day}T23:59:00\n" for name, day in zip(DATES, dates, strict=True)]
    return assignment_file.read("".join(lines).encode() + _sample(f"{slug}.toml"), "UTC")


def _sample(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()
