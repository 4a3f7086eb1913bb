"""Building an assignment from the gallery, and mending a published one. The forms read and write its TOML."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tomlkit
from apiflask import APIBlueprint
from flask import Response, flash, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import ImmutableMultiDict

from gamegrader.generators import registry
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file import toml_edits
from gamegrader.grader.assignments.file.format import AssignmentKeys, QuestionKeys
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.authoring.operations import preview_question
from gamegrader.grader.builder import drafts
from gamegrader.grader.builder.drafts import SavedElsewhere
from gamegrader.grader.db.models import INSTRUCTORS, Draft
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.operations import add_file, list_files
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import attachment
from gamegrader.grader.insight.operations import check_fairness
from gamegrader.grader.publishing import definition, service, source
from gamegrader.grader.publishing.operations import publish
from gamegrader.grader.publishing.stale_copies import StaleCopy
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import (
    is_posted,
    redirect_to,
    row_id,
    show,
    showing_refusals,
    typed,
    uploaded,
)
from gamegrader.grader.web.gallery import cards
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("builder", __name__, enable_openapi=False)

DRAFT = f"{COURSE}/drafts/<int:draft_id>"
_STEPS = {"up": -1, "down": 1, "remove": None}
_HIDDEN = "csrf_token", "opened", "seen", "form"
_CAUSES = {
    **dict.fromkeys((400, 401), "Your session has ended. Sign in again in another tab."),
    **dict.fromkeys((403, 404), "The draft has been deleted, or is no longer yours to edit."),
    **dict.fromkeys(
        (429, 500, 503), "The server could not take it just now. Reload this page to send it again."
    ),
}


@page(blueprint, "GET POST", f"{COURSE}/gallery", INSTRUCTORS)
def gallery(who: Caller) -> ResponseReturnValue:
    """Choosing a type adds a question to a draft, or starts one. So does a file or an assignment."""
    draft_id = request.args.get("draft", type=row_id)
    if is_posted():
        with showing_refusals("file" if is_posted("file") else ""):
            if draft_id:
                _, opened = _open(who, draft_id)
                place = drafts.add_question(document := toml_edits.parse(opened), typed("problem"))
                drafts.save(site(), who.course, draft_id, opened, document.as_string())
                return redirect_to(".question", draft_id=draft_id, place=place)
            new = _new_draft(who)
            with site().write() as db:
                db.add(new)
            return (
                redirect_to(".question", draft_id=new.id, place=0)
                if typed("problem")
                else redirect_to(".draft", draft_id=new.id)
            )
    return show("builder/gallery.html", families=cards(only_generated=False), draft_id=draft_id)


@page(blueprint, "GET POST", DRAFT, INSTRUCTORS)
def draft(who: Caller, draft_id: int) -> ResponseReturnValue:
    """Every button saves the settings first, so that going on to another page loses none."""
    stored, opened = _open(who, draft_id)
    if is_posted():
        with _editing():
            document, (step, _, argument) = toml_edits.parse(opened), typed("form").partition(" ")
            if step in _STEPS and argument.isdecimal() and int(argument) < len(drafts.questions(document)):
                drafts.rearrange(document, int(argument), _STEPS[step])
            toml_edits.update(document, dict(fields.changes(_settings(document))))
            file = _save(who, draft_id, opened, document.as_string())
            # If the next step is refused, the form shows what was saved, which may be more than was typed.
            opened, request.form = file.source, ImmutableMultiDict()
            return _go_on(who, stored, file, step, argument)
    document = toml_edits.parse(opened)
    questions = fields.plain(drafts.questions(document))
    return _form("builder/draft.html", stored, opened, settings=_settings(document), questions=questions)


@page(blueprint, "GET POST", f"{DRAFT}/toml", INSTRUCTORS)
def toml(who: Caller, draft_id: int) -> ResponseReturnValue:
    stored, opened = _open(who, draft_id)
    if "download" in request.args:
        text = source.with_revision(opened, stored.based_on) if stored.base else opened
        return attachment(File(f"{toml_edits.parse(text)['slug']}.toml", source.MEDIA_TYPE, text.encode()))
    with _editing("source"):
        if is_posted("delete"):
            with site().write() as db:
                latest = drafts.find(db, who.course, draft_id, to_change=True)
                if latest.source != opened and typed("seen") != drafts.version(latest.source):
                    raise SavedElsewhere(opened, latest)
                db.delete(latest)
            flash("The draft is deleted. Nothing that is published has changed.")
            return redirect_to("course.front")
        if is_posted():
            _save(who, draft_id, opened, request.form.get("source", "").replace("\r\n", "\n"))
            return _saved(draft_id)
    return _form("builder/toml.html", stored, opened)


@page(blueprint, "GET POST", f"{DRAFT}/questions/<int:place>", INSTRUCTORS)
def question(who: Caller, draft_id: int, place: int) -> ResponseReturnValue:
    stored, opened = _open(who, draft_id)
    document = toml_edits.parse(opened)
    if place >= len(drafts.questions(document)):
        raise NotFound("the draft has no such question")
    keys = drafts.questions(document)[place]
    kind = problem_type(str(keys["problem"]))
    table = "options" if registry.generates(kind) and "instance" not in keys else "instance"
    type_fields = fields.of(kind.Options if table == "options" else kind, keys.get(table, {}), f"{table}.")
    common, job = fields.of(QuestionKeys, keys, without=["problem", table]), None
    if is_posted():
        with _editing(prefix=f"question[{place + 1}]."):
            toml_edits.update(keys, dict(fields.changes(common)))
            _update_table(keys, table, dict(fields.changes(type_fields)))
            if is_posted("save"):
                _save(who, draft_id, opened, document.as_string())
                return _saved(draft_id)
            data = document.as_string().encode()
            job = run(preview_question, who, data=data, place=place, student=typed("student"))
    if "HX-Request" in request.headers:
        return render_template("builder/previewing.html", job=job, form=[*type_fields, *common])
    about = registry.describe(kind)
    return _form(
        "builder/question.html", stored, opened, kind=about, type_fields=type_fields, common=common, job=job
    )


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
    """With its session ended or its draft deleted, a form cannot be shown again, but its text can."""
    is_error_page = (
        response.status_code in _CAUSES and "status" not in g and "HX-Request" not in request.headers
    )
    if is_error_page and "opened" in request.form:
        boxes = [(name, text) for name, text in request.form.items() if name not in _HIDDEN and text.strip()]
        response.set_data(
            render_template("builder/unsaved.html", cause=_CAUSES[response.status_code], boxes=boxes)
        )
    return response


def _new_draft(who: Caller) -> Draft:
    if is_posted("file"):
        return drafts.of_file(who.course, _read(who, uploaded()))
    with site().read() as db:
        if typed("edit"):
            return drafts.of_published(db, assignments.find(db, who.course, typed("edit")))
        document = drafts.blank(db, who.course)
    drafts.add_question(document, typed("problem"))
    new = drafts.of_file(who.course, _read(who, document.as_string().encode()))
    new.based_on = definition.UNPUBLISHED
    return new


def _open(who: Caller, draft_id: int) -> tuple[Draft, str]:
    """The draft, and its source as the posted form showed it."""
    with site().read() as db:
        stored = drafts.find(db, who.course, draft_id)
    return stored, drafts.as_opened(stored, typed("opened"))


def _settings(document: tomlkit.TOMLDocument) -> list[fields.Field]:
    return fields.of(AssignmentKeys, document, without=["question", "based_on"])


def _form(template: str, stored: Draft, opened: str, **context: Any) -> ResponseReturnValue:
    return show(template, draft=stored, opened=drafts.version(opened), **context)


@contextmanager
def _editing(usual: str = "", prefix: str = "") -> Iterator[None]:
    """As `showing_refusals`, and an edit from a stale copy is shown again with the difference."""
    with showing_refusals(usual, prefix):
        try:
            yield
        except SavedElsewhere as refusal:
            g.status, g.saved_elsewhere = refusal.status, refusal
        except StaleCopy as refusal:
            g.status, g.stale = refusal.status, refusal


def _read(who: Caller, data: bytes) -> AssignmentFile:
    with site().read() as db:
        return service.read_for(db, who.course, data)


def _save(who: Caller, draft_id: int, opened: str, edited: str) -> AssignmentFile:
    return drafts.save(site(), who.course, draft_id, opened, edited, typed("seen"))


def _saved(draft_id: int) -> ResponseReturnValue:
    flash("The draft is saved. Students see nothing until you publish it.")
    return redirect_to(".draft", draft_id=draft_id)


def _update_table(keys: Any, name: str, changes: dict[str, Any]) -> None:
    if changes:
        toml_edits.update(keys.setdefault(name, tomlkit.inline_table() if name == "options" else {}), changes)
        if not keys[name]:
            del keys[name]


def _go_on(who: Caller, stored: Draft, file: AssignmentFile, step: str, argument: str) -> ResponseReturnValue:
    """Does what the button that saved the draft is for."""
    places = {columns["slug"]: columns["position"] for columns in file.questions}
    match step:
        case "question" if argument in places:
            return redirect_to(".question", draft_id=stored.id, place=places[argument])
        case "add":
            return redirect_to(".gallery", draft=stored.id)
        case "toml":
            return redirect_to(".toml", draft_id=stored.id)
        case "catch-up":
            drafts.catch_up(site(), who.course, stored.id, argument)
            flash("The draft is up to date. Preview publishing to see what it now changes.")
            return redirect_to(".draft", draft_id=stored.id)
        case "fairness":
            job = run(check_fairness, who, data=file.source.encode())
        case "publish":
            origin = {"based_on": stored.based_on, "draft_id": stored.id}
            job = run(publish, who, data=file.source.encode(), dry_run=True, **origin)
        case _:
            return _saved(stored.id)
    return redirect_to("job.follow", job_id=job.id, draft=stored.id)
