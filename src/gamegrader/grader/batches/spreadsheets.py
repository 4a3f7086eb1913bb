"""Tables for staff to fill in: the template, and the rows of a batch that must be sent again."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.generators.documents import parse_markdown, to_text
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import service
from gamegrader.grader.batches.columns import BY_HAND, WHY_REFUSED
from gamegrader.grader.batches.entries import ALREADY_ENTERED
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Batch, BatchRow, RowStatus
from gamegrader.grader.files.downloads import File
from gamegrader.grader.grading.points import show
from gamegrader.grader.paper.spares import Spares
from gamegrader.grader.support import tables
from gamegrader.grader.support.tables import workbooks

_SENT_AGAIN = "graded, but sent again with this student's refused row, so that the best still counts"


def template(
    db: Session, assignment: Assignment, section: str | None = None, as_workbook: bool = True
) -> File:
    """An empty answers file, in the order in which papers are printed. A hand-marked part takes points."""
    notes = {"spare": "The code of the spare paper, if the student wrote on one."}
    notes = notes if Spares(db, assignment).by_code else {}
    for question in (each for each in assignment.questions if not each.mastery):
        problem = assignments.sample_problem(db, question)
        for part, worth in question.part_points.items():
            column, title = f"{question.slug}.{part}", question.heading_of(part)
            if part in question.rubrics:
                notes[column + BY_HAND] = f"{title}.\n\nThe mark, from 0 to {show(worth)}."
            elif problem:
                asked = to_text(parse_markdown(question.prompt_of(problem, part)))
                form = problem.ask(part).notation.form
                how = f"Type what the student wrote: {form}."
                notes[column] = f"{title}.\n\n{how}\n\nOne student was asked: {asked}"
            else:
                notes[column] = f"{title}.\n\nType what the student wrote."
    students = courses.in_paper_order(db, assignment.course, section)
    rows = [[m.student_id, m.name, m.section, *[""] * len(notes)] for m in students]
    table = [["student_id", "name", "section", *notes], *rows]
    return _file(f"{assignment.slug}-answers", table, as_workbook, notes)


def refused_rows(db: Session, batch: Batch, as_workbook: bool) -> File:
    """The refused rows as they were typed, after a column that says why and that the reader ignores."""
    refused = select(BatchRow.member_id).filter_by(batch_id=batch.id, status=RowStatus.REFUSED)
    counts = BatchRow.status.in_((RowStatus.QUEUED, RowStatus.GRADED)) | (BatchRow.reason == ALREADY_ENTERED)
    is_beside = counts & BatchRow.member_id.in_(refused)
    rows = db.scalars(service.rows_of(batch.id).where((BatchRow.status == RowStatus.REFUSED) | is_beside))
    skipped = int(batch.header[:1] == [WHY_REFUSED])
    table = [[WHY_REFUSED, *batch.header[skipped:]], *([_why(row), *row.typed[skipped:]] for row in rows)]
    return _file(f"batch-{batch.id}-refused", table, as_workbook, {})


def _file(stem: str, table: list[list[str]], as_workbook: bool, notes: dict[str, str]) -> File:
    if as_workbook:
        return File(f"{stem}.xlsx", workbooks.MEDIA_TYPE, workbooks.write(table, notes, all_text=True))
    return File.csv(stem, tables.write(table))


def _why(row: BatchRow) -> str:
    return row.reason if row.reason and row.status == RowStatus.REFUSED else _SENT_AGAIN
