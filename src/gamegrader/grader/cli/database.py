"""Opening the site, a course or an assignment for a command."""

import getpass
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy.exc import DatabaseError

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.db.site import Site
from gamegrader.grader.operations import Context
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.settings import Settings


def system_user() -> str:
    """The name under which the history records a command."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"


@contextmanager
def database_faults() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise Refusal(f"the database failed: {error.orig}") from None


@contextmanager
def open_site(**overrides: object) -> Iterator[Site]:
    with database_faults(), closing(Site(Settings.from_environment().model_copy(update=overrides))) as site:
        yield site


@contextmanager
def open_course(slug: str) -> Iterator[Context]:
    """Open a course as an instructor. A command does its own jobs, so it has no use for Redis."""
    with open_site(redis_url=None) as site:
        with site.read() as db:
            course = courses.find(db, slug)
        yield Context(site, course, system_user())


@contextmanager
def open_assignment(course: str, slug: str) -> Iterator[tuple[Site, Assignment]]:
    with open_course(course) as context:
        with context.site.read() as db:
            assignment = assignments.find(db, context.course, slug)
        yield context.site, assignment
