"""Worked solutions. Writing one may search, so a worker does it when it is first asked for."""

from typing import Any

from sqlalchemy.orm import Session

from gamegrader.generators.documents import Document
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.grader import lines
from gamegrader.grader.assignments.drawing import digest
from gamegrader.grader.assignments.models import Instance, KeySeen, WorkedSolution
from gamegrader.grader.database import insert_if_absent
from gamegrader.grader.jobs.models import LIVE
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue, unfinished
from gamegrader.grader.site import Site, afterwards


def find_or_request(db: Session, instance: Instance, key_fields: dict[str, Any]) -> Document | None:
    """None until a worker has written it."""
    question, fields = instance.question, instance.fields(key_fields)
    name = digest(question.problem, lines.problem_type(question.problem).version, fields)
    if stored := db.get(WorkedSolution, name):
        return from_json(stored.blocks)
    subject, course_id = f"solution {name}", question.assignment.course_id
    if not unfinished(db, subject):
        payload = {"name": name, "problem": question.problem, "instance": fields}
        afterwards(db, lambda db: enqueue(db, course_id, "solution", subject, payload, LIVE))
    return None


def solution_job(_: Site, payload: Payload, progress: Progress) -> Save:
    blocks = to_json(lines.problem_type(payload["problem"]).model_validate(payload["instance"]).solution())
    return lambda db: insert_if_absent(db, WorkedSolution, [{"name": payload["name"], "blocks": blocks}])


def note_key_seen(db: Session, instance: Instance) -> None:
    """So that staff can be warned before they let this student answer it again."""
    if not db.get(KeySeen, instance.id):
        row = {"instance_id": instance.id}
        afterwards(db, lambda db: insert_if_absent(db, KeySeen, [row]))
