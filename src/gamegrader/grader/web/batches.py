"""Answers from a file: upload, map its columns, read the dry run, and apply it."""

from contextlib import suppress

from apiflask import APIBlueprint
from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select

from gamegrader.generators.problem import in_words
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import columns, receiving, results, service, spreadsheets, suggesting
from gamegrader.grader.courses.headings import IDENTIFIERS
from gamegrader.grader.db.models import FILE, STAFF, Assignment, Batch, BatchRow, Member, RowStatus
from gamegrader.grader.gradebook import loading
from gamegrader.grader.grading import rules
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import (
    held_upload,
    is_posted,
    redirect_to,
    row_id,
    show,
    showing_refusals,
    typed,
)
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("entering", __name__, enable_openapi=False)

_MEANINGS = {
    tables.IGNORED: "Nothing: leave it out",
    **{name: in_words(name) for name in IDENTIFIERS},
    "submitted_at": "When it was handed in",
}


@page(blueprint, "GET POST", f"{ASSIGNMENT}/batches", STAFF)
def upload(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        entered = db.scalars(
            select(Batch)
            .filter_by(assignment_id=assignment.id, dry_run=False, source=FILE)
            .order_by(Batch.id.desc())
        ).all()
        voided = rules.voided(loading.rulings(db, assignment.id))
    if is_posted():
        with showing_refusals("file"):
            held, data = held_upload(who)
            settings = [*filter(str.strip, typed("map").splitlines()), *request.form.getlist("column")]
            try:
                with site().read() as db:
                    assignment = assignments.find(db, who.course, slug)
                    table = suggesting.columns_of(db, assignment, data, tables.mapping_of(settings))
            except suggesting.UnconfirmedMapping as refusal:
                targets = _MEANINGS | _titles(assignment)
                return show(
                    "staff/mapping.html", assignment=assignment, held=held, refusal=refusal, targets=targets
                )
            revert = is_posted("revert") or bool(typed("revert"))
            trial = receiving.Upload(assignment.id, who.name, table, dry_run=True, revert=revert)
            if is_posted("apply"):
                real = trial._replace(dry_run=False, based_on=request.form.get("based_on", type=row_id))
                with suppress(receiving.StalePreview):  # The new dry run says so, and links to the old.
                    return redirect_to(
                        ".batch", batch_id=receiving.receive(site(), real, receiving.StagedBatch.commit).id
                    )
            batch_id = receiving.receive(site(), trial, receiving.StagedBatch.commit).id
            before = typed("based_on") if is_posted("apply") else None
            return redirect_to(
                ".batch", batch_id=batch_id, held=held, column=settings, revert=revert or None, before=before
            )
    return show("staff/upload.html", assignment=assignment, entered=entered, voided=voided)


@page(blueprint, "GET", f"{ASSIGNMENT}/batches/<int:batch_id>", STAFF)
def batch(who: Caller, slug: str, batch_id: int) -> ResponseReturnValue:
    with site().read() as db:
        stored = service.find(db, who.course, batch_id)
        if stored.assignment.slug != slug:
            raise NotFound(f"there is no batch {batch_id}")
        if stored.source != FILE:
            return redirect_to("scans.listed")
        if "refused" in request.args:
            return attachment(spreadsheets.refused_rows(db, stored, as_workbook=True))
        summary = service.summary(db, stored)
        paged = Paged.of(summary.progress.total)
        refused_first = (
            service.rows_of(batch_id)
            .order_by(None)
            .order_by(BatchRow.status != RowStatus.REFUSED, BatchRow.lowers_grade.is_not(True), BatchRow.line)
        )
        shown = refused_first.slice(paged.rows.start, paged.rows.stop)
        rows = db.scalars(shown).all() if summary.status == "done" else []
        falling = select(func.count(BatchRow.member_id.distinct())).filter_by(
            batch_id=batch_id, lowers_grade=True
        )
        people = db.scalars(select(Member).where(Member.id.in_({row.member_id for row in rows})))
        names = {member.id: member.name for member in people}
        return show(
            "staff/batch.html",
            falling=db.scalar(falling),
            names=[names.get(row.member_id or 0, "") for row in rows],
            titles=_titles(stored.assignment),
            assignment=stored.assignment,
            batch=summary,
            paged=paged,
            rows=list(results.of_rows(db, stored, rows)),
            would_revert=stored.dry_run and bool(rows) and service.has_reverts(db, stored),
        )


def _titles(assignment: Assignment) -> dict[str, str]:
    """What each column of answers holds, in words."""
    titles = {}
    for question in assignment.questions:
        for part in question.part_points:
            titles[f"{question.slug}.{part}"] = question.heading_of(part)
            titles[f"{question.slug}.{part}{columns.BY_HAND}"] = f"{question.heading_of(part)} (points)"
        titles[question.slug] = f"{question.heading} (all of it)"
    return titles
