"""Worked solutions. Writing one may search, so a worker does it when it is first asked for."""

from typing import Any

from sqlalchemy.orm import Session

from gamegrader.generators.documents import Document
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.job_queue import Payload, Progress, Save, enqueue, unfinished
from gamegrader.grader.db.models import LIVE, Instance, KeySeen, WorkedSolution
from gamegrader.grader.db.site import Site, afterwards
from gamegrader.grader.support.hashing import digest
from gamegrader.grader.support.problem_types import problem_type


def find_or_request(db: Session, instance: Instance, key_fields: dict[str, Any]) -> Document | None:
    """None until a worker has written it."""
    question, fields = instance.question, instance.fields(key_fields)
    name = digest(question.problem, problem_type(question.problem).version, fields)
    if stored := db.get(WorkedSolution, name):
        return from_json(stored.blocks)
    subject, course_id = f"solution {name}", question.assignment.course_id
    if not unfinished(db, subject):
        payload = {"name": name, "problem": question.problem, "instance": fields}
        afterwards(db, lambda db: enqueue(db, course_id, "solution", subject, payload, LIVE))
    return None


def solution_job(_: Site, payload: Payload, progress: Progress) -> Save:
    blocks = to_json(problem_type(payload["problem"]).model_validate(payload["instance"]).solution())
    return lambda db: insert_if_absent(db, WorkedSolution, [{"name": payload["name"], "blocks": blocks}])


def note_key_seen(db: Session, instance: Instance) -> None:
    """So that staff can be warned before they let this student answer it again."""
    if not db.get(KeySeen, instance.id):
        row = {"instance_id": instance.id}
        afterwards(db, lambda db: insert_if_absent(db, KeySeen, [row]))
