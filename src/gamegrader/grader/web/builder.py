"""The pages for building an assignment from the gallery, and for editing a published one."""

from http import HTTPStatus
from typing import Any

from apiflask import APIBlueprint
from flask import Response, flash, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.assignments.file.toml_rewriting import rewrite
from gamegrader.grader.banks.importing.report import Report
from gamegrader.grader.builder import changes, documents, drafts, starting, wording
from gamegrader.grader.builder.drafts import SavedElsewhere
from gamegrader.grader.db.models import INSTRUCTORS, Draft
from gamegrader.grader.files import service as files
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.operations import add_file, list_files
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight.operations import check_fairness
from gamegrader.grader.publishing import definition, service, source
from gamegrader.grader.publishing.operations import publish
from gamegrader.grader.publishing.stale_copies import StaleCopy
from gamegrader.grader.support.errors import Conflict, Refusal
from gamegrader.grader.web import previews
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed, uploaded
from gamegrader.grader.web.gallery import cards
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.script_calls import for_script, table_of

blueprint = APIBlueprint("builder", __name__, enable_openapi=False)

DRAFT = f"{COURSE}/drafts/<int:draft_id>"
_CAUSES = {
    **dict.fromkeys((400, 401), "Your session has ended. Sign in again in another tab."),
    **dict.fromkeys((403, 404), "The draft has been published or deleted, or is no longer yours to edit."),
    **dict.fromkeys(
        (429, 500, 503), "The server could not take it just now. Reload this page to send it again."
    ),
}


@page(blueprint, "GET POST", f"{COURSE}/gallery", INSTRUCTORS)
def gallery(who: Caller) -> ResponseReturnValue:
    """A draft starts from a type, a file, a question bank or a published assignment."""
    if is_posted():
        with showing_refusals("file" if is_posted("file") else ""):
            data = uploaded() if is_posted("file") else None
            if data is not None and (imported := _import_bank(who, data)):
                return imported
            new = _new_draft(who) if data is None else drafts.of_file(who.course, _read(who, data))
            with site().write() as db:
                kept = drafts.keep(db, who.course, new)
            if is_posted("file") and kept.source != new.source:
                raise Conflict(
                    f"“{kept.title}” already has a draft with changes; publish or delete that first"
                )
            first = f"q-{documents.read(kept.source)['question'][0]['id']}" if typed("problem") else None
            return redirect_to(".draft", draft_id=kept.id, _anchor=first)
    return show("builder/gallery.html", families=cards(only_generated=False))


@page(blueprint, "GET POST", DRAFT, INSTRUCTORS)
def draft(who: Caller, draft_id: int) -> ResponseReturnValue:
    """Its script saves the edits: see `draft_edits`. What is posted here acts on the draft as saved."""
    if is_posted("delete"):
        return _delete(who, draft_id)
    with site().read() as db:
        stored = drafts.find(db, who.course, draft_id)
        about = (
            None if is_posted() else for_script(previews.for_forms(db, who.course), _about(db, who, stored))
        )
    if is_posted():
        return _review(who, stored)
    if (report := Report.heading(stored.source)) and "imported" in request.args:
        return show("builder/imported.html", draft=stored, report=report)
    families = cards(only_generated=False)
    return show("builder/draft.html", draft=stored, about=about, families=families, report=report)


@page(blueprint, "GET POST", f"{DRAFT}/toml", INSTRUCTORS)
def toml(who: Caller, draft_id: int) -> ResponseReturnValue:
    with site().read() as db:
        stored = drafts.find(db, who.course, draft_id)
    if "download" in request.args:
        text = source.with_revision(stored.source, stored.based_on) if stored.base else stored.source
        name = drafts.slug_of(stored)
        return attachment(
            File(f"{name if name.isprintable() and name else 'draft'}.toml", source.MEDIA_TYPE, text.encode())
        )
    opened, clash = request.form.get("opened", stored.source).replace("\r\n", "\n"), {}
    if is_posted():
        with showing_refusals("source"):
            file = _read(who, request.form.get("source", "").replace("\r\n", "\n").encode())
            try:
                drafts.change(
                    site(), who.course, draft_id, lambda _, latest: _with_file(latest, opened, file)
                )
                return redirect_to(".draft", draft_id=draft_id)
            except SavedElsewhere as refusal:
                found = changes.of_clashes(
                    documents.read(file.source), refusal.document, refusal.clashes, who.course.timezone
                )
                g.status, clash = (
                    refusal.status,
                    {"seen": refusal.version, "table": table_of(found, "Theirs", "Yours")},
                )
    return show("builder/toml.html", draft=stored, opened=opened, clash=clash)


