"""Building an assignment from the gallery. The forms read and write its TOML."""

from typing import Any

import tomlkit
from apiflask import APIBlueprint
from flask import flash, render_template, request
from flask.typing import ResponseReturnValue
from tomlkit import TOMLDocument

from gamegrader.generators import registry
from gamegrader.grader import lines
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments import drafts, publishing
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file_format import AssignmentKeys, QuestionKeys
from gamegrader.grader.assignments.models import Draft
from gamegrader.grader.courses.models import INSTRUCTORS
from gamegrader.grader.current import site
from gamegrader.grader.errors import NotFound
from gamegrader.grader.files import service as files
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.serving import attachment
from gamegrader.grader.jobs.queue import enqueue
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import go, is_posted, kept, row_id, show, typed, uploaded
from gamegrader.grader.web.gallery import cards

blueprint = APIBlueprint("builder", __name__, enable_openapi=False)

DRAFT = f"{COURSE}/drafts/<int:draft_id>"
SAMPLE_STUDENT = "1234567"
_STEPS = {"up": -1, "down": 1, "remove": None}


@page(blueprint, "GET POST", f"{COURSE}/gallery", INSTRUCTORS)
def gallery(who: Caller) -> ResponseReturnValue:
    """Choosing a type adds a question to a draft, or starts one. So does a file or an assignment."""
    draft_id = request.args.get("draft", type=row_id)
    if is_posted():
        with kept("file" if is_posted("file") else ""), site().write() as db:
            draft = drafts.find(db, who.course, draft_id) if draft_id else None
            if is_posted("file") or typed("edit"):
                source = (
                    uploaded()
                    if is_posted("file")
                    else assignments.find(db, who.course, typed("edit")).source.encode()
                )
                return go(".draft", draft_id=drafts.save(db, who.course, None, source).id)
            document = drafts.document_of(draft) if draft else drafts.blank(db, who.course)
            place = drafts.add_question(document, typed("problem"))
            draft = drafts.save(db, who.course, draft, tomlkit.dumps(document).encode())
            return go(".question", draft_id=draft.id, place=place)
    return show("builder/gallery.html", families=cards(only_generated=False), draft_id=draft_id)


@page(blueprint, "GET POST", DRAFT, INSTRUCTORS)
def draft(who: Caller, draft_id: int) -> ResponseReturnValue:
    stored, document = _open(who, draft_id)
    settings, questions = (
        fields.of(AssignmentKeys, document, without=["question"]),
        fields.plain(drafts.questions(document)),
    )
    if is_posted():
        with kept():
            step, _, place = typed("form").partition(" ")
            if step in _STEPS and place.isdecimal() and int(place) < len(questions):
                drafts.rearrange(document, int(place), _STEPS[step])
            drafts.update(document, dict(fields.changes(settings)))
            source = _save(who, draft_id, tomlkit.dumps(document))
            return _start_job(who, draft_id, source) if step in ("fairness", "publish") else _saved(draft_id)
    return show("builder/draft.html", draft=stored, settings=settings, questions=questions)


@page(blueprint, "GET POST", f"{DRAFT}/toml", INSTRUCTORS)
def toml(who: Caller, draft_id: int) -> ResponseReturnValue:
    stored, document = _open(who, draft_id)
    if "download" in request.args:
        return attachment(File(f"{document['slug']}.toml", "application/toml", stored.source.encode()))
    with kept("source"):
        if is_posted("delete"):
            with site().write() as db:
                db.delete(drafts.find(db, who.course, draft_id))
            flash("The draft is deleted. Nothing that is published has changed.")
            return go("course.front")
        if is_posted():
            _save(who, draft_id, request.form.get("source", ""))
            return _saved(draft_id)
    return show("builder/toml.html", draft=stored)


@page(blueprint, "GET POST", f"{DRAFT}/questions/<int:place>", INSTRUCTORS)
def question(who: Caller, draft_id: int, place: int) -> ResponseReturnValue:
    stored, document = _open(who, draft_id)
    if place >= len(drafts.questions(document)):
        raise NotFound("the draft has no such question")
    keys = drafts.questions(document)[place]
    kind = lines.problem_type(str(keys["problem"]))
    table = "options" if registry.generates(kind) and "instance" not in keys else "instance"
    own = fields.of(kind.Options if table == "options" else kind, keys.get(table, {}), f"{table}.")
    common, job = fields.of(QuestionKeys, keys, without=["problem", table]), None
    if is_posted():
        with kept(prefix=f"question[{place + 1}]."):
            drafts.update(keys, dict(fields.changes(common)))
            _update_table(keys, table, dict(fields.changes(own)))
            if is_posted("save"):
                _save(who, draft_id, tomlkit.dumps(document))
                return _saved(draft_id)
            with site().write() as db:
                source = publishing.read_for(db, who.course, tomlkit.dumps(document).encode()).source
                asked = {
                    "source": source,
                    "place": place,
                    "student": typed("student")[:200] or SAMPLE_STUDENT,
                }
                job = enqueue(db, who.course.id, "preview", "preview", asked | {"course": who.course.id})
            if "HX-Request" not in request.headers:
                flash("The preview opens in its own page. Go back to save the question.")
                return go("job.follow", job_id=job.id)
    if "HX-Request" in request.headers:
        return render_template("builder/previewing.html", job=job, form=[*own, *common])
    return show("builder/question.html", draft=stored, kind=registry.describe(kind), own=own, common=common)


@page(blueprint, "GET POST", f"{COURSE}/files", INSTRUCTORS)
def course_files(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with kept("file"), site().write() as db:
            data = uploaded()
            stored = files.add(db, who.course, who.name, request.files["file"].filename or "", data)
            flash(f"Stored {stored.name}.")
            return go(".course_files")
    with site().read() as db:
        return show("builder/files.html", files=files.named(db, who.course).values())


def _open(who: Caller, draft_id: int) -> tuple[Draft, TOMLDocument]:
    with site().read() as db:
        stored = drafts.find(db, who.course, draft_id)
    return stored, drafts.document_of(stored)


def _save(who: Caller, draft_id: int, source: str) -> str:
    with site().write() as db:
        return drafts.save(db, who.course, drafts.find(db, who.course, draft_id), source.encode()).source


def _saved(draft_id: int) -> ResponseReturnValue:
    flash("The draft is saved. Students see nothing until you publish it.")
    return go(".draft", draft_id=draft_id)


def _update_table(keys: Any, name: str, changes: dict[str, Any]) -> None:
    if changes:
        drafts.update(keys.setdefault(name, tomlkit.inline_table() if name == "options" else {}), changes)
        if not keys[name]:
            del keys[name]


def _start_job(who: Caller, draft_id: int, source: str) -> ResponseReturnValue:
    with site().write() as db:
        if is_posted("fairness"):
            job = enqueue(
                db, who.course.id, "fairness", "fairness", {"source": source, "course": who.course.id}
            )
        else:
            file = publishing.read_for(db, who.course, source.encode())
            job = publishing.request(db, who.course, who.name, file, dry_run=True)
    return go("job.follow", job_id=job.id, draft=draft_id)
