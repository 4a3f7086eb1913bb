"""Correcting a question's key, and replacing its content, with the builder's controls."""

from typing import Any

from apiflask import APIBlueprint
from flask import request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import BaseModel, ValidationError
from sqlalchemy.orm import Session

from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments.operations import ADJUST
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.file.toml_rewriting import Values, rewrite
from gamegrader.grader.builder import documents, faults
from gamegrader.grader.builder.faults import Faults
from gamegrader.grader.courses.directory import find_student
from gamegrader.grader.db.models import INSTRUCTORS, Question
from gamegrader.grader.gradebook import loading
from gamegrader.grader.http.context import site
from gamegrader.grader.publishing import definition, source
from gamegrader.grader.submissions.views import file_addresses
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.validation import explain
from gamegrader.grader.web import previews
from gamegrader.grader.web.access import QUESTION, page
from gamegrader.grader.web.forms import is_posted, redirect_to, show
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.script_calls import Table, faults_for_browser, for_script, posted

blueprint = APIBlueprint("keys", __name__, enable_openapi=False)

_CONTENT = "options", "instance", "versions", "difficulty"


class Correction(BaseModel):
    """A question's keys, or a version's fields, as the page first showed them and as they are now."""

    before: Table
    after: Table
    reason: str = ""
    never_lower: bool = False
    is_finished: bool = False
    """Until it is, only its faults are wanted."""


@page(blueprint, "GET POST", f"{QUESTION}/key", INSTRUCTORS)
def correct(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        asked = assignments.find_question(assignment, question)
        versions = definition.content(asked, loading.rulings(db, assignment.id))["versions"] or []
        number, about = _version(db, who, asked), previews.for_forms(db, who.course, asked.problem)
    kind = problem_type(asked.problem)
    if not (kind.key_fields and versions):
        return show("builder/computed-key.html", assignment=assignment, question=asked)
    if is_posted():
        return _correct(who, slug, asked, versions[number], number if versions[1:] else None)
    addresses = file_addresses(assignment)
    statement = [*parse_markdown(asked.prompt), *kind.model_validate(versions[number]).statement()]
    table = {"id": asked.slug, "problem": asked.problem, "instance": versions[number]}
    return show(
        "builder/key.html",
        assignment=assignment,
        question=asked,
        version=number,
        versions=len(versions),
        statement=Markup(to_html(statement, addresses)),
        about=for_script(about, {"document": documents.to_browser({"question": [table]})}),
    )


@page(blueprint, "GET POST", f"{QUESTION}/content", INSTRUCTORS)
def reissue(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        asked = assignments.find_question(assignment, question)
        text, about = source.current(db, assignment), previews.for_forms(db, who.course, asked.problem)
    if asked.same_instance_as:
        return redirect_to(".reissue", question=asked.same_instance_as)
    document = documents.read(text)
    (table,) = (one for one in document["question"] if one["id"] == asked.slug)
    if is_posted():
        return _reissue(who, slug, text, table)
    return show(
        "builder/content.html",
        assignment=assignment,
        question=asked,
        sharing=[other for other in assignment.questions if other.same_instance_as == asked.slug],
        about=for_script(about, {"document": documents.to_browser(document | {"question": [table]})}),
    )


def _version(db: Session, who: Caller, question: Question) -> int:
    """That of the student in the address, or else the one that the address counts from 1."""
    if person := request.args.get("student"):
        student = find_student(db, who.course, person)
        issued = assignments.instances(db, [question], [student.id]).get((question.id, student.id))
        return (issued.version or 0) if issued else 0
    number = request.args.get("version", 1, type=int)
    if not 1 <= number <= len(question.versions or [None]):
        raise NotFound("this question has no such version")
    return number - 1


def _correct(
    who: Caller, slug: str, question: Question, in_force: Values, version: int | None
) -> dict[str, Any]:
    """Only the fields that were edited are sent on, so that a colleague's correction of another stays."""
    sent, kind = posted(Correction), problem_type(question.problem)
    edited = [name for name in kind.key_fields if sent.before.get(name) != sent.after.get(name)]
    fields = {name: value for name, value in in_force.items() if name not in edited}
    fields |= {name: sent.after[name] for name in edited if name in sent.after}
    key, found = {}, Faults()
    try:
        corrected = kind.model_validate(fields).model_dump(mode="json")
        key = {name: corrected[name] for name in edited if corrected[name] != in_force[name]}
    except ValidationError as error:
        found = [(("question", 0, "instance", *path), cause) for path, cause in explain(kind, error)]
    if sent.is_finished and not (key or found):
        found = [(("question", 0, "instance"), "this is the key already; change it first")]
    document = {"question": [{"id": question.slug, "problem": question.problem}]}
    values = {"question": question.slug, "version": version, "key": key, "never_lower": sent.never_lower}
    return _go_on(who, "correct-key", sent, faults_for_browser(document, found), slug=slug, **values)


def _reissue(who: Caller, slug: str, text: str, table: Values) -> dict[str, Any]:
    sent, document = posted(Correction), documents.read(text)
    new = {name: value for name, value in table.items() if name not in _CONTENT}
    new |= {name: sent.after[name] for name in _CONTENT if name in sent.after}
    document["question"] = [new if one == table else one for one in document["question"]]
    alone = document | {"question": [new]}
    with site().read() as db:
        found = faults_for_browser(alone, faults.of_document(db, who.course, alone))
    return _go_on(who, "reissue", sent, found, slug=slug, question=table["id"], file=rewrite(text, document))


def _go_on(
    who: Caller, action: str, sent: Correction, found: list[dict[str, Any]], **values: Any
) -> dict[str, Any]:
    if sent.is_finished and not sent.reason.strip():
        found.append({"path": ["reason"], "cause": "Give a reason."})
    if found or not sent.is_finished:
        return {"faults": found}
    job = run(ADJUST[action], who, reason=sent.reason, dry_run=True, **values)
    return {"faults": [], "next": url_for("job.follow", job_id=job.id)}