@page(blueprint, "GET POST", f"{COURSE}/files", add_file.roles)
def course_files(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with showing_refusals("file"):
            stored = run(add_file, who, data=uploaded(), name=request.files["file"].filename)
            flash(f"Stored {stored.name}.")
            return redirect_to(".course_files")
    return show("builder/files.html", files=run(list_files, who))


@blueprint.after_request
def give_back_typing(response: Response) -> Response:
    """With its session ended or its draft gone, the file's page cannot be shown again, but its text can."""
    if response.status_code in _CAUSES and "status" not in g and typed("source"):
        response.set_data(render_template("builder/unsaved.html", cause=_CAUSES[response.status_code]))
    return response


def _import_bank(who: Caller, data: bytes) -> ResponseReturnValue | None:
    """None if the file is an assignment file. The draft and its images are stored together or not at all."""
    from gamegrader.grader.banks.importing.service import import_bank, is_assignment_file

    name = request.files["file"].filename or ""
    if is_assignment_file(data, name):
        return None
    if (start := request.form.get("start", type=int) if typed("start") else 1) is None:
        raise Refusal("start: should be a whole number")
    with site().read() as db:
        taken = drafts.taken_slugs(db, who.course)
    imported = import_bank(data, name, start, taken)
    if not imported.source:
        g.status = HTTPStatus.UNPROCESSABLE_ENTITY
        return show("builder/imported.html", report=imported.report, draft=None)
    with site().write() as db:
        kept = drafts.keep(db, who.course, drafts.of_import(who.course, imported.source))
        for stored_as, content in imported.files.items():
            files.add(db, who.course, who.name, stored_as, content)
    return redirect_to(".draft", draft_id=kept.id, imported=1)


def _new_draft(who: Caller) -> Draft:
    with site().read() as db:
        if typed("edit"):
            return drafts.of_published(db, assignments.find(db, who.course, typed("edit")))
        return drafts.of_document(who.course, starting.assignment(db, who.course, typed("problem")))


def _about(db: Session, who: Caller, stored: Draft) -> dict[str, Any]:
    return {
        "document": documents.to_browser(documents.read(stored.source)),
        "version": drafts.version(stored.source),
        "isNew": stored.based_on == definition.UNPUBLISHED,
        "keepsSlug": bool(stored.base),
        "takenSlugs": sorted(drafts.taken_slugs(db, who.course, besides=stored.id)),
        "restore": url_for("editing.restore"),
    }


def _review(who: Caller, stored: Draft) -> ResponseReturnValue:
    data = stored.source.encode()
    try:
        if is_posted("fairness"):
            job = run(check_fairness, who, data=data)
        else:
            job = run(publish, who, data=data, dry_run=True, based_on=stored.based_on, draft_id=stored.id)
        return redirect_to("job.follow", job_id=job.id, draft=stored.id)
    except StaleCopy:
        flash("This draft is out of date, so it cannot be published yet.")
    except Refusal as refusal:
        for line in wording.refusal(documents.read(stored.source), str(refusal)):
            flash(line)
    return redirect_to(".draft", draft_id=stored.id)


def _delete(who: Caller, draft_id: int) -> ResponseReturnValue:
    with site().write() as db:
        latest = drafts.find(db, who.course, draft_id, to_change=True)
        if typed("version") not in ("", drafts.version(latest.source)):
            flash("The draft was not deleted, because it has just been changed elsewhere.")
            return redirect_to(".draft", draft_id=draft_id)
        db.delete(latest)
    flash("The draft is deleted. Nothing that is published has changed.")
    return redirect_to("course.front")


def _read(who: Caller, data: bytes) -> AssignmentFile:
    with site().read() as db:
        return service.read_for(db, who.course, data)


def _with_file(latest: Draft, opened: str, file: AssignmentFile) -> dict[str, Any]:
    """The file's text, with whatever has been saved since its page was opened."""
    if latest.source.replace("\r\n", "\n") == opened:
        return {"source": file.source}
    try:
        base = documents.read(opened)
    except ValueError:
        raise Refusal("this page is out of date; copy your text, and open it again") from None
    return {
        "source": rewrite(
            file.source, drafts.merged(latest, base, documents.read(file.source), typed("seen"))
        )
    }
