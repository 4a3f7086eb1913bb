"""Assignment files that are being written on the pages. A draft is its TOML, comments and all."""

from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from itertools import count
from typing import Any

import tomlkit
from sqlalchemy import select
from sqlalchemy.orm import Session
from tomlkit import TOMLDocument

from gamegrader.generators import registry
from gamegrader.generators.documents import to_html, written
from gamegrader.grader import lines
from gamegrader.grader.assignments import publishing
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.dealing import Need
from gamegrader.grader.assignments.models import Draft, Question
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.courses.models import Course, Member
from gamegrader.grader.database import now
from gamegrader.grader.errors import NotFound
from gamegrader.grader.files import service as files
from gamegrader.grader.jobs.queue import Payload, Progress, Save
from gamegrader.grader.site import Site

USUAL_POINTS = 4


def of_course(db: Session, course: Course) -> list[Draft]:
    return list(db.scalars(select(Draft).filter_by(course_id=course.id).order_by(Draft.id.desc())))


def find(db: Session, course: Course, draft_id: int) -> Draft:
    draft = db.get(Draft, draft_id)
    if not draft or draft.course_id != course.id:
        raise NotFound(f"there is no draft {draft_id}")
    return draft


def save(db: Session, course: Course, draft: Draft | None, source: bytes) -> Draft:
    """Only a valid file is kept."""
    file = publishing.read_for(db, course, source)
    draft = draft or Draft(course_id=course.id)
    draft.source, draft.title, draft.saved_at = file.source, file.settings["title"], now()
    db.add(draft)
    db.flush()
    return draft


def document_of(draft: Draft) -> TOMLDocument:
    """The last line needs its end, in case its question is moved up."""
    return tomlkit.parse(draft.source.replace("\r\n", "\n").removesuffix("\n") + "\n")


def blank(db: Session, course: Course) -> TOMLDocument:
    taken = {assignment.slug.lower() for assignment in db.scalars(assignments.of_course(course))}
    taken |= {str(document_of(draft)["slug"]).lower() for draft in of_course(db, course)}
    number = next(number for number in count(1) if f"hw{number}" not in taken)
    return tomlkit.parse(f'slug = "hw{number}"\ntitle = "Homework {number}"\n')


def questions(document: TOMLDocument) -> Any:
    return document.setdefault("question", tomlkit.aot())


def add_question(document: TOMLDocument, problem: str) -> int:
    """Returns its place."""
    kind, listed = lines.problem_type(problem), questions(document)
    stem, taken = problem.partition(".")[2], {str(question["id"]).lower() for question in listed}
    name = next(name for name in (f"{stem}{n if n > 1 else ''}" for n in count(1)) if name not in taken)
    question: dict[str, Any] = {
        "id": name,
        "problem": problem,
        "points": 0 if kind.is_declaration else USUAL_POINTS,
    }
    if not registry.generates(kind):
        question["instance"] = kind.model_validate(kind.examples[0]).model_dump(
            mode="json", exclude_defaults=True, exclude_none=True
        )
    listed.append(question)
    return len(listed) - 1


def rearrange(document: TOMLDocument, place: int, step: int | None) -> None:
    """Moves a question by `step`, or with None removes it."""
    listed = questions(document)
    question = listed.pop(place)
    if step is not None:
        listed.insert(max(place + step, 0), question)


def update(table: MutableMapping[str, Any], changes: Mapping[str, object]) -> None:
    """None removes a key."""
    for name, value in changes.items():
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value


def preview_job(site: Site, payload: Payload, progress: Progress) -> Save:
    """One question as a student would get it, unless it then turned out to repeat a classmate's."""
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file, student_id = publishing.read_for(db, course, payload["source"].encode()), payload["student"]
        with suppress(NotFound):
            student_id = Directory(db, course).find_student(student_id).student_id
        addresses = {name: files.address(course, one.digest) for name, one in files.named(db, course).items()}
    student = Member(id=0, student_id=student_id, student_key=student_id.casefold())
    question = Question(**file.questions[payload["place"]])
    needed = [Question(**one) for one in file.questions if one["slug"] == question.same_instance_as]
    deals = publishing.deal(
        file, course.secret, [Need(one, [student]) for one in (*needed, question)], progress, map
    )
    drawn = deals[question.slug].hands[0].drawn
    problem = lines.problem_type(question.problem).model_validate(drawn.data)
    result = {
        "student": student_id,
        "statement": to_html([*written(question.prompt), *problem.statement()], addresses),
        "parts": [
            [to_html(written(question.prompt_of(problem, part)), addresses), drawn.keys.get(part, "")]
            for part in question.part_points
        ],
        "solution": to_html(problem.solution()),
    }
    return lambda _: result
