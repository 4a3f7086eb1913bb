"""Whose record a printed or scanned paper is, for exporting and erasing it."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import SCANS, Assignment, Member, PrintedPaper, ScannedPage
from gamegrader.grader.paper import scan_batches
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.scanning import stack
from gamegrader.grader.submissions.student_work import StudentAssignment


def codes_of(db: Session, assignment: Assignment, student: Member) -> list[str]:
    """Of every paper that was printed for them, and of any spare that they hold."""
    spares = [code for code, member_id in Spares(db, assignment).holders.items() if member_id == student.id]
    is_theirs = (PrintedPaper.member_id == student.id) | PrintedPaper.spare.in_(spares)
    return list(db.scalars(select(PrintedPaper.code).filter_by(assignment_id=assignment.id).where(is_theirs)))


def has_pages_of_nobody(db: Session, assignment: Assignment) -> bool:
    """Whether a picture that nobody has placed, or a spare that nobody holds, could be any student's."""
    unplaced = (
        ScannedPage.assignment_id == assignment.id,
        ScannedPage.paper_code.is_(None),
        ScannedPage.image.is_not(None),
    )
    papers = stack.papers(db, assignment)
    is_unmatched = any(
        not paper.holder and paper.is_written_on and not paper.printed.is_rehearsal for paper in papers
    )
    return is_unmatched or bool(db.scalar(select(exists().where(*unplaced))))


def has_scanned_paper(db: Session, work: StudentAssignment) -> bool:
    """Whether some of the answers that count came from a scan. Most students' work needs no query to tell."""
    if not (batch_ids := {each.batch_id for each in work.submissions} - {None}):
        return False
    batch = scan_batches.standing(db, work.assignment.id).get(SCANS)
    return bool(batch and batch.id in batch_ids)
