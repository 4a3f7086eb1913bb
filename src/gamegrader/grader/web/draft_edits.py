"""Saving a draft as it is typed. Its page sends the values that it had and those that it has."""

from typing import Any

from apiflask import APIBlueprint
from flask import url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments.file.reader import LARGEST_ASSIGNMENT
from gamegrader.grader.assignments.file.toml_rewriting import Values, rewrite
from gamegrader.grader.builder import changes, documents, drafts, faults, starting
from gamegrader.grader.builder.drafts import SavedElsewhere
from gamegrader.grader.db.models import INSTRUCTORS, Draft
from gamegrader.grader.http.context import site
from gamegrader.grader.publishing import definition, service
from gamegrader.grader.support.errors import TooLarge
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.builder import DRAFT
from gamegrader.grader.web.script_calls import Document, faults_for_browser, posted, table_of

blueprint = APIBlueprint("editing", __name__, enable_openapi=False)


class Edit(BaseModel):
    """In `before` and `after`, a question that has not changed is only its id."""

    version: str
    before: Document
    after: Document
    seen: str = ""
    """The version whose clashes the person has been shown."""
    keeps_mine: bool = True
    add: str = ""
    """The type of a question to add. Its id is made here, so that two tabs cannot make the same one."""
    copy_of: str = ""


class CatchUp(BaseModel):
    revision: str


class Restoration(BaseModel):
    document: Document


@page(blueprint, "POST", f"{DRAFT}/edits", INSTRUCTORS)
def save(who: Caller, draft_id: int) -> ResponseReturnValue:
    edit, added = posted(Edit), ""

    def edited(db: Session, stored: Draft) -> dict[str, Any]:
        nonlocal added
        document = drafts.merged(stored, edit.before, edit.after, edit.seen, edit.keeps_mine)
        if edit.add:
            document, added = starting.with_question(db, who.course, document, edit.add, edit.copy_of)
        if document == documents.read(stored.source):
            return {}
        if len((text := rewrite(stored.source, document)).encode()) > LARGEST_ASSIGNMENT:
            raise TooLarge(f"an assignment may have {LARGEST_ASSIGNMENT >> 20} MB at most")
        return {"source": text}

    try:
        saved, found = drafts.change(site(), who.course, draft_id, edited)
    except SavedElsewhere as refusal:
        clashes = changes.of_clashes(edit.after, refusal.document, refusal.clashes, who.course.timezone)
        return {"seen": refusal.version, "table": table_of(clashes, "Theirs", "Yours")}, refusal.status
    is_merged = found != edit.version
    return _answer(who, saved, with_document=is_merged or bool(added)) | {
        "isMerged": is_merged,
        "added": added,
    }


@page(blueprint, "POST", f"{DRAFT}/update", INSTRUCTORS)
def catch_up(who: Caller, draft_id: int) -> ResponseReturnValue:
    """The page's next save brings it the result, as it would a colleague's edit."""
    seen = posted(CatchUp).revision
    drafts.change(
        site(), who.course, draft_id, lambda db, stored: drafts.caught_up(db, who.course, stored, seen)
    )
    return {}


@page(blueprint, "POST", f"{COURSE}/drafts", INSTRUCTORS)
def restore(who: Caller) -> ResponseReturnValue:
    """Gives a page whose draft was published or deleted another, in which to save what it holds."""
    document = posted(Restoration).document
    with site().read() as db:
        published = drafts.published_as(db, who.course, document.get("slug"))
        new = (
            drafts.of_edits(db, published, document)
            if published
            else drafts.of_document(who.course, document)
        )
    with site().write() as db:
        kept = drafts.keep(db, who.course, new)
    return {"address": url_for("builder.draft", draft_id=kept.id)}


def _answer(who: Caller, saved: Draft, with_document: bool) -> dict[str, Any]:
    document = documents.read(saved.source)
    with site().read() as db:
        standing = faults.of_draft(db, who.course, saved, who.name)
        published = None if saved.based_on == definition.UNPUBLISHED else _published(db, who, document)
    stale = {
        "revision": standing.newer_revision,
        "table": table_of(standing.would_change, "Published", "This draft"),
    }
    return {
        "version": drafts.version(saved.source),
        "document": documents.to_browser(document) if with_document else None,
        "faults": faults_for_browser(document, standing.faults),
        "stale": stale if standing.newer_revision else None,
        "published": published,
    }


def _published(db: Session, who: Caller, document: Values) -> dict[str, Any] | None:
    """The assignment that the draft would replace, and its questions that students have."""
    if not (assignment := drafts.published_as(db, who.course, document.get("slug"))):
        return None
    issued = {
        question.slug: {
            "key": url_for("keys.correct", slug=assignment.slug, question=question.slug),
            "content": url_for("keys.reissue", slug=assignment.slug, question=question.slug),
            "hasReasoning": question.explain_points is not None,
        }
        for question in assignment.questions
    }
    return {"issued": issued if service.Basis.of(db, assignment).is_in_use else {}}
