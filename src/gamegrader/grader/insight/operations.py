"""Operations that report on an assignment."""

from collections.abc import Callable

from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import enqueue
from gamegrader.grader.db.models import STAFF, Assignment, Job
from gamegrader.grader.gradebook.class_cache import Result, cached
from gamegrader.grader.insight import fairness, results, sharing
from gamegrader.grader.operations import Commit, Context, plans, reads
from gamegrader.grader.publishing.service import read_for


@plans(STAFF)
def check_fairness(db: Session, context: Context, data: bytes) -> Commit[Job]:
    """Compare the problems that a file would give, as a job whose result is the report and its `svg`."""
    payload = {"source": read_for(db, context.course, data).source, "course": context.course.id}
    return lambda db: enqueue(db, context.course.id, "fairness", "fairness", payload)


@reads(STAFF)
def fairness_report(db: Session, context: Context, assignment: Assignment) -> fairness.Fairness:
    """Compare the class's problems."""
    return fairness.of_published(db, assignment)


@reads(STAFF)
def results_report(db: Session, context: Context, assignment: Assignment) -> results.Results:
    """Show each part's scores, attempts and mistakes, and compare the versions."""
    return _cached(db, assignment, "results", results.of_assignment)


@reads(STAFF)
def sharing_report(db: Session, context: Context, assignment: Assignment) -> sharing.Sharing:
    """List wrong answers that are right for a classmate, with the odds of that by chance."""
    return _cached(db, assignment, "sharing", sharing.of_assignment)


def _cached(
    db: Session, assignment: Assignment, name: str, report: Callable[[Session, Assignment], Result]
) -> Result:
    students = db.scalars(courses.students(assignment.course)).all()
    return cached(db, assignment, students, name, lambda: report(db, assignment))


REPORTS = {"fairness": fairness_report, "results": results_report, "sharing": sharing_report}
