"""What the builder's forms ask the server to draw: previews, positions, boards and text."""

from collections import Counter
from itertools import count
from pathlib import PurePath
from typing import Any

from apiflask import APIBlueprint
from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators import registry
from gamegrader.generators.documents import LONGEST_TEXT, Figure
from gamegrader.generators.documents.blocks import element_type
from gamegrader.generators.notation import Prose, figure_widget
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.assignments.file.toml_rewriting import rewrite
from gamegrader.grader.authoring.operations import generate
from gamegrader.grader.builder import controls, documents, faults, wording
from gamegrader.grader.builder.operations import preview
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import DONE, FAILED, INSTRUCTORS, STAFF, Course, Job
from gamegrader.grader.files import service as files
from gamegrader.grader.files.operations import add_file
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import widgets
from gamegrader.grader.web.access import COURSE, page
from gamegrader.grader.web.forms import sentence, uploaded
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.script_calls import Document, Table, posted, rendered

blueprint = APIBlueprint("previews", __name__, enable_openapi=False)

_PATH = f"{COURSE}/drafts"


class Preview(BaseModel):
    document: Document
    is_whole: bool = False
    """Otherwise it is of the last question."""
    student: str = ""


class Draw(BaseModel):
    problem: str
    options: Table = {}


class Board(BaseModel):
    figure: str
    fields: Table


class Text(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)


def for_previews(db: Session, course: Course) -> dict[str, Any]:
    """What a page's script needs to show previews."""
    students = db.scalars(courses.students(course)).all()
    uses = Counter(student.name for student in students)
    names = {
        one.student_id: one.name
        if one.name and uses[one.name] == 1
        else f"{one.name} {one.student_id}".strip()
        for one in students
    }
    addresses = {name: url_for(f"previews.{name}") for name in ("start", "draw", "board", "text", "upload")}
    return {"students": list(names.items()), "addresses": addresses}


def for_forms(db: Session, course: Course, *problems: str) -> dict[str, Any]:
    """What it needs to show the forms of these types too, or by default of all."""
    return for_previews(db, course) | {
        "assignment": controls.of_assignment(),
        "question": controls.of_question(),
        "types": {
            name: controls.of_type(problem_type(name)) for name in problems or registry.problem_types()
        },
        "files": {name: row.media_type for name, row in files.named(db, course).items()},
        "timezone": course.timezone,
    }


@page(blueprint, "POST", f"{_PATH}/previews", INSTRUCTORS)
def start(who: Caller) -> ResponseReturnValue:
    asked = posted(Preview)
    with site().read() as db:
        if faults.of_document(db, who.course, asked.document):
            return {"failure": ["The preview will return when the marked fields are mended."]}
    place = None if asked.is_whole else len(asked.document["question"]) - 1
    try:
        return _following(
            run(preview, who, data=rewrite("", asked.document).encode(), place=place, student=asked.student)
        )
    except Refusal as refusal:
        return {"failure": list(map(sentence, wording.refusal(asked.document, str(refusal))))}


@page(blueprint, "POST", f"{_PATH}/positions", INSTRUCTORS)
def draw(who: Caller) -> ResponseReturnValue:
    """A random position to start from. Options that are not valid yet are passed over."""
    asked = posted(Draw)
    model = problem_type(asked.problem).Options
    try:
        options = validate(model, asked.options, "").model_dump(mode="json")
    except Refusal:
        options = {}
    return _following(run(generate, who, problem=asked.problem, options=options))


@page(blueprint, "GET", f"{COURSE}/jobs/<int:job_id>/result", STAFF)
def result(who: Caller, job_id: int) -> ResponseReturnValue:
    with site().read() as db:
        job = db.get(Job, job_id)
    if not job or job.course_id != who.course.id:
        raise NotFound(f"there is no job {job_id}")
    if job.status not in (DONE, FAILED):
        return _following(job)
    found = job.result or {}
    if job.status == FAILED:
        document = documents.read(job.payload.get("source", ""))
        lines = wording.refusal(document, found["error"])
        # One question is previewed without the others, so its number would be wrong.
        is_of_one = job.payload.get("place") is not None
        return {
            "failure": [
                sentence(line.partition(": ")[2] or line) if is_of_one else sentence(line) for line in lines
            ]
        }
    if job.kind == "preview":
        return {"html": as_html(found)}
    if job.kind == "lines" and "problem" in job.payload:
        problem = problem_type(job.payload["problem"]).model_validate(found["lines"][0]["instance"])
        return {"position": documents.to_browser(problem.model_dump(mode="json", exclude_defaults=True))}
    return {}


@page(blueprint, "POST", f"{_PATH}/boards", INSTRUCTORS)
def board(who: Caller) -> ResponseReturnValue:
    asked = posted(Board)
    try:
        figure = validate(element_type(asked.figure), asked.fields, "")
    except KeyError:
        raise Refusal("there is no such figure") from None
    if not (widget := isinstance(figure, Figure) and figure_widget("board", figure)):
        raise Refusal("this figure has nothing to press")
    return widget


@page(blueprint, "POST", f"{_PATH}/text", INSTRUCTORS)
def text(who: Caller) -> ResponseReturnValue:
    with site().read() as db:
        addresses = {
            name: files.address(who.course, row.digest) for name, row in files.named(db, who.course).items()
        }
    return {"html": rendered(posted(Text).text, addresses)}


@page(blueprint, "POST", f"{_PATH}/files", INSTRUCTORS)
def upload(who: Caller) -> ResponseReturnValue:
    """A name that is taken gets a number, so that another question's image is not replaced unseen."""
    data, given = uploaded(), PurePath(request.files["file"].filename or "")
    with site().read() as db:
        digests = {name: row.digest for name, row in files.named(db, who.course).items()}
    names = (f"{given.stem}{f'-{number}' if number > 1 else ''}{given.suffix}" for number in count(1))
    digest = files.digest_of(data)
    stored = run(
        add_file, who, data=data, name=next(name for name in names if digests.get(name, digest) == digest)
    )
    return {"name": stored.name, "type": stored.media_type}


def as_html(result: dict[str, Any]) -> Markup:
    """A finished preview, with the student's own boxes and widgets."""
    questions = []
    for shown in result.get("questions", ()):
        problem = problem_type(shown["problem"]).model_validate(shown["instance"])
        notations = {name: problem.ask(name).notation for name in shown["parts"]}
        prose = {name for name, notation in notations.items() if isinstance(notation, Prose)}
        questions.append(
            shown | {"notations": notations, "prose": prose, "widgets": widgets.of(problem, notations)}
        )
    return Markup(render_template("builder/preview.html", result=result | {"questions": questions}))


def _following(job: Job) -> dict[str, Any]:
    return {"follow": url_for(".result", job_id=job.id)}
