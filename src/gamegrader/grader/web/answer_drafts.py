"""Saving what is typed or attached, and putting it back in the form. `drafts.js` is the other half."""

import re
from collections.abc import Collection, Mapping, Sequence

from apiflask import APIBlueprint
from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments.snapshots import QuestionSnapshot
from gamegrader.grader.courses.service import FROZEN
from gamegrader.grader.db.models import STUDENTS
from gamegrader.grader.files import service as files
from gamegrader.grader.grading import timing
from gamegrader.grader.http.context import received_at, site
from gamegrader.grader.submissions import collecting, drafts, issued
from gamegrader.grader.submissions.drafts import Owner, Writer
from gamegrader.grader.submissions.merging import Seen
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.support.problem_types import check_part_names
from gamegrader.grader.web.access import QUESTION, page
from gamegrader.grader.web.answer_input import answers_typed
from gamegrader.grader.web.forms import row_id, show, typed

blueprint = APIBlueprint("drafting", __name__, enable_openapi=False)

PATH = re.compile(r"/courses/[^/]+/assignments/[^/]+/questions/[^/]+/draft")
TIMED = "timed=true"
"""The query of a draft that a busy server must not put off."""
LONGEST_PAGE_ID = 40


@page(blueprint, "POST", f"{QUESTION}/draft", STUDENTS)
def save_text(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    owner, asked, timed_id = _find(who, slug, question)
    return save_typed(owner, asked.part_points, timed_id)


@page(blueprint, "POST", f"{QUESTION}/draft/files/<part>", STUDENTS)
def save_files(who: Caller, slug: str, question: str, part: str) -> ResponseReturnValue:
    owner, asked, timed_id = _find(who, slug, question)
    if part not in asked.rubrics:
        raise Refusal("this part takes no files")
    uploads = [upload.read() for upload in request.files.getlist("file")]
    with site().write() as db:
        collecting.expect_drafts(db, timed_id, owner.member_id)
        added = [files.upload(db, who.course, who.student(db), data).digest for data in uploads]
        kept = drafts.change_files(db, owner, part, added, request.form.getlist("remove"))
    return show("student/draft-files.html", part=part, digests=kept)


def save_typed(owner: Owner, parts: Collection[str], timed_id: int | None = None) -> ResponseReturnValue:
    """A blank ends a part's draft. The reply has the other device's text for each part that was not saved."""
    check_part_names(texts := answers_typed(request), list(parts), "the question")
    writer = _writer()
    # In a timed assignment a draft may be all that is handed in, so it must outlast a power cut.
    with site().write(repeatable=not timed_id) as db:
        collecting.expect_drafts(db, timed_id, owner.member_id)
        theirs = drafts.save(db, owner, writer, {p: None if is_blank(t) else t for p, t in texts.items()})
    return {part: {"text": draft.text, "version": draft.version} for part, draft in theirs.items()}


def end_submitted(
    db: Session, owner: Owner, parts: Collection[str], attached: Mapping[str, Sequence[str]]
) -> None:
    """Ends the drafts that the submitted form wrote or showed. It writes nothing if there were none."""
    writer = _writer()
    drafts.save(db, owner, writer, dict.fromkeys(part for part in parts if writer.seen.get(part)))
    for part, digests in attached.items():
        drafts.change_files(db, owner, part, removed=digests)


def _find(who: Caller, slug: str, question: str) -> tuple[Owner, QuestionSnapshot, int | None]:
    """Whose draft it is, its question, and the assignment's id if its drafts will be collected."""
    with site().glance() as db:
        student = who.student(db)
        theirs = issued.find(db, who.course, slug, student.id)
    theirs.check_may_see_questions(student)
    assignment, own = theirs.assignment, theirs.student_policy(student)
    if assignment.is_frozen:
        raise Conflict(FROZEN)
    asked = theirs.find_question(question)
    if own.time_limit and timing.is_past(own.closes, received_at()):
        raise Conflict("your time has run out")
    return Owner(student.id, drafts.of_question(asked.id)), asked, assignment.id if own.time_limit else None


def _writer() -> Writer:
    seen = {
        name.removeprefix("seen."): text for name, text in request.form.items() if name.startswith("seen.")
    }
    serial, based_on = request.form.get("serial", 0, type=row_id), Seen.read(typed("based_on"))
    return Writer(typed("page")[:LONGEST_PAGE_ID], serial, str(based_on or ""), seen)
