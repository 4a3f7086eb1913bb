"""Starting an assignment, for the page and for the API."""

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.http.context import site
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.quizzes import starting
from gamegrader.grader.submissions import issued
from gamegrader.grader.submissions.views import Clock


def read_clock(who: Caller, slug: str) -> Clock:
    with site().glance() as db:
        return starting.clock(issued.find(db, who.course, slug, (student := who.student(db)).id), student)


def start(who: Caller, slug: str, code: str) -> Clock:
    """A repeat changes nothing, and needs no code."""
    with site().glance() as db:
        theirs = issued.find(db, who.course, slug, (student := who.student(db)).id)
    if theirs.start or not theirs.assignment.policy.needs_start:
        return starting.clock(theirs, student)
    # This limits guessing at the code.
    count_request(SUBMISSIONS, str(student.id))
    starting.check(theirs, student, code)
    with site().write() as db:
        return starting.start(db, theirs, student)
