"""A sample course, whose people are invented."""

from importlib.resources import files

from sqlalchemy import select

from gamegrader.grader.access import credentials
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import reader as assignment_file
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import STAFF, Course, Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.demo import classwork
from gamegrader.grader.publishing import service
from gamegrader.grader.rosters import merging, roster_file
from gamegrader.grader.support import process_pool
from gamegrader.grader.support.errors import Conflict
from gamegrader.grader.worker.sweeper import run_course_jobs

SLUG = "demo"
TITLE = "Games and search (a sample course with invented people)"
PEOPLE = {Role.STUDENT: "1000123", Role.TA: "ta@example.edu", Role.INSTRUCTOR: "instructor@example.edu"}
ASSIGNMENTS = "homework", "tour"


def prepare(site: Site, actor: str, progress: Progress) -> dict[Role, str]:
    """Makes the sample course if it is not there, and returns a fresh sign-in link for each role."""
    with site.write() as db:
        existing = db.scalar(select(Course).filter_by(slug=SLUG))
        course = existing or courses.create(db, actor, SLUG, TITLE, "UTC")
        if course.title != TITLE:
            remedy = "set GAMEGRADER_HOME to an empty folder for the sample"
            raise Conflict(f"a real course is called “{SLUG}”; {remedy}")
        roster = roster_file.read(_sample("roster.csv"))
        merging.merge(db, course, actor, roster, withdraw_absent=False, dry_run=False)
        for role in STAFF:
            courses.add_staff(db, course, actor, PEOPLE[role], role, f"Sample {role}")
        published = {assignment.slug for assignment in db.scalars(assignments.of_course(course))}
    with process_pool.every_core() as mapper:
        for slug in (slug for slug in ASSIGNMENTS if slug not in published):
            file = assignment_file.read(_sample(f"{slug}.toml"), "UTC")
            prepared = service.prepare(site, course, file, progress, mapper)
            with site.write() as db:
                service.commit(db, prepared, actor)
    run_course_jobs(site, course)
    classwork.do_once(site, course, ASSIGNMENTS[0], PEOPLE[Role.STUDENT], PEOPLE[Role.TA], progress)
    with site.write() as db:
        url = site.settings.base_url
        return {role: credentials.create_link(db, course, actor, name, url) for role, name in PEOPLE.items()}


def _sample(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()
