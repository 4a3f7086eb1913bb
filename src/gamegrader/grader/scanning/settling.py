"""What a person does with a scan: reading an answer, placing a page, or doing without one."""

import io
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators import marking
from gamegrader.generators.documents import to_text
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Member, PrintedPaper, ScannedPage, Transcript
from gamegrader.grader.files.downloads import File
from gamegrader.grader.paper.bubbles import WIDTH
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.scanning import entering, stack
from gamegrader.grader.scanning.pages import PIXELS, Fault, areas_on
from gamegrader.grader.scanning.receiving import join_batch
from gamegrader.grader.scanning.stack import Paper
from gamegrader.grader.submissions import parsing
from gamegrader.grader.support.errors import Conflict, NotFound, Refusal

AROUND = 7
"""The millimetres around an answer that its picture shows, since writing runs over a frame."""


def paper_of(db: Session, assignment: Assignment, student: Member) -> Paper:
    papers = stack.counting(stack.papers(db, assignment, [student.id]))
    if not papers:
        raise NotFound(f"no paper of {student.student_id} has been scanned")
    if papers[1:]:
        raise Conflict(
            f"two papers of {student.student_id} have been scanned; set the pages of one aside first"
        )
    return papers[0]


def find_page(db: Session, assignment: Assignment, page_id: int) -> ScannedPage:
    if not (
        page := db.scalar(
            select(ScannedPage).filter_by(id=page_id).where(stack.standing_pages(db, assignment))
        )
    ):
        raise NotFound(f"{assignment.slug} has no scanned page {page_id}")
    return page


def transcribe(
    db: Session,
    assignment: Assignment,
    student: Member,
    column: str,
    text: str,
    actor: str,
    replaces: int | None,
) -> None:
    """`replaces` is the transcript that the person saw, or 0 for none. A colleague's is never lost unseen."""
    assignment = assignments.lock(db, assignment.id, shared=True)
    db.execute(select(Member.id).filter_by(id=student.id).with_for_update(key_share=True))
    paper, (slug, _, part) = paper_of(db, assignment, student), column.partition(".")
    question = assignments.find_question(assignment, slug)
    if column not in paper.answers():
        raise NotFound(f"{column} is not on this paper")
    if part in question.rubrics:
        raise Refusal("text: this part is marked by hand, so give it a mark")
    (instance,) = assignments.instances(db, [question], [student.id]).values()
    if parsing.is_unreadable(reading := marking.read(instance.load(), part, text, question.precision)):
        assert isinstance(reading, marking.Outcome)
        raise Refusal(f"text: {to_text(reading.feedback).splitlines()[0]}")
    latest = paper.transcripts.get(column)
    if latest and latest.text == text:
        return
    if latest and latest.id != replaces and (replaces is not None or latest.actor != actor):
        raise Conflict(
            f"text: {latest.actor} has read it as “{latest.text or 'blank'}” (transcript {latest.id})"
        )
    batch_id = next(page.batch_id for pages in paper.pages.values() for page in pages)
    db.add(Transcript(batch_id=batch_id, paper_code=paper.printed.code, part=column, text=text, actor=actor))
    db.flush()
    entering.enter(db, assignment, student.id)


def place(
    db: Session, assignment: Assignment, page: ScannedPage, printed: PrintedPaper, number: int, actor: str
) -> None:
    """Says which page one with no readable code is. A person then reads each of its answers."""
    if page.paper_code or page.fault != Fault.NO_CODE or page.is_set_aside:
        raise Conflict("this page is not one that waits to be placed")
    _check_number(printed, number)
    doubt = {"doubt": "This page's codes could not be read."}
    page.paper_code, page.number, page.fault = printed.code, number, Fault.CROOKED
    page.readings = dict.fromkeys(areas_on(printed.layout, number), doubt)
    join_batch(db, assignment, page, actor)
    _changed(db, assignment, printed, actor, "page placed")


def set_aside(db: Session, assignment: Assignment, page: ScannedPage, actor: str) -> None:
    """Its answers no longer count. A picture that is nobody's could never be erased, so it goes now."""
    page.is_set_aside = True
    if page.paper_code:
        # So that scanning it again brings it back.
        page.source = ""
        _changed(db, assignment, db.get_one(PrintedPaper, page.paper_code), actor, "page set aside")
    else:
        page.image = None


def do_without(db: Session, assignment: Assignment, student: Member, number: int, actor: str) -> None:
    """Counts a page that is missing as blank, until it is scanned after all."""
    printed = (paper := paper_of(db, assignment, student)).printed
    _check_number(printed, number)
    if number in paper.missing:
        readings = {column: {"text": ""} for column in areas_on(printed.layout, number)}
        page = ScannedPage(
            assignment_id=assignment.id, source="", origin="no file", actor=actor, readings=readings
        )
        page.paper_code, page.number, page.fault = printed.code, number, Fault.LOST
        join_batch(db, assignment, page, actor)
        db.add(page)
        _changed(db, assignment, printed, actor, "page counted as blank")


def printed_for(db: Session, assignment: Assignment, student: Member | None, spare: str) -> PrintedPaper:
    """The paper that has other pages scanned, or else the last that was printed."""
    scanned = stack.counting(stack.papers(db, assignment, [student.id])) if student else []
    whose = {"member_id": student.id} if student else {"spare": spare}
    printed = select(PrintedPaper).filter_by(assignment_id=assignment.id, is_rehearsal=False, **whose)
    if not (
        found := scanned[0].printed
        if scanned
        else db.scalar(printed.order_by(PrintedPaper.printed_at.desc()))
    ):
        raise NotFound("paper: no paper has been printed for them")
    return found


def picture(page: ScannedPage | None, area: Mapping[str, Any] | None = None) -> File:
    """The whole page or, if it was straightened, only that area of it."""
    from PIL import Image

    if not (page and page.image):
        raise NotFound("there is no picture of this")
    if not area or page.fault:
        return File("page.jpg", "image/jpeg", page.image)
    _, left, top = area["place"]
    corners = left - AROUND, top - AROUND, left + WIDTH + AROUND, top + area["height"] + AROUND
    left, top, right, bottom = (round(length * PIXELS) for length in corners)
    Image.open(io.BytesIO(page.image)).crop((left, top, right, bottom)).save(
        saved := io.BytesIO(), "JPEG", quality=85
    )
    return File("answer.jpg", "image/jpeg", saved.getvalue())


def _check_number(printed: PrintedPaper, number: int) -> None:
    if not 1 <= number <= printed.layout["pages"]:
        raise Refusal(f"number: that paper has pages 1 to {printed.layout['pages']}")


def _changed(db: Session, assignment: Assignment, printed: PrintedPaper, actor: str, what: str) -> None:
    db.flush()
    if member_id := printed.member_id or Spares(db, assignment).holders.get(printed.spare or ""):
        entering.enter(db, assignments.lock(db, assignment.id, shared=True), member_id)
        courses.record(db, assignment.course, actor, what, member=member_id)
