"""Operations that make PDFs, as jobs."""

from sqlalchemy.orm import Session

from gamegrader.grader.db.models import STAFF, Assignment, Job
from gamegrader.grader.operations import Context, writes
from gamegrader.grader.paper import printing


@writes(STAFF)
def print_papers(db: Session, context: Context, assignment: Assignment, given: printing.Printing) -> Job:
    """Print the papers, as a job whose result has a `download`."""
    return printing.request(db, assignment, given)


@writes(STAFF)
def print_feedback(db: Session, context: Context, assignment: Assignment, given: printing.Whose) -> Job:
    """Make a zip with a PDF for each student, as a job whose result has a `download`."""
    return printing.request(db, assignment, given)
